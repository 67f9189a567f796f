a number in quotes: { decision: positive, given: { a: "1" }, error: a must be a number from -1000 to 1000 }
a number past its range: { decision: positive, given: { a: 1001 }, error: a must be a number from -1000 to 1000 }
a missing input is no quiet miss: { decision: positive, error: a is required }
an integer takes no fraction:
  decision: same count
  given: { n: 1.5 }
  error: n must be an integer from -100 to 3000
a date has to exist: { decision: same day, given: { day: "2023-02-29" }, error: day must be a date such as 2026-08-06 }
