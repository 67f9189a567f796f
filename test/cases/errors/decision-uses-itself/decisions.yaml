decisions:
  total: total + 1
