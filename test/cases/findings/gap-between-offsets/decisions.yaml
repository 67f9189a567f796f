decisions:
  tariff:
    table: |
      row | at                             || out
      old | < @"2031-01-01T00:00:00+01:00" || 1
      new | >= @"2031-01-01T00:00:00Z"     || 2
