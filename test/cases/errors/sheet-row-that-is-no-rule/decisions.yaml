decisions:
  named:
    hit: COLLECT SUM
    table: { file: named.csv }
  unnamed:
    hit: COLLECT SUM
    table: { file: unnamed.csv }
  commented:
    hit: COLLECT SUM
    table: { file: commented.csv }
  split:
    table: { file: split.csv }
