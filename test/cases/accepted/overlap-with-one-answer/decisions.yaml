decisions:
  price:
    hit: ANY
    table: |
      row   | weight || euros
      light | <= 10  || 10
      heavy | >= 10  || weight
