functions:
  fare:
    parameters: { years: { type: integer, minimum: 0, maximum: 120 } }
    table: |
      row   | years || fare
      child | < 18  || 1
      adult | > 18  || 2
