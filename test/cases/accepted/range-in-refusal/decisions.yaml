decisions:
  same any: any
  same positive: positive
  same small: small
  same price: price
  same trillions: trillions
