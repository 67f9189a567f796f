trace: true
export: [fare]
decisions:
  fare: age + base
  fare_traced: age
