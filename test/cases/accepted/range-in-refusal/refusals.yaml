no range: { decision: same any, given: { any: "1" }, error: any must be a number }
an exclusive minimum: { decision: same positive, given: { positive: "1" }, error: positive must be a number above 0 }
an exclusive maximum: { decision: same small, given: { small: "1" }, error: small must be a number below 5 }
a minimum: { decision: same price, given: { price: "1" }, error: price must be a number of 0.5 or more }
both ends:
  decision: same trillions
  given: { trillions: "1" }
  error: trillions must be a number from 0 to 1000000000000000
