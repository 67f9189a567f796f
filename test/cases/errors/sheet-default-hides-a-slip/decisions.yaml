decisions:
  bands:
    table: { file: bands.csv }
  fares:
    hit: COLLECT SUM
    table: { file: fares.csv }
  limits:
    columns: { Max kg: weight }
    table: { file: limits.csv }
  ends:
    hit: COLLECT SUM
    table: { file: ends.csv }
  everywhere:
    table: { file: everywhere.csv }
  either:
    table: { file: either.csv }
