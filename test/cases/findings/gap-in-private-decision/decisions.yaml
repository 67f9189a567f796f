export: [double]
decisions:
  band:
    table: |
      row   | net   || band
      small | < 123 || 1
      large | > 123 || 2
  double: net * 2
