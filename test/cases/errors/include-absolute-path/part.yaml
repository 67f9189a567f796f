include: [/part.yaml]
