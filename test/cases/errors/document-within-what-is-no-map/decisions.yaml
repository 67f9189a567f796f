decisions:
  price: 1
bindings:
  documents:
    tariff:
      file: tariff.json
      within: [weight]
      entry: zone
      type:
        type: object
        properties:
          weight: { type: number }
          rates: { type: object, additionalProperties: { type: number } }
