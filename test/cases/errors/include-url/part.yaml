include: ['https://example.invalid/part.yaml']
