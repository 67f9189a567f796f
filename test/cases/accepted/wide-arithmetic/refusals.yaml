a sum that no double holds:
  decision: total
  given: { x: 1e308, y: 1e308 }
  error: the result is too large for a JSON number
an integer past 2^53:
  decision: square and one
  given: { n: 9007199254740992 }
  error: n must be an integer from -9007199254740991 to 9007199254740991
