decisions:
  price: 1
bindings:
  documents:
    tariff:
      file: tariff.json
      within: [rates]
      type:
        type: object
        properties:
          weight: { type: number }
          rates: { type: object, additionalProperties: { type: number } }
