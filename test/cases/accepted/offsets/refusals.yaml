a zone that the policy does not name needs its offset:
  decision: local hour
  given: { at: "2031-01-01T02:00:00@Europe/Oslo" }
  error: "at must be a date and time such as 2026-08-06T14:23:05Z (a zone that the policy does not name needs its offset)"
a time of day takes no zone:
  decision: clock hour
  given: { clock: "02:00:00@America/Chicago" }
  error: "clock must be a time such as 14:23:05"
