decisions:
  decides nothing: sum(claims) + debt
  field named timezone: if site.timezone = "UTC" then 0 else 1
  known offset: if date and time(at, "Asia/Tokyo").time offset < @"PT0S" then 0 else 1
  sorted nulls: sort(gaps, function(a, b) a < b)
  sorted with a default: sort(lines, function(a, b) get or else(a.paid / a.due, 0) < b.paid)
  given a default: if get or else(sum(claims), 0) + bonus > 500 then 0 else 1
  tested first: if sum(claims) = null then 2 else if sum(claims) > 500 then 0 else 1
  tested after: if sum(claims) > 500 or sum(claims) = null then 0 else 1
  listed as a value: if sum(claims) in (5, null) then 0 else 1
  guarded first: if count(claims) > 0 and sum(claims) > 500 then 0 else 1
  guarded after: if sum(claims) > 500 and count(claims) > 0 then 0 else 1
  guarded within: if (count(claims) > 0 and sum(claims) > 500) or bonus > 3 then 0 else 1
  counted first: if count(gaps) = 0 then 2 else if sum(gaps) > 5 then 0 else 1
  divisor tested: if income = 0 then 2 else if debt / income > 0.4 then 0 else 1
  null input: if bonus / (income + 1) > 0.4 then 0 else 1
  compared with true: if (debt / income > 0.4) = true then 0 else 1
  other field: 'if {mean: mean(claims), bonus: bonus}.bonus > 5 then 0 else 1'
  null on purpose: if (if sum(claims) = null then null else debt) > 5 then 0 else 1
  no items to test: claims[item > mean(claims)]
  guarded filter: lines[due > 0 and paid / due < 1]
