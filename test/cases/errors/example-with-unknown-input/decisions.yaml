decisions:
  price: 1
examples:
  light: { decision: price, given: { wieght: 1 }, expect: 1 }
