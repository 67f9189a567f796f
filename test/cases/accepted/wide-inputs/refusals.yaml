a number in quotes: { decision: same, given: { x: "1" }, error: x must be a number }
on an exclusive minimum: { decision: has inverse, given: { positive: 0 }, error: positive must be a number above 0 }
one past a wide range:
  decision: same trillions
  given: { trillions: 1000000000000001 }
  error: trillions must be a number from 0 to 1000000000000000
