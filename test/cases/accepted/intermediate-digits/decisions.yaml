decisions:
  monthly: rate / 12
  interest: decimal(debt * (rate / 12), 2)
  interest by step: decimal(debt * monthly, 2)
  typed interest:
    type: { type: number, x-scale: 2 }
    expression: debt * monthly
  days: '[floor(bytes / 86400000), ceiling(bytes / 86400000), round half up(bytes / 86400000, 0)]'
  over a third: bytes / 3 > 0.333333
  compounded: decimal(growth * growth, 12)

examples:
  a monthly rate is not rounded on the way:
    decision: interest
    given: { debt: 400000, rate: 0.0625 }
    expect: 2083.33
  nor is it as a decision of its own:
    decision: interest by step
    given: { debt: 1000000, rate: 0.07 }
    expect: 5833.33
  a declared type rounds only the result:
    decision: typed interest
    given: { debt: 1000000, rate: 0.07 }
    expect: 5833.33
  just under one: { decision: days, given: { bytes: 86399999 }, expect: [0, 1, 1] }
  just over zero: { decision: days, given: { bytes: 1 }, expect: [0, 1, 0] }
  just under a half: { decision: days, given: { bytes: 43199999 }, expect: [0, 1, 0] }
  exactly a half: { decision: days, given: { bytes: 43200000 }, expect: [0, 1, 1] }
  a quotient is compared with all its digits: { decision: over a third, given: { bytes: 1 }, expect: true }
  a product of long decimals: { decision: compounded, given: { growth: 1.02 }, expect: 1.0404 }
