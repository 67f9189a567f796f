decisions:
  one: 1
