functions:
  double:
    parameters: { x: null }
    expression: x * 2
  look up:
    parameters: { region: { enum: ["1", "2"] } }
    columns: { Class: if region = "1" then "08" else "07" }
    unreachable: [rule-1]
    outputs:
      code: { type: { type: string } }
      net_price: { type: Money }
    table: { file: prices.csv }

decisions:
  by zone:
    table: { file: zones.csv }
  price: look up(if express then "1" else "2")
  fees:
    type: { type: array, items: { type: integer }, maxItems: 2 }
    table: { file: lists.csv }
  by zip:
    table: { file: zips.csv }
  by part:
    table: { file: parts.csv }

examples:
  digits are text and Yes is true: { decision: by zone, given: { zone: "1", express: true }, expect: 5 }
  no is false: { decision: by zone, given: { zone: "1", express: false }, expect: 4 }
  a listed value in capitals: { decision: by zone, given: { zone: any, express: false }, expect: 9 }
  parameters, aliases and outputs give their types:
    decision: price
    given: { express: true }
    expect: { code: "11", net_price: 7 }
  an output may be a list: { decision: fees, given: { express: true }, expect: [1, 2] }
  codes of a fixed length have ranges: { decision: by zip, given: { zip: "15000" }, expect: 1 }
  a code below the range: { decision: by zip, given: { zip: "09999" }, expect: 2 }
  a column marked as text holds labels: { decision: by part, given: { part: "10000-19999" }, expect: 1 }
  and so has no ranges: { decision: by part, given: { part: "15000" }, expect: 2 }
