description: Each form that a public Go type takes, under names that the package also needs.
decisions:
  date: from + grace
  tier plus: tier = "plus"
  choices: "{rating: rating, tier: tier, maybe: maybe_tier, code: code, held: held}"
  narrower: if length > 50 then "A1" else "B2"
  advice: if length > 50 then "It is long, so send it by road." else "It is short."
  measured: "{length: length, either: if size = 1 then length else ratio}"
  exact: "{price: decimal(length * 2.4, 2), cut: decimal(length, 2), third: ratio / 3, fee: fee, balance: balance}"
  funds: capital
  counts: dozens + size
  stops: "{first: first, fields: fields, given: given, time: time}"
