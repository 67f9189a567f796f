functions:
  sign:
    parameters: { n: null }
    table: |
      row   | n    || sign
      below | < 0  || -1
      rest  | >= 0 || 1
decisions:
  one: sign(count)
  two: sign(count - 200)
