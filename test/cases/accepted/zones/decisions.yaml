functions:
  tomorrow:
    parameters: { from: { type: string, format: date-time } }
    expression: from + @"P1D"

decisions:
  in utc: date and time(at, "Z")
  in nepal: date and time(at, "Asia/Kathmandu")
  skipped hour: '@"2031-03-09T02:30:00@America/Chicago"'
  repeated hour: string(@"2031-11-02T01:30:00@America/Chicago")
  repeated hour again: string(@"2031-11-02T01:30:00@America/Chicago" + @"PT1H")
  a day later: at + @"P1D"
  a month later: at + @"P1M"
  epoch: to epoch(at)
  zone and offset: '{a: at.timezone, b: at.time offset}'
  parsed hour: date and time(note).hour
  tomorrow in oslo: tomorrow(date and time(at, "Europe/Oslo"))

examples:
  an instant moves to UTC:
    decision: in utc
    given: { at: "2031-04-30T22:15:00-07:00" }
    expect: "2031-05-01T05:15:00Z"
  an instant moves to a zone:
    decision: in nepal
    given: { at: "2031-04-30T22:15Z" }
    expect: "2031-05-01T04:00:00+05:45"
  a reading without an offset is placed in the zone:
    decision: in nepal
    given: { at: "2031-04-30T22:15:00" }
    expect: "2031-04-30T22:15:00+05:45"
  a reading in the skipped hour moves forward: { decision: skipped hour, expect: "2031-03-09T03:30:00-05:00" }
  a reading in the repeated hour is the first:
    decision: repeated hour
    expect: "2031-11-02T01:30:00@America/Chicago"
  the second is spelled with its offset:
    decision: repeated hour again
    expect: "2031-11-02T01:30:00-06:00@America/Chicago"
  a day is 24 hours when the clocks go forward:
    decision: a day later
    given: { at: "2031-03-08T12:00:00@America/Chicago" }
    expect: "2031-03-09T13:00:00-05:00"
  a month keeps the reading when the clocks go forward:
    decision: a month later
    given: { at: "2031-02-28T12:00:00[America/Chicago]" }
    expect: "2031-03-28T12:00:00-05:00"
  an input's offset wins over its zone:
    decision: epoch
    given: { at: "1970-01-01T02:00:00+02:00[America/Chicago]" }
    expect: 0
  an input keeps its zone:
    decision: zone and offset
    given: { at: "2031-01-01T02:00-03:00@Etc/GMT+3" }
    expect: { a: "Etc/GMT+3", b: "-PT3H" }
  a bare reading has neither:
    decision: zone and offset
    given: { at: "2031-01-01T02:00:00" }
    expect: { a: null, b: null }
  text may name a zone that the policy names:
    decision: parsed hour
    given: { note: "2031-01-01T02:00:00@America/Chicago" }
    expect: 2
  a value keeps its zone through a declared type:
    decision: tomorrow in oslo
    given: { at: "2031-03-29T12:00:00Z" }
    expect: "2031-03-30T14:00:00+02:00"
