decisions:
  negative:
    hit: FIRST
    table: |
      row | maybe || out
      yes | < 0   || true
      no  | -     || false
  at least zero:
    hit: FIRST
    table: |
      row | maybe || out
      yes | >= 0  || true
      no  | -     || false
  zero:
    hit: FIRST
    table: |
      row | maybe || out
      yes | 0     || true
      no  | -     || false
  nonzero:
    hit: FIRST
    table: |
      row | maybe  || out
      yes | not(0) || true
      no  | -      || false
  nonnegative:
    hit: FIRST
    table: |
      row | maybe    || out
      yes | not(< 0) || true
      no  | -        || false
  at most zero: maybe <= 0
  empty:
    hit: FIRST
    table: |
      row | word || out
      yes | ""   || true
      no  | -    || false
  missing:
    hit: FIRST
    table: |
      row | word || out
      yes | null || true
      no  | -    || false

examples:
  null is not below 0: { decision: negative, given: { maybe: null }, expect: false }
  minus one is below 0: { decision: negative, given: { maybe: -1 }, expect: true }
  null is not at least 0: { decision: at least zero, expect: false }
  zero is at least 0: { decision: at least zero, given: { maybe: 0 }, expect: true }
  null does not equal 0: { decision: zero, given: { maybe: null }, expect: false }
  zero equals 0: { decision: zero, given: { maybe: 0 }, expect: true }
  null matches not(0): { decision: nonzero, given: { maybe: null }, expect: true }
  zero does not match not(0): { decision: nonzero, given: { maybe: 0 }, expect: false }
  null does not match not(< 0): { decision: nonnegative, given: { maybe: null }, expect: false }
  zero matches not(< 0): { decision: nonnegative, given: { maybe: 0 }, expect: true }
  an ordering with null is null: { decision: at most zero, given: { maybe: null }, expect: null }
  empty text is empty: { decision: empty, given: { word: "" }, expect: true }
  a missing value is not empty text: { decision: empty, expect: false }
  null is not empty text: { decision: empty, given: { word: null }, expect: false }
  empty text is not a missing value: { decision: missing, given: { word: "" }, expect: false }
  a missing value is null: { decision: missing, expect: true }
