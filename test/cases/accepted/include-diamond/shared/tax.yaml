include: [money.json]
functions:
  tax:
    parameters: { on: Money }
    expression: decimal(on * vat, 2)
