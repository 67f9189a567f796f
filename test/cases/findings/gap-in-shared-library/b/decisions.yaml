include: [../shared/fares.yaml]
decisions:
  price: fare(age)
