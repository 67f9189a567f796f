decisions:
  one kilo: weight == 1
  domestic: zone = ‘home’
