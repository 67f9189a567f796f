decisions:
  price:
    hit: first
    table: |
      row | weight || euros
      any | -      || 1
