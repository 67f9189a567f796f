export:
  js: [fee]
decisions:
  fee: net * 5
