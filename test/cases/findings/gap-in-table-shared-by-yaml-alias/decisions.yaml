# One text is two tables, and each is proven under its own hit policy.
decisions:
  all fees:
    hit: COLLECT
    table: &fees |
      row   | weight_kg || euros
      light | <= 2      || 4.50
      heavy | > 3       || 7
  fee:
    table: *fees
