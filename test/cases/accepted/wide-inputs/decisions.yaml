decisions:
  same: x
  same cents: cents
  has inverse: 1 / positive > 0
  same trillions: trillions
  statistics: '[sum(amounts), mean(amounts), max(amounts)]'
  wide stock:
    type: { type: object, additionalProperties: { type: number } }
    expression: stock
  picked: amounts[floor(x)]
  hours: x * duration("PT1H")
  months: x * duration("P1Y11M")
  instant: from epoch(x)

examples:
  a tiny number: { decision: same, given: { x: 1e-30 }, expect: 1e-30 }
  the smallest double: { decision: same, given: { x: 5e-324 }, expect: 5e-324 }
  a power of two: { decision: same, given: { x: 5.684341886080802e-14 }, expect: 5.684341886080802e-14 }
  the largest double: { decision: same, given: { x: 1.7976931348623157e308 }, expect: 1.7976931348623157e308 }
  float noise is kept where no places are set:
    decision: same
    given: { x: 0.30000000000000004 }
    expect: 0.30000000000000004
  a tie goes down to even: { decision: same cents, given: { cents: 0.125 }, expect: 0.12 }
  a negative tie: { decision: same cents, given: { cents: -0.135 }, expect: -0.14 }
  rounding gives no minus zero: { decision: same cents, given: { cents: -0.001 }, expect: 0 }
  a huge amount: { decision: same cents, given: { cents: 1e20 }, expect: 1e20 }
  just above an exclusive minimum: { decision: has inverse, given: { positive: 1e-300 }, expect: true }
  a range rounds float noise away: { decision: same trillions, given: { trillions: 28.999999999999996 }, expect: 29 }
  the top of a wide range: { decision: same trillions, given: { trillions: 1e15 }, expect: 1e15 }
  a small item is not lost among huge ones:
    decision: statistics
    given: { amounts: [1e15, 0.25, -1e15] }
    expect: [0.25, 0.08333333333333333, 1e15]
  a map of integers becomes one of wide numbers:
    decision: wide stock
    given: { stock: { b: 2, a: 1 } }
    expect: { a: 1, b: 2 }
  a wide index: { decision: picked, given: { amounts: [5, 6], x: 2.5 }, expect: 6 }
  an index far past the end: { decision: picked, given: { amounts: [5], x: 1e30 }, expect: null }
  a duration times a fraction: { decision: hours, given: { x: 1.5 }, expect: PT1H30M }
  a duration too long to hold: { decision: hours, given: { x: 1e30 }, expect: null }
  months are cut toward zero: { decision: months, given: { x: -2.5 }, expect: "-P4Y9M" }
  epoch seconds are cut down: { decision: instant, given: { x: 1.0009 }, expect: "1970-01-01T00:00:01Z" }
  an instant too late to hold: { decision: instant, given: { x: 1e30 }, expect: null }
