include: [rates.csv]
