decisions:
  grams:
    table: { file: grams.csv }
  dollars:
    table: { file: dollars.csv }
