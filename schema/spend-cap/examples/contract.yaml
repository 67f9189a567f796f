# yaml-language-server: $schema=../../decisions.schema.json
# The contract in decisions.yaml, and how the two rules files are merged.

examples:
  inversion - 88% used is clear of a cap of 10:
    { decision: breached, given: { used_pct: 88, cap_pct: 10 }, expect: false }
  inversion - 90% used is capped at exactly 10% left:
    { decision: breached, given: { used_pct: 90, cap_pct: 10 }, expect: true }
  inversion - 10% used is clear of a cap of 10:
    { decision: breached, given: { used_pct: 10, cap_pct: 10 }, expect: false }
  one point above the cap is clear: { decision: breached, given: { used_pct: 89, cap_pct: 10 }, expect: false }
  float noise does not hide a breach:
    { decision: breached, given: { used_pct: 28.999999999999996, cap_pct: 71 }, expect: true }
  a window with no cap is never breached: { decision: breached, given: { used_pct: 100, cap_pct: null }, expect: false }
  a window that the account lacks is never breached:
    { decision: breached, given: { used_pct: null, cap_pct: 100 }, expect: false }

  # Staleness and resets. The bound is 900 s unless a rules file sets one.

  an age equal to the bound is fresh:
    decision: cap_status
    given:
      account: a
      now: 1900
      codex_rules: &absent { state: missing }
      claude_rules: &cap10 { state: ok, value: { account_caps: { a: { 7d: 10 } } } }
      reading: &used90 { state: ok, value: { secondary_used_pct: 90, secondary_reset_at: 86400, checked_at: 1000 } }
    expect: capped
  a moment past the bound is stale:
    decision: cap_status
    given: { account: a, now: 1900.001, codex_rules: *absent, claude_rules: *cap10, reading: *used90 }
    expect: stale
  a reading 60 s in the future is fresh:
    decision: cap_status
    given: { account: a, now: 940, codex_rules: *absent, claude_rules: *cap10, reading: *used90 }
    expect: capped
  a reading any further in the future is stale:
    decision: cap_status
    given: { account: a, now: 939.999, codex_rules: *absent, claude_rules: *cap10, reading: *used90 }
    expect: stale
  a reading with no time is invalid:
    decision: freshness
    given:
      account: a
      now: 1
      codex_rules: *absent
      claude_rules: *cap10
      reading: { state: ok, value: { secondary_used_pct: 1 } }
    expect: invalid
  an invalid reading is never fresh:
    decision: freshness
    given:
      account: a
      now: 1
      codex_rules: *absent
      claude_rules: *cap10
      reading: { state: invalid, value: { checked_at: 1 } }
    expect: invalid
  a breached window that has reset since the reading is stale:
    decision: cap_status
    given:
      account: a
      now: 1500
      codex_rules: *absent
      claude_rules: *cap10
      reading: &resets1500 { state: ok, value: { secondary_used_pct: 90, secondary_reset_at: 1500, checked_at: 1000 } }
    expect: stale
  a reset at the moment of the reading is not since it:
    decision: cap_status
    given:
      account: a
      now: 1500
      codex_rules: *absent
      claude_rules: *cap10
      reading: { state: ok, value: { secondary_used_pct: 90, secondary_reset_at: 1000, checked_at: 1000 } }
    expect: capped
  a monthly cap holds:
    decision: cap_status
    given:
      account: a
      now: 1
      codex_rules: { state: ok, value: { monthly_caps: { a: { 30d: 10 } } } }
      claude_rules: *absent
      reading: { state: ok, value: { monthly_used_pct: 90, checked_at: 1 } }
    expect: capped
  a breached window with no known reset does not hide the reset of another:
    decision: next_reset
    given:
      account: a
      now: 1
      codex_rules: *absent
      claude_rules: { state: ok, value: { account_caps: { a: { 5h: 10, 7d: 10 } } } }
      reading:
        state: ok
        value: { primary_used_pct: 90, secondary_used_pct: 90, secondary_reset_at: 500, checked_at: 1 }
    expect: 500

  # Status and fail-safe.

  a fresh reading above every cap is clear:
    decision: cap_status
    given:
      account: a
      now: 1000
      codex_rules: *absent
      claude_rules: *cap10
      reading: &used88 { state: ok, value: { secondary_used_pct: 88, checked_at: 1000 } }
    expect: clear
  an account without caps says so:
    decision: cap_status
    given: { account: a, now: 1, codex_rules: *absent, claude_rules: *absent, reading: *absent }
    expect: no-caps
  a clear account releases held work:
    decision: fail_safe
    given: { account: a, now: 1000, codex_rules: *absent, claude_rules: *cap10, reading: *used88 }
    expect: { kill: false, refuse: false, release: true }
  a missing reading refuses work but kills none:
    decision: fail_safe
    given: { account: a, now: 1, codex_rules: *absent, claude_rules: *cap10, reading: *absent }
    expect: { kill: false, refuse: true, release: false }
  an account without caps needs no reading:
    decision: fail_safe
    given: { account: a, now: 1, codex_rules: *absent, claude_rules: *absent, reading: *absent }
    expect: { kill: false, refuse: false, release: true }
  broken rules let new work through but free none:
    decision: fail_safe
    given: { account: a, now: 1, codex_rules: { state: invalid }, claude_rules: *absent, reading: *absent }
    expect: { kill: false, refuse: false, release: false }
  a breach beats a broken other file:
    decision: cap_status
    given: { account: a, now: 1000, codex_rules: { state: invalid }, claude_rules: *cap10, reading: *used90 }
    expect: capped
  a broken other file keeps an account from being clear:
    decision: cap_status
    given: { account: a, now: 1000, codex_rules: { state: invalid }, claude_rules: *cap10, reading: *used88 }
    expect: unreadable

  # The two rules files.

  the larger of two files' caps wins:
    decision: cap_status
    given:
      account: a
      now: 1000
      codex_rules: { state: ok, value: { account_caps: { a: { 7d: 5 } } } }
      claude_rules: *cap10
      reading: *used90
    expect: capped
  the smaller of two files' bounds wins:
    decision: freshness
    given:
      account: a
      now: 1100
      codex_rules: { state: ok, value: { stale_after_s: 3600 } }
      claude_rules: { state: ok, value: { stale_after_s: 99 } }
      reading: *used90
    expect: old
  one file may pace the cap of the other:
    decision: cap_status
    given:
      account: a
      now: 1000
      codex_rules: { state: ok, value: { paced_caps: { a: [7d] } } }
      claude_rules: *cap10
      reading: { state: ok, value: { secondary_used_pct: 50, secondary_reset_at: 604800, checked_at: 1000 } }
    expect: capped
  one file's longer bound holds:
    decision: freshness
    given:
      account: a
      now: 4600
      codex_rules: { state: ok, value: { stale_after_s: 3600 } }
      claude_rules: *absent
      reading: *used90
    expect: fresh
  Claude's accounts have a file of their own:
    decision: provider_file
    given:
      provider: claude
      codex_file: { state: missing, path: codex }
      claude_file: { state: missing, path: claude }
    expect: { state: missing, value: null, path: claude, problem: "" }
  any other provider's are in Codex's file:
    decision: provider_rules
    given:
      provider: grok
      codex_rules: { state: missing, path: codex }
      claude_rules: { state: missing, path: claude }
    expect: { state: missing, value: null, path: codex, problem: "" }
