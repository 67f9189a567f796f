decisions:
  fee:
    type: { type: number, minimum: 0, maximum: 1000, x-scale: 2 }
    table: { file: rates.csv }
