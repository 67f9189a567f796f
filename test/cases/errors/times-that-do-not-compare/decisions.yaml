decisions:
  without an offset: date and time(at, "Europe/Oslo") < @"2031-01-01T00:00:00"
  without a date: time(at) < @"09:00:00@Europe/Oslo"
  with text: date(at) = "soon"
