decisions:
  capped: { table: { file: capped.csv } }
  reduced: { table: { file: reduced.csv } }
