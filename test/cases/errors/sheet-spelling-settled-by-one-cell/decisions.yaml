decisions:
  prices:
    table: { file: prices.csv }
  rates:
    table: { file: rates.csv }
  terms:
    table: { file: terms.csv }
