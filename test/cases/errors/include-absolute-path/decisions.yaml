include: [part.yaml]
decisions:
  fee: 1
