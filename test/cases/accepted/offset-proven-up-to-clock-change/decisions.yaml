decisions:
  same: at
invariants:
  winter: >-
    at.time offset = null
    or not(at in [@"2031-01-01T00:00:00Z"..@"2031-03-09T07:59:59.999Z"])
    or date and time(at, "America/Chicago").time offset = @"-PT6H"
