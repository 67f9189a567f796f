examples:
  one: { decision: double, given: { net: 1 }, expect: 3 }
invariants:
  small: double < 9
