include: [decisions.yaml]
