decisions:
  adult: age >= 18
