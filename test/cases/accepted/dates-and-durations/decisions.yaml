decisions:
  names: '[day of week(day), month of year(day), day of week(moment)]'
  term end: day + term
  later: moment + wait
  later clock: clock + wait
  spans: '[moment - day, -wait]'
  leap day: date(n, 2, 29)
  stamped: from epoch(stamp)
  midnight: date and time(note)
  on the hour: time(small, 0, 0)
  parsed span: duration("PT" + note)
  parsed term: duration(if small > 0 then "P14M" else "none")
  months later: '@"2031-01-31" + duration("P" + string(small) + "M")'
  ides: '@"-0044-03-15T24:00:00"'

examples:
  days and months have names:
    decision: names
    given: { day: "2024-12-01", moment: "1969-12-29T23:00:00Z" }
    expect: [Sunday, December, Monday]
  adding months takes the month's last day:
    decision: term end
    given: { day: "2024-01-31", term: P1M }
    expect: "2024-02-29"
  so does taking a year off a leap day:
    decision: term end
    given: { day: "2024-02-29", term: "-P1Y" }
    expect: "2023-02-28"
  an instant keeps its offset:
    decision: later
    given: { moment: "2026-01-01T00:30:00+01:00", wait: PT90M0.25S }
    expect: "2026-01-01T02:00:00.250+01:00"
  times wrap at midnight: { decision: later clock, given: { clock: "23:30:00", wait: PT1H }, expect: "00:30:00" }
  durations are normalised:
    decision: spans
    given: { moment: "2026-01-03T01:02:03Z", day: "2026-01-01", wait: PT36H }
    expect: [P2DT1H2M3S, "-P1DT12H"]
  a date from numbers: { decision: leap day, given: { n: 2024 }, expect: "2024-02-29" }
  2100 has no leap day: { decision: leap day, given: { n: 2100 }, expect: null }
  there is no year 0: { decision: leap day, given: { n: 0 }, expect: null }
  epoch seconds are cut down:
    decision: stamped
    given: { stamp: 1786365653.9999 }
    expect: "2026-08-10T12:40:53.999Z"
  a date in text is read as its midnight:
    decision: midnight
    given: { note: "2031-01-01" }
    expect: "2031-01-01T00:00:00"
  there is no hour 24: { decision: on the hour, given: { small: 24 }, expect: null }
  text that starts with PT counts time: { decision: parsed span, given: { note: "36H" }, expect: P1DT12H }
  text that is months or no duration counts months: { decision: parsed term, given: { small: 1 }, expect: P1Y2M }
  text that ends in M without T counts months: { decision: months later, given: { small: 1 }, expect: "2031-02-28" }
  a year before 1, and 24:00: { decision: ides, expect: "-0044-03-16T00:00:00" }
