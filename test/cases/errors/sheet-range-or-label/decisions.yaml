decisions:
  fee:
    table: { file: rates.csv }
