decisions:
  misspelt: medain(numbers)
  hashed: hash(a)
  rounded: round(n, 2)
