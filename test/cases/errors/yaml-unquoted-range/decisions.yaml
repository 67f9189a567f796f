decisions:
  small: [1..5)
  price:
    table: |
      row | size   || out
      low | [1..5) || 2
examples:
  one: { decision: price, given: { size: 1 }, expect: 2 }
