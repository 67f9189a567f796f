decisions:
  rounded: '[round up(a, 1), round down(a, 1), round half up(a, 1), round half down(a, 1), round half up(a), round up(a, -1)]'
  as read: cents
  whole: a = 29
  share: decimal(big * 0.123456789, 0)
  toward infinity: '[floor(a), ceiling(a), modulo(n, 3)]'
  quarter:
    type: { type: number, minimum: -1000, maximum: 1000, x-scale: 1 }
    expression: a / 4

examples:
  a tie: { decision: rounded, given: { a: 1.25 }, expect: [1.3, 1.2, 1.3, 1.2, 1, 10] }
  a negative tie: { decision: rounded, given: { a: -1.25 }, expect: [-1.3, -1.2, -1.3, -1.2, -1, -10] }
  just past a tie: { decision: rounded, given: { a: 2.550001 }, expect: [2.6, 2.5, 2.6, 2.6, 3, 10] }
  a small negative gives no minus zero: { decision: rounded, given: { a: -0.01 }, expect: [-0.1, 0, 0, 0, 0, -10] }
  zero stays zero: { decision: rounded, given: { a: 0 }, expect: [0, 0, 0, 0, 0, 0] }
  an input's tie goes down to even: { decision: as read, given: { cents: 0.125 }, expect: 0.12 }
  an input's tie goes up to even: { decision: as read, given: { cents: 0.135 }, expect: 0.14 }
  a negative input's tie: { decision: as read, given: { cents: -1.005 }, expect: -1 }
  a tie goes by its spelling, not by its double: { decision: as read, given: { cents: 2.675 }, expect: 2.68 }
  an input just past a tie: { decision: as read, given: { cents: 0.12500001 }, expect: 0.13 }
  the range is checked after rounding: { decision: as read, given: { cents: 1000.004 }, expect: 1000 }
  float noise is rounded away: { decision: whole, given: { a: 28.999999999999996 }, expect: true }
  a product is rounded once: { decision: share, given: { big: 999999999999999 }, expect: 123456789000000 }
  floor and ceiling of negatives: { decision: toward infinity, given: { a: -1.5, n: -7 }, expect: [-2, -1, 2] }
  a declared type rounds a tie down to even: { decision: quarter, given: { a: 1 }, expect: 0.2 }
  a declared type rounds a tie up to even: { decision: quarter, given: { a: 3 }, expect: 0.8 }
