decisions:
  less three: a - 3
  total: a + b
  within: a + b <= 0.3
  next: big + 1
  above:
    hit: FIRST
    table: |
      row | big          || out
      yes | > 9999999998 || true
      no  | -            || false
  below: big < a
  quotient: a / b
  average: mean([a, b, 1])

examples:
  3.14159 - 3 is 0.14159: { decision: less three, given: { a: 3.14159 }, expect: 0.14159 }
  1.5 + 0.1 is 1.6: { decision: total, given: { a: 1.5, b: 0.1 }, expect: 1.6 }
  0.1 + 0.2 is at most 0.3: { decision: within, given: { a: 0.1, b: 0.2 }, expect: true }
  a millionth more is not: { decision: within, given: { a: 0.1, b: 0.200001 }, expect: false }
  ten-digit integers add exactly: { decision: next, given: { big: 9999999999 }, expect: 10000000000 }
  an integer passes 32 bits: { decision: next, given: { big: 4294967295 }, expect: 4294967296 }
  a ten-digit limit is not above itself: { decision: above, given: { big: 9999999998 }, expect: false }
  one more is above it: { decision: above, given: { big: 9999999999 }, expect: true }
  an integer is below a millionth more: { decision: below, given: { big: 5, a: 5.000001 }, expect: true }
  an integer is not below itself: { decision: below, given: { big: 5, a: 5 }, expect: false }
  a large integer compares with a decimal: { decision: below, given: { big: -1e15, a: -1000 }, expect: true }
  a quotient is not cut short: { decision: quotient, given: { a: 2, b: 3 }, expect: 0.6666666666666666 }
  a quotient by zero is null: { decision: quotient, given: { a: -1, b: 0 }, expect: null }
  a quotient has more places than its inputs: { decision: quotient, given: { a: 0.000001, b: 2 }, expect: 5e-7 }
  so has a negative one: { decision: quotient, given: { a: 0.000003, b: -2 }, expect: -0.0000015 }
  a mean is not cut short: { decision: average, given: { a: 0, b: 1 }, expect: 0.6666666666666666 }
