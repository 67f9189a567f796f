# yaml-language-server: $schema=../../decisions.schema.json
# What people see.

examples:
  an old reading at a cap still shows as capped, and needs no warning:
    decision: shown
    given:
      account: a
      now: 5000
      codex_rules: &absent { state: missing }
      claude_rules: &cap10 { state: ok, value: { account_caps: { a: { 7d: 10 } } } }
      reading: &used90 { state: ok, value: { secondary_used_pct: 90, secondary_reset_at: 86400, checked_at: 1000 } }
      health: *used90
    expect:
      state: capped
      held: [{ key: 7d, cap_pct: 10, used_pct: 90, reset_at: 86400, next_part: null, held_by: cap, ends_at: 86400 }]
      clears_at: "1970-01-02T00:00:00Z"
      tell: null
  a capped account clears with its last window:
    decision: shown
    given:
      account: a
      now: 1
      codex_rules: *absent
      claude_rules: { state: ok, value: { account_caps: { a: { 5h: 10, 7d: 10 } } } }
      reading: &full
        state: ok
        value:
          primary_used_pct: 100
          primary_reset_at: 7200
          secondary_used_pct: 100
          secondary_reset_at: 86400
          checked_at: 1
      health: *full
    expect:
      state: capped
      held:
        - { key: 5h, cap_pct: 10, used_pct: 100, reset_at: 7200, next_part: null, held_by: cap, ends_at: 7200 }
        - { key: 7d, cap_pct: 10, used_pct: 100, reset_at: 86400, next_part: null, held_by: cap, ends_at: 86400 }
      clears_at: "1970-01-02T00:00:00Z"
      tell: warning
  an account with no cap and nothing left shows as exhausted, until its last reset:
    decision: shown
    given: { account: a, now: 5000, codex_rules: *absent, claude_rules: *absent, reading: *absent, health: *full }
    expect:
      state: exhausted
      held:
        - { key: 5h, cap_pct: null, used_pct: 100, reset_at: 7200, next_part: null, held_by: null, ends_at: 7200 }
        - { key: 7d, cap_pct: null, used_pct: 100, reset_at: 86400, next_part: null, held_by: null, ends_at: 86400 }
      clears_at: "1970-01-02T00:00:00Z"
      tell: warning
  an account is no longer exhausted at its reset:
    decision: shown
    given: { account: a, now: 86400, codex_rules: *absent, claude_rules: *absent, reading: *absent, health: *full }
    expect: { state: no-caps, held: [], clears_at: null, tell: warning }
  with no known reset an account is exhausted while the reading is fresh:
    decision: shown
    given:
      account: a
      now: 1
      codex_rules: *absent
      claude_rules: *absent
      reading: *absent
      health: &untimed { state: ok, value: { primary_used_pct: 100, secondary_used_pct: 99.9, checked_at: 1 } }
    expect:
      state: exhausted
      held: [{ key: 5h, cap_pct: null, used_pct: 100, reset_at: null, next_part: null, held_by: null, ends_at: null }]
      clears_at: null
      tell: warning
  with no known reset an old reading shows no exhaustion:
    decision: shown
    given: { account: a, now: 5000, codex_rules: *absent, claude_rules: *absent, reading: *absent, health: *untimed }
    expect: { state: no-caps, held: [], clears_at: null, tell: warning }
  a broken rules file shows before exhaustion:
    decision: shown
    given:
      account: a
      now: 1
      codex_rules: *absent
      claude_rules: { state: invalid }
      reading: *absent
      health: *full
    expect: { state: unreadable, held: [], clears_at: null, tell: warning }
  an old reading of an account with probes is only idle:
    decision: shown
    given:
      account: a
      probes: true
      now: 5000
      codex_rules: *absent
      claude_rules: *cap10
      reading: &used88 { state: ok, value: { secondary_used_pct: 88, checked_at: 1000 } }
      health: *used88
    expect: { state: stale, held: [], clears_at: null, tell: idle }

  # Rates. A window of 10,000 s starts at 0.

  the rate is the average since the start, to three places:
    decision: usage_rate
    given: { state: { key: 5h, used_pct: 10, reset_at: 10000 }, read_at: 7000, length_s: 10000, now: 7000 }
    expect: 5.143
  there is a rate once a hundredth has passed:
    decision: usage_rate
    given: { state: { key: 5h, used_pct: 1, reset_at: 10000 }, read_at: 100, length_s: 10000, now: 100 }
    expect: 36
  there is no rate before a hundredth has passed:
    decision: usage_rate
    given: { state: { key: 5h, used_pct: 1, reset_at: 10000 }, read_at: 99.9, length_s: 10000, now: 100 }
    expect: null
  a hundredth of the window is not rounded down:
    decision: usage_rate
    given: { state: { key: 5h, used_pct: 1, reset_at: 101 }, read_at: 1, length_s: 101, now: 1 }
    expect: null
  there is no rate once the window has reset:
    decision: usage_rate
    given: { state: { key: 5h, used_pct: 10, reset_at: 10000 }, read_at: 7000, length_s: 10000, now: 10000 }
    expect: null
  a reading from the start of a window gives no rate:
    decision: usage_rate
    given: { state: { key: 5h, used_pct: 1, reset_at: 60 }, read_at: 0, length_s: 60, now: 0 }
    expect: null
  a reading that is dated after the reset counts the whole window:
    decision: usage_rate
    given: { state: { key: 5h, used_pct: 50, reset_at: 10000 }, read_at: 10030, length_s: 10000, now: 9990 }
    expect: 18
  overage counts up to ten times the window:
    decision: usage_rate
    given: { state: { key: 5h, used_pct: 5000, reset_at: 10000 }, read_at: 3600, length_s: 10000, now: 3600 }
    expect: 1000
  the cap is reached when the rate has used the rest, to the second:
    decision: reached_at
    given: { state: { key: 5h, used_pct: 20 }, read_at: 1000, rate: 9.7, released: 90, more_at: 50000 }
    expect: 26979
  a slow rate reaches the cap too:
    decision: reached_at
    given: { state: { key: 5h, used_pct: 89 }, read_at: 1000, rate: 0.5, released: 90, more_at: 50000 }
    expect: 8200
  a cap that is met only at the reset is not reached:
    decision: reached_at
    given: { state: { key: 5h, used_pct: 80 }, read_at: 1000, rate: 10, released: 90, more_at: 4600 }
    expect: null
  an idle account never reaches its cap:
    decision: reached_at
    given: { state: { key: 5h, used_pct: 0 }, read_at: 1000, rate: 0, released: 90, more_at: 50000 }
    expect: null
  what is released is reached at once when it is used up:
    decision: reached_at
    given: { state: { key: 5h, used_pct: 91 }, read_at: 1000, rate: 10, released: 90, more_at: 50000 }
    expect: 1000

  # Windows.

  a window at its cap has nothing more to reach:
    decision: window_view
    given:
      state: { key: 5h, cap_pct: 25, used_pct: 80, reset_at: 7200, held_by: cap }
      paced: false
      parts: 5
      part_s: 3600
      read_at: 3600
      now: 3600
    expect:
      key: 5h
      cap_pct: 25
      used_pct: 80
      left_pct: 20
      reset_at: 7200
      breached: true
      paced: false
      released_pct: 75
      rate_pct_per_hour: 20
      cap_reached_at: null
  a paced window stands beside its parts so far:
    decision: window_view
    given:
      state: { key: 7d, cap_pct: 10, used_pct: 12, reset_at: 586800 }
      paced: true
      parts: 7
      part_s: 86400
      read_at: 3600
      now: 3600
    expect:
      key: 7d
      cap_pct: 10
      used_pct: 12
      left_pct: 88
      reset_at: 586800
      breached: false
      paced: true
      released_pct: 12.86
      rate_pct_per_hour: 2
      cap_reached_at: 5148
  a window with no cap is not paced:
    decision: window_view
    given: { state: { key: 30d }, paced: true, parts: 30, part_s: 86400, read_at: 3600, now: 3600 }
    expect:
      key: 30d
      cap_pct: null
      used_pct: null
      left_pct: null
      reset_at: null
      breached: false
      paced: false
      released_pct: null
      rate_pct_per_hour: null
      cap_reached_at: null
