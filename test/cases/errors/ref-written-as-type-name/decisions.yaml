decisions:
  fee:
    type: money.json#/$defs/Money
    expression: 1
