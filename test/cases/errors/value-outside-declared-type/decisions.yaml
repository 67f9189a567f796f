decisions:
  percent:
    type: { type: number, minimum: 0, maximum: 100 }
    expression: weight
  label:
    type: { type: string }
    expression: note
