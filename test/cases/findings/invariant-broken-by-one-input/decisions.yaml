decisions:
  price:
    table: |
      row   | weight || euros
      light | < 10   || weight * 3
      heavy | >= 10  || 9
invariants:
  no odd price: price != 21.369
