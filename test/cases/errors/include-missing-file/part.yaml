include: [gone.yaml]
