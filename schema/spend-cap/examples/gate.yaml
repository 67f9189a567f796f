# yaml-language-server: $schema=../../decisions.schema.json
# What the entry points answer, and what the shell gate prints.

examples:
  the earliest reset is the time to look again, and the last is when the account clears:
    decision: report
    given:
      account: a
      now: 1000
      codex_rules: { state: ok, value: { account_caps: { a: { 5h: 25, 7d: 5 } } } }
      claude_rules: &cap10 { state: ok, value: { account_caps: { a: { 7d: 10 } } } }
      reading:
        state: ok
        value:
          primary_used_pct: 104
          primary_reset_at: 3600.9
          secondary_used_pct: 92
          secondary_reset_at: 86400
          checked_at: 1000
    expect:
      status: capped
      windows: [5h, 7d]
      reset_at: "1970-01-01T01:00:00Z"
      description: "capped(5h=0% left <= 25%, 7d=8% left <= 10%)"
      kill: true
      refuse: true
      release: false
      clears_at: "1970-01-02T00:00:00Z"
      warning: null
  a paced window is described by what it has used:
    decision: describe_holds
    given: { holds: [{ key: 7d, cap_pct: 30, used_pct: 25, held_by: pace }] }
    expect: "capped(7d=25% used, ahead of its pace)"

  # When to ask again.

  the gate waits for a reset within the minute:
    decision: resume_at
    given:
      account: a
      now: 1470
      codex_rules: &absent { state: missing }
      claude_rules: *cap10
      reading: &resets1500 { state: ok, value: { secondary_used_pct: 90, secondary_reset_at: 1500, checked_at: 1000 } }
    expect: "1970-01-01T00:25:00Z"
  the gate waits for a reset that is a moment away:
    decision: resume_at
    given: { account: a, now: 1499.5, codex_rules: *absent, claude_rules: *cap10, reading: *resets1500 }
    expect: "1970-01-01T00:25:00Z"
  the gate waits a minute for a later reset:
    decision: resume_at
    given: { account: a, now: 1439, codex_rules: *absent, claude_rules: *cap10, reading: *resets1500 }
    expect: "1970-01-01T00:24:59Z"
  the gate never names the present second:
    decision: resume_at
    given:
      account: a
      now: 1500
      codex_rules: *absent
      claude_rules: *cap10
      reading: { state: ok, value: { secondary_used_pct: 90, secondary_reset_at: 1500.5, checked_at: 1000 } }
    expect: "1970-01-01T00:26:00Z"
  the gate says when a reading is stale:
    decision: refusal
    given: { account: a, now: 0, codex_rules: *absent, claude_rules: *cap10, reading: *absent }
    expect:
      ok: false
      detail: rate-limited
      reason: stale-health
      resume_at: "1970-01-01T00:01:00Z"
      reset_at: null
      windows: []
  the gate prints nothing when work may start:
    decision: refusal_line
    given: { account: a, now: 1, codex_rules: *absent, claude_rules: *absent, reading: *absent }
    expect: null

  # Each warning has its cause and its remedy.

  a broken rules file is named:
    decision: warning
    given:
      account: a
      now: 1
      codex_rules: *absent
      claude_rules: { state: invalid, path: claude.json, problem: is not valid JSON }
      reading: *absent
    expect: "spend-cap: unreadable: claude.json: is not valid JSON; its caps are off until you fix the file"
  a missing reading is to be taken:
    decision: warning
    given:
      account: a
      now: 1
      codex_rules: *absent
      claude_rules: *cap10
      reading: { state: missing, path: health.json }
    expect: "spend-cap: stale: health.json has no reading for a; take one with policygen usage refresh or policygen run"
  an invalid reading is to be fixed:
    decision: warning
    given:
      account: a
      now: 1
      codex_rules: *absent
      claude_rules: *cap10
      reading: { state: invalid, path: health.json, problem: is not valid JSON }
    expect: >-
      spend-cap: stale: health.json: is not valid JSON; fix it, or take a new reading for a with policygen usage
      refresh
  an old reading is told its bound:
    decision: warning
    given: { account: a, now: 5000, codex_rules: *absent, claude_rules: *cap10, reading: *resets1500 }
    expect: >-
      spend-cap: stale: the reading for a is older than 900 s; take a new one with policygen usage refresh or
      policygen run
  a reading from the future points at the clock:
    decision: warning
    given: { account: a, now: 1, codex_rules: *absent, claude_rules: *cap10, reading: *resets1500 }
    expect: >-
      spend-cap: stale: the reading for a is dated in the future; check the clock, then take a new one with policygen
      usage refresh
  a reset asks for a new reading:
    decision: warning
    given: { account: a, now: 1500, codex_rules: *absent, claude_rules: *cap10, reading: *resets1500 }
    expect: >-
      spend-cap: stale: a capped window of a has reset since its reading; take a new one with policygen usage refresh
      or policygen run

  # Snapshots.

  only the breached windows of a snapshot are listed:
    decision: snapshot_capped_windows
    given: { snapshot: { primary_used_pct: 74, secondary_used_pct: 90 }, caps: { 5h: 25, 7d: 10 } }
    expect: [7d]
  a snapshot is described by what is left:
    decision: snapshot_description
    given: { snapshot: { secondary_used_pct: 92 }, caps: { 7d: 10 } }
    expect: capped(7d=8% left <= 10%)
  a clear snapshot has no description:
    { decision: snapshot_description, given: { snapshot: { secondary_used_pct: 88 }, caps: { 7d: 10 } }, expect: "" }
  the earliest known reset is cut down to its second:
    decision: snapshot_reset_at
    given: { snapshot: { secondary_reset_at: 60.9, monthly_reset_at: 120 }, window_keys: [5h, 7d, 30d] }
    expect: "1970-01-01T00:01:00Z"
