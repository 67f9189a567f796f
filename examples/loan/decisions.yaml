# yaml-language-server: $schema=../../schema/decisions.schema.json
description: What a fixed-rate loan costs each month, and whether the borrower can carry it.

decisions:
  yearly rate:
    table: |
      row        | score      | months || rate
      best-short | >= 740     | <= 60  || 0.0549
      best-long  | >= 740     | > 60   || 0.0625
      good       | [660..740) | -      || 0.09
      other      | < 660      | -      || 0.12

  # Carried to 34 digits. Only the decisions that say decimal(...) round.
  monthly rate: yearly rate / 12

  first interest:
    description: The part of the first payment that is interest.
    expression: decimal(amount * monthly rate, 2)

  payment:
    description: The level payment that clears the loan, to the cent.
    expression: decimal(amount * monthly rate / (1 - (1 + monthly rate) ** -months), 2)

  total interest: payment * months - amount

  income tax:
    table: |
      row    | income          || dollars
      first  | <= 12000        || income * 0.10
      second | (12000..48000]  || 1200 + (income - 12000) * 0.12
      third  | (48000..100000] || 5520 + (income - 48000) * 0.22
      top    | > 100000        || 16960 + (income - 100000) * 0.24

  monthly net: (income - income tax) / 12

  verdict:
    description: By the share of each month's net income that the payment takes.
    table: |
      row       | payment / monthly net || verdict
      easy      | <= 0.28               || "approve"
      stretched | (0.28..0.36]          || "review"
      too-much  | > 0.36                || "decline"
      no-income | null                  || "decline"

examples:
  # 400,000 * 0.0625 / 12 = 2083.333...
  a twelfth of the rate is not rounded:
    decision: first interest
    given: { amount: 400000, months: 360, score: 780 }
    expect: 2083.33
  # 1.01^6 = 1.061520150601, and 10 * 1.061520150601 / 0.061520150601 = 172.548...
  half a year at one percent a month:
    decision: payment
    given: { amount: 1000, months: 6, score: 600 }
    expect: 172.55
  # 6 * 172.55 - 1000
  what that half year costs:
    decision: total interest
    given: { amount: 1000, months: 6, score: 600 }
    expect: 35.3
  # 1.0075^120 = 2.451357..., and 1125 * 2.451357 / 1.451357 = 1900.136...
  ten years at nine percent:
    decision: payment
    given: { amount: 150000, months: 120, score: 700 }
    expect: 1900.14
  # 5520 + 12,000 * 0.22
  tax in the third band:
    decision: income tax
    given: { income: 60000 }
    expect: 8160
  # The net is 4320 a month, of which 1900.14 is 44%.
  too much for the income:
    decision: verdict
    given: { amount: 150000, months: 120, score: 700, income: 60000 }
    expect: decline
  # The net is 83,040 / 12 = 6920 a month, of which 1900.14 is 27.5%.
  easy on a larger income:
    decision: verdict
    given: { amount: 150000, months: 120, score: 700, income: 100000 }
    expect: approve

invariants:
  tax never takes the whole income: income tax <= income
  every loan has a payment: payment > 0
