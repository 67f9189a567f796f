decisions:
  verdict:
    hit: FIRST
    table: |
      row    | prior_claims | kind    | amount || verdict
      repeat | >= 3         | -       | -      || "review"
      large  | -            | "theft" | > 500  || "review"
      rest   | -            | -       | -      || "approve"
  band:
    table: |
      row  | score  || band
      low  | <= 0.1 || 1
      high | > 0.1  || 2
  payout: amount - get or else(excess, 0)
  invoice: "{total: get or else(sum(for line in lines return line.price * line.size), 4.5), lines: count(lines)}"
  third: reserve / 3
  funds: string(fund)
  prices: "{unitPrice: unitPrice, unit_price: unit_price}"
  year: Policy Year
  summary: "{filed: filed, closed: closed, urgent: urgent, prior: prior_claims, payout: payout}"
  due: filed + duration("P30D")
  moment: "{at: at, zone: at.timezone}"
  opening: opens
  waiting: wait
  last seen: from epoch(seen)
examples:
  a whole result that only a float holds:
    decision: third
    given: { reserve: 3e+17 }
    expect: 1e+17
