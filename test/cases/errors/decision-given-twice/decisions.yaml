decisions:
  price: 1
  price: 2
