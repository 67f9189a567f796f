decisions:
  heavy: wieght > 1
  domestic: zone = "hme"
