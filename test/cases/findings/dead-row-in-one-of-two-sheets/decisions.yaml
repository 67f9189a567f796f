# Both sheets have a row named rule-2, and both tables start at the top of their file.
decisions:
  fee:
    hit: FIRST
    table: { file: fees.csv }
  days:
    hit: FIRST
    table: { file: days.csv }
