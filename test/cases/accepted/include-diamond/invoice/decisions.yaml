include: [parts/gross.yaml, ../shared/tax.yaml]
decisions:
  twice: gross * 2
examples:
  a function, a type and a constant come in once each: { decision: twice, given: { net: 10 }, expect: 24 }
