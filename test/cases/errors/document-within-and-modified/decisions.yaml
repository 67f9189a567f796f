decisions:
  price: 1
bindings:
  documents:
    tariff:
      file: tariff.json
      within: [rates]
      entry: '"home"'
      modified: seen
      type:
        type: object
        properties:
          seen: { type: [number, "null"], format: epoch-seconds }
          rates: { type: object, additionalProperties: { type: number } }
