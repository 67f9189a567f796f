functions:
  scaled:
    parameters: { value: null, by: null }
    expression: value * by

decisions:
  odd fields: '{hasOwnProperty: n, `$ref`: n}'
  doubled:
    context:
      twice: a * 2
      sign:
        hit: FIRST
        table: |
          row | twice || out
          yes | > 0   || true
          no  | -     || false
  invoked:
    invoke: scaled
    with: { by: n, value: cents }
  pair:
    table: |
      row       | n || p    | q
      one       | 1 || 1    | 2
      otherwise | - || null
  percent:
    type: { type: number, minimum: 0, maximum: 100 }
    expression: if weight <= 100 then weight else 100
  label:
    type: { type: string }
    expression: if note != null then note else "-"

examples:
  a field may be named as an object's method:
    decision: odd fields
    given: { n: 1 }
    expect: { hasOwnProperty: 1, "$ref": 1 }
  a context's entries see those above: { decision: doubled, given: { a: 1 }, expect: { twice: 2, sign: true } }
  an invocation passes arguments by name: { decision: invoked, given: { n: 3, cents: 1.25 }, expect: 3.75 }
  several outputs give a record: { decision: pair, given: { n: 1 }, expect: { p: 1, q: 2 } }
  a lone null stands for all outputs: { decision: pair, given: { n: 2 }, expect: null }
  a test narrows a number to its declared range: { decision: percent, given: { weight: 500 }, expect: 100 }
  a test keeps null out of a declared type: { decision: label, expect: "-" }
