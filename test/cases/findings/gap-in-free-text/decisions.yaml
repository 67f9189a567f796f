decisions:
  price:
    table: |
      row    | note      || euros
      first  | "example" || 1
      second | "b"       || 1
