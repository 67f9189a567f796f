# One value of the input's type serves both the decision and its traced variant.
trace: true

decisions:
  fee:
    table: |
      row   | kilos || euros
      light | < 10  || 4
      heavy | >= 10 || 9

examples:
  ten is heavy: { decision: fee, given: { kilos: 10 }, expect: 9 }
