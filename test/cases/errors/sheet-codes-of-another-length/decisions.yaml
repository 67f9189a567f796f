decisions:
  by prefix:
    table: { file: prefixes.csv }
  by postcode:
    table: { file: postcodes.csv }
