decisions:
  moment: now()
  day: today()
