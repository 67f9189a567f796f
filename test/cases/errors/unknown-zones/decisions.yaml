decisions:
  with a space: date and time(at, "America/New York")
  city alone: date and time(at, "Berlin")
  abbreviation: date and time(at, "EST")
  from an input: date and time(at, note)
