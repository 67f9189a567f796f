include: [checks.yaml]
decisions:
  double: net * 2
