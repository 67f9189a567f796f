# yaml-language-server: $schema=../../decisions.schema.json
# Pacing. The week runs from 0 to 604800, and a cap of 30 leaves 10% a day.

examples:
  the first part is released at the window's start:
    decision: over_limit
    given:
      seen: { used_pct: 9.999999, reset_at: 604800 }
      limit: &paced { key: 7d, cap_pct: 30, paced: true }
      now: 0
    expect: false
  a day's part is used up until the next is released:
    decision: over_limit
    given: { seen: { used_pct: 10, reset_at: 604800 }, limit: *paced, now: 86399 }
    expect: true
  the next part frees the window:
    decision: over_limit
    given: { seen: { used_pct: 10, reset_at: 604800 }, limit: *paced, now: 86400 }
    expect: false
  what is unspent carries over:
    decision: over_limit
    given: { seen: { used_pct: 39, reset_at: 604800 }, limit: *paced, now: 259200 }
    expect: false
  with no known reset the plain cap applies:
    { decision: over_limit, given: { seen: { used_pct: 69 }, limit: *paced, now: 0 }, expect: false }
  pacing never releases the reserve:
    decision: over_limit
    given: { seen: { used_pct: 70, reset_at: 604800 }, limit: *paced, now: 604799 }
    expect: true
  a seventh of 90% is not rounded down:
    decision: over_limit
    given: { seen: { used_pct: 12.857142, reset_at: 604800 }, limit: { key: 7d, cap_pct: 10, paced: true }, now: 0 }
    expect: false
  a reset that is over a week away does not withhold the first part:
    { decision: over_limit, given: { seen: { used_pct: 5, reset_at: 700000 }, limit: *paced, now: 0 }, expect: false }
  a cap that is not paced releases all at once:
    decision: over_limit
    given: { seen: { used_pct: 69, reset_at: 604800 }, limit: { key: 7d, cap_pct: 30 }, now: 0 }
    expect: false
  a paced account is held until enough has been released:
    decision: next_reset
    given:
      account: a
      now: 1000
      codex_rules: &absent { state: missing }
      claude_rules: { state: ok, value: { account_caps: { a: { 7d: 30 } }, paced_caps: { a: [7d] } } }
      reading: { state: ok, value: { secondary_used_pct: 25, secondary_reset_at: 604800, checked_at: 1000 } }
    expect: 172800
  two parts are out on the second day:
    { decision: parts_released, given: { parts: 7, part_s: 86400, reset_at: 604800, now: 86400 }, expect: 2 }
  the first part is out even before the start:
    { decision: parts_released, given: { parts: 7, part_s: 86400, reset_at: 700000, now: 0 }, expect: 1 }
  no more than all parts are out after the reset:
    { decision: parts_released, given: { parts: 7, part_s: 86400, reset_at: 604800, now: 700000 }, expect: 7 }
  all parts are out when no reset is known:
    { decision: parts_released, given: { parts: 7, part_s: 86400, reset_at: null, now: 0 }, expect: 7 }
