# A step may be spaced in another way than where it stands.
accept_null:
  - sum(claims)
  - debt  /  income
  - income  /  debt
  - debt  /  (income  -  777)
  - date(note)
  - claims[1]
  - get  value(rates,  note)
  - max(claims)
  - sum(gaps)
  - at.time  offset
  - paid  /  due
  - a.paid  /  a.due
  - b  /  a
  - 100  /  income
  - line.paid  /  line.due
  - line.due  /  line.paid
  - mean(claims)
  - min(claims)
decisions:
  empty sum: if sum(claims) + debt > 500 then 0 else 1
  quotient: if debt / income > 0.4 then 0 else 1
  rounded quotient: if decimal(income / debt, 2) > 0.4 then 0 else 1
  shifted divisor: if debt / (income - 777) != 2 then 0 else 1
  parsed date: if date(note) < date("2027-01-01") then 0 else 1
  first item: if claims[1] in [1..5] then 0 else 1
  map entry: if get value(rates, note) > 5 then 0 else 1
  negated test: if not(max(claims) > 5 or debt > 5) then 0 else 1
  null item: if sum(gaps) > 5 then 0 else 1
  no offset: if at.time offset < @"PT0S" then 0 else 1
  unpaid: lines[paid / due < 1]
  sorted: sort(lines, function(a, b) a.paid / a.due < b.paid)
  replaced: list replace(claims, function(a, b) b / a > 2, debt)
  filter by outer value: claims[item > 100 / income]
  all paid: every line in lines satisfies line.paid / line.due >= 1
  filtered loop: (for line in lines return line.due / line.paid)[item < 1]
  record field: 'if {mean: mean(claims), bonus: bonus}.mean > 5 then 0 else 1'
  weak guard: if count(claims) > 1 or debt > 5 then (if min(claims) > 2 then 0 else 1) else 2
