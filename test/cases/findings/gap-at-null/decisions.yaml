decisions:
  price:
    table: |
      row  | limit || euros
      low  | < 5   || 1
      high | >= 5  || 1
