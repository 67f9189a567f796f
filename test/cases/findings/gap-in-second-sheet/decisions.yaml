# The first sheet's otherwise row covers no gap of the second, though both start at the top of their file.
decisions:
  fee:
    table: { file: fees.csv }
  days:
    table: { file: days.csv }
