decisions:
  by limits:
    table: { file: limits.csv }
  output first:
    table: { file: output-first.csv }
  postage:
    table: { file: named-output-first.csv }
  by matrix:
    table: { file: matrix.csv, across: zone }
  by day:
    table: { file: days.csv, dates: dmy }
  first by policy:
    hit: FIRST
    table: { file: overlapping.csv }
  first by sheet:
    table: { file: first.csv }
  names between:
    table: { file: names-between.csv }
    unreachable: [bulky]
  names last:
    table: { file: names-last.csv }
  names as output:
    table: { file: names-as-output.csv }
  labels:
    type: { type: array, items: { type: string } }
    table: { file: collected.csv }

examples:
  two columns of limits, on the limit: { decision: by limits, given: { weight_kg: 2 }, expect: 4.5 }
  two columns of limits, past the limit: { decision: by limits, given: { weight_kg: 2.1 }, expect: 7 }
  the output first, on the limit: { decision: output first, given: { weight_kg: 2 }, expect: 4.5 }
  the output first, past the limit: { decision: output first, given: { weight_kg: 2.1 }, expect: 7 }
  the output under the decision's name, on the limit: { decision: postage, given: { weight_kg: 2 }, expect: 4.5 }
  the output under the decision's name, past the limit: { decision: postage, given: { weight_kg: 2.1 }, expect: 7 }
  a matrix's second row: { decision: by matrix, given: { weight_kg: 3, zone: "2" }, expect: 5 }
  a matrix's last column: { decision: by matrix, given: { weight_kg: 1, zone: any }, expect: 3 }
  dates with the day first: { decision: by day, given: { day: "2027-01-15" }, expect: 1 }
  the policy's hit policy, on the limit: { decision: first by policy, given: { weight_kg: 2 }, expect: 4.5 }
  the policy's hit policy, past the limit: { decision: first by policy, given: { weight_kg: 2.1 }, expect: 7 }
  the sheet's hit policy, on the limit: { decision: first by sheet, given: { weight_kg: 2 }, expect: 4.5 }
  the sheet's hit policy, past the limit: { decision: first by sheet, given: { weight_kg: 2.1 }, expect: 7 }
  row names between the columns: { decision: names between, given: { weight_kg: 3 }, expect: 7 }
  row names last, with otherwise: { decision: names last, given: { weight_kg: 3 }, expect: 7 }
  a column headed Rule as the only output: { decision: names as output, given: { weight_kg: 3 }, expect: heavy }
  a list's type, where the sheet collects: { decision: labels, given: { weight_kg: 3 }, expect: ["1", "2"] }
