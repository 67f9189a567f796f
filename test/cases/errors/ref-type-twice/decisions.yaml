decisions:
  fee: 1
