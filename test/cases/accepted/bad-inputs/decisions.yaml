decisions:
  positive:
    hit: FIRST
    table: |
      row | a   || out
      yes | > 0 || true
      no  | -   || false
  same count: n
  same day: day
