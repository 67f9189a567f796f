decisions:
  growth: exp(weight)
