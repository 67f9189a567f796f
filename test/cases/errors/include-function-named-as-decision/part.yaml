functions:
  fee: 2
