include: [part.yaml]
decisions:
  fee: 1
bindings: {}
