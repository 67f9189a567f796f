decisions:
  fee:
    hit: FIRST
    columns: { Net (EUR): order.net total, zone: lower case(order.zone), spare: 1 }
    table: |
      row     | Net (EUR) | zone   || fee
      unknown | null      | -      || 9
      small   | < 10      | "home" || 100 / (10 - Net (EUR))
      rest    | -         | -      || Net (EUR) + 1
