decisions:
  fee: 1
---
invariants:
  never free: fee > 0
