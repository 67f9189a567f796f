# Enums, dates and money take each language's own types, and only the voucher may be null.
decisions:
  invoice:
    description: What is owed, and by when.
    context:
      gross: if voucher = "FREE" then 0 else decimal(net * 1.19, 2)
      due on: issued_on + (if plan = "yearly" then @"P30D" else @"P7D")

examples:
  a yearly plan has 30 days:
    decision: invoice
    given: { plan: yearly, net: 19.99, issued_on: "2028-02-01" }
    expect: { gross: 23.79, due on: "2028-03-02" }
  a voucher pays it all:
    decision: invoice
    given: { plan: monthly, net: 5, issued_on: "2028-12-28", voucher: FREE }
    expect: { gross: 0, due on: "2029-01-04" }
