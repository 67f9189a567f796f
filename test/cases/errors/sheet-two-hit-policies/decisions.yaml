decisions:
  fee:
    hit: ANY
    table: { file: rates.csv }
