export: [fees]
decisions:
  fee: net * 5
