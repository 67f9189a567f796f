decisions:
  fare:
    table: { file: fares.csv }
