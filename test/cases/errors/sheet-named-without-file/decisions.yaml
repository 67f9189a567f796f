decisions:
  fare:
    table: fares.csv
