decisions:
  zeros:
    table: { file: zeros.csv }
  wildcard:
    table: { file: wildcard.csv }
  lines:
    table: { file: lines.csv }
  letters:
    table: { file: letters.csv }
  digits:
    table: { file: digits.csv }
  merged:
    hit: FIRST
    table: { file: merged.csv }
