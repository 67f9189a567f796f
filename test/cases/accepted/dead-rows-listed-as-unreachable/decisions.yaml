decisions:
  price:
    hit: FIRST
    unreachable: [middle, huge, otherwise]
    table: |
      row       | weight  || euros
      light     | < 10    || 4
      heavy     | >= 10   || 9
      middle    | [5..15] || 6
      huge      | > 30    || 99
      otherwise | -       || 0
