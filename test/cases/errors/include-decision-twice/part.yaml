decisions:
  fee: 2
