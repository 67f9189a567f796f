decisions:
  weight: 1
