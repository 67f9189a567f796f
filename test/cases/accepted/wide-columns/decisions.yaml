accept_null:
  - x / y

decisions:
  quotient band:
    table: |
      row       | x / y       || band
      low       | < 0.36      || "low"
      edge      | 0.36        || "edge"
      high      | (0.36..1e9] || "high"
      huge      | > 1e9       || "huge"
      otherwise | -           || "none"
  null band:
    unreachable: [low, edge, high, huge]
    table: |
      row       | if true then null else x || band
      low       | < 0.36                   || "low"
      edge      | 0.36                     || "edge"
      high      | (0.36..1e9]              || "high"
      huge      | > 1e9                    || "huge"
      otherwise | -                        || "none"
  positive band:
    unreachable: [otherwise]
    table: |
      row       | positive    || band
      low       | < 0.36      || "low"
      edge      | 0.36        || "edge"
      high      | (0.36..1e9] || "high"
      huge      | > 1e9       || "huge"
      otherwise | -           || "none"
  optional band:
    table: |
      row       | maybe       || band
      low       | < 0.36      || "low"
      edge      | 0.36        || "edge"
      high      | (0.36..1e9] || "high"
      huge      | > 1e9       || "huge"
      otherwise | -           || "none"
  band:
    unreachable: [otherwise]
    table: |
      row       | x           || band
      low       | < 0.36      || "low"
      edge      | 0.36        || "edge"
      high      | (0.36..1e9] || "high"
      huge      | > 1e9       || "huge"
      otherwise | -           || "none"

examples:
  a quotient on the edge: { decision: quotient band, given: { x: 9, y: 25 }, expect: edge }
  a quotient just below it: { decision: quotient band, given: { x: 1.0799999999999, y: 3 }, expect: low }
  a quotient just above it: { decision: quotient band, given: { x: 1.0800000000001, y: 3 }, expect: high }
  a quotient past any double: { decision: quotient band, given: { x: 1e200, y: 1e-200 }, expect: huge }
  a null quotient: { decision: quotient band, given: { x: 1, y: 0 }, expect: none }
  a column that is always null: { decision: null band, expect: none }
  the smallest double: { decision: positive band, given: { positive: 5e-324 }, expect: low }
  far past the last cell: { decision: positive band, given: { positive: 1e99 }, expect: huge }
  an absent input takes its default: { decision: optional band, expect: edge }
  null does not: { decision: optional band, given: { maybe: null }, expect: none }
  the double below the edge: { decision: optional band, given: { maybe: 0.35999999999999993 }, expect: low }
  the double above a cell: { decision: band, given: { x: 1000000000.0000001 }, expect: huge }
  past what a scaled integer holds: { decision: band, given: { x: 4503599627.370497 }, expect: huge }
  a small negative: { decision: band, given: { x: -1e-7 }, expect: low }
  the double above the edge: { decision: band, given: { x: 0.36000000000000004 }, expect: high }
  a huge negative: { decision: band, given: { x: -1e300 }, expect: low }
  on a closed end: { decision: band, given: { x: 1000000000 }, expect: high }
