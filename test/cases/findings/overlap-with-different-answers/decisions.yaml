decisions:
  price:
    hit: ANY
    table: |
      row   | weight || euros
      light | <= 10  || 4
      heavy | >= 10  || 9
