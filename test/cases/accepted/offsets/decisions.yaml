decisions:
  local parts: '[at.day, at.hour, at.weekday]'
  is closed: list contains(closed, date(at))
  in office hours: time(at) in [@"08:00:00-07:00".. @"18:00:00-07:00")
  before noon: '[clock < @"12:00:00", clock < @"12:00:00Z"]'
  before noon in the east: clock < @"12:00:00+10:00"
  difference: '@"07:00:00+12:00" - @"08:30:00+12:00"'
  equal and same: '[at = @"2031-01-01T00:00:00Z", is(at, @"2031-01-01T00:00:00Z")]'
  week and day: '[week of year(at), day of year(at)]'
  month end: last day of month(at)
  built time: time(n, 5, 1.25, @"-PT3H30M")
  local hour: at.hour
  clock hour: clock.hour

examples:
  the parts are read at the instant's own offset:
    decision: local parts
    given: { at: "2031-04-30T22:15:00-07:00" }
    expect: [30, 22, 3]
  a date is the local one, ahead of UTC:
    decision: is closed
    given: { at: "2031-05-01T00:15:00+09:00" }
    expect: true
  a date is the local one, behind UTC:
    decision: is closed
    given: { at: "2031-04-30T22:15:00-07:00" }
    expect: false
  a time keeps its instant's offset:
    decision: in office hours
    given: { at: "2031-04-30T17:15:00-07:00" }
    expect: true
  a time without an offset is compared by its reading:
    decision: before noon
    given: { clock: "13:00:00+02:00" }
    expect: [false, true]
  an input without an offset is in UTC:
    decision: before noon in the east
    given: { clock: "11:00:00" }
    expect: true
  times at one offset subtract: { decision: difference, expect: "-PT1H30M" }
  one instant at two offsets is equal, but not the same:
    decision: equal and same
    given: { at: "2031-01-01T01:00:00+01:00" }
    expect: [true, false]
  the week and day of the year are local:
    decision: week and day
    given: { at: "2033-01-01T00:30:00+01:00" }
    expect: [53, 1]
  the last day of the month is local:
    decision: month end
    given: { at: "2032-02-01T00:30:00+01:00" }
    expect: "2032-02-29"
  a time from numbers and an offset: { decision: built time, given: { n: 7 }, expect: "07:05:01.250-03:30" }
