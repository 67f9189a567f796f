# yaml-language-server: $schema=../../decisions.schema.json
# Starting work, probes and hooks.

examples:
  a person may spend the reserve:
    decision: admission
    given:
      account: a
      start: { kind: over-cap }
      now: 1000
      codex_rules: &absent { state: missing }
      claude_rules: &cap10 { state: ok, value: { account_caps: { a: { 7d: 10 } } } }
      reading: &used90 { state: ok, value: { secondary_used_pct: 90, secondary_reset_at: 86400, checked_at: 1000 } }
    expect: start
  new work starts though the rules are broken:
    decision: admission
    given:
      account: a
      start: { kind: new }
      now: 1
      codex_rules: *absent
      claude_rules: { state: invalid }
      reading: *absent
    expect: start
  held work waits while the rules are broken:
    decision: admission
    given:
      account: a
      start: { kind: held }
      now: 1
      codex_rules: *absent
      claude_rules: { state: invalid }
      reading: *absent
    expect: unreadable-rules
  new work on a stale account is held for its reading, whatever the other file:
    decision: admission
    given:
      account: a
      start: { kind: new }
      now: 1
      codex_rules: { state: invalid }
      claude_rules: *cap10
      reading: *absent
    expect: stale-health
  there is no probe before a breached window resets:
    decision: admission
    given:
      account: a
      start: { kind: session, probes: true }
      now: 5000
      codex_rules: *absent
      claude_rules: *cap10
      reading: *used90
    expect: spend-cap
  a fresh breach holds though its reset is unknown:
    decision: at_cap
    given:
      account: a
      now: 1
      codex_rules: *absent
      claude_rules: *cap10
      reading: { state: ok, value: { secondary_used_pct: 90, checked_at: 1 } }
    expect: [{ key: 7d, cap_pct: 10, used_pct: 90, reset_at: null, next_part: null, held_by: cap, ends_at: null }]

  # Probes.

  an idle account gets a probe:
    decision: admission
    given:
      account: a
      start: { kind: held, probes: true }
      now: 5000
      codex_rules: *absent
      claude_rules: *cap10
      reading: *absent
    expect: probe
  there is one probe per staleness bound:
    decision: admission
    given:
      account: a
      start: { kind: new, probes: true, probed_at: 4101 }
      now: 5000
      codex_rules: *absent
      claude_rules: *cap10
      reading: *absent
    expect: stale-health
  the next probe goes when the bound has passed:
    decision: admission
    given:
      account: a
      start: { kind: new, probes: true, probed_at: 4100 }
      now: 5000
      codex_rules: *absent
      claude_rules: *cap10
      reading: *absent
    expect: probe
  a session needs no ration:
    decision: admission
    given:
      account: a
      start: { kind: session, probes: true, probed_at: 4999 }
      now: 5000
      codex_rules: *absent
      claude_rules: *cap10
      reading: *absent
    expect: start
  after a silent probe the account is unmeasurable:
    decision: admission
    given:
      account: a
      start: { kind: new, probes: true, probed_at: 4000, backoff_s: 1800 }
      now: 5000
      codex_rules: *absent
      claude_rules: *cap10
      reading: *absent
    expect: unmeasurable
  a reading from before the probe forgives nothing, and the wait doubles:
    decision: backoff
    given:
      account: a
      start: { kind: new, probed_at: 1000, backoff_s: 1800 }
      codex_rules: *absent
      claude_rules: *cap10
      reading: *used90
    expect: { earned_s: 1800, next_s: 3600 }
  a later reading forgives the wait:
    decision: backoff
    given:
      account: a
      start: { kind: new, probed_at: 999, backoff_s: 7200 }
      codex_rules: *absent
      claude_rules: *cap10
      reading: *used90
    expect: { earned_s: null, next_s: 1800 }
  the wait stops doubling at a day:
    decision: backoff
    given:
      account: a
      start: { kind: new, backoff_s: 50000 }
      codex_rules: *absent
      claude_rules: *cap10
      reading: *absent
    expect: { earned_s: 50000, next_s: 86400 }
  a staleness bound of nothing still earns a wait:
    decision: backoff
    given:
      account: a
      start: { kind: new }
      codex_rules: *absent
      claude_rules: { state: ok, value: { stale_after_s: 0 } }
      reading: *absent
    expect: { earned_s: null, next_s: 2 }

  # What is said to work that asks to start.

  capped work waits for the last of its holds:
    decision: start_answer
    given:
      account: a
      start: { kind: new, probes: true }
      now: 1000
      codex_rules: *absent
      claude_rules: &twoCaps { state: ok, value: { account_caps: { a: { 5h: 10, 7d: 10 } } } }
      reading: &both
        state: ok
        value:
          primary_used_pct: 90
          primary_reset_at: 7200
          secondary_used_pct: 90
          secondary_reset_at: 86400
          checked_at: 1000
    expect:
      admit: spend-cap
      held:
        - &hours { key: 5h, cap_pct: 10, used_pct: 90, reset_at: 7200, next_part: null, held_by: cap, ends_at: 7200 }
        - &week { key: 7d, cap_pct: 10, used_pct: 90, reset_at: 86400, next_part: null, held_by: cap, ends_at: 86400 }
      until: "1970-01-02T00:00:00Z"
      awaits_probe: false
      tell: warning
  an old reading at a cap asks for no newer one:
    decision: start_answer
    given: { account: a, start: { kind: new }, now: 5000, codex_rules: *absent, claude_rules: *cap10, reading: *used90 }
    expect: { admit: spend-cap, held: [*week], until: "1970-01-02T00:00:00Z", awaits_probe: false, tell: null }
  work that waits for the probe of another is told when the next may go:
    decision: start_answer
    given:
      account: a
      start: { kind: new, probes: true, probed_at: 4101 }
      now: 5000
      codex_rules: *absent
      claude_rules: *cap10
      reading: *absent
    expect: { admit: stale-health, held: [], until: "1970-01-01T01:23:21Z", awaits_probe: true, tell: idle }
  the probe itself is told nothing:
    decision: start_answer
    given:
      account: a
      start: { kind: new, probes: true, probed_at: 4100 }
      now: 5000
      codex_rules: *absent
      claude_rules: *cap10
      reading: *absent
    expect: { admit: probe, held: [], until: null, awaits_probe: false, tell: null }
  work on an account without probes gets the warning:
    decision: start_answer
    given:
      account: a
      start: { kind: new }
      now: 5000
      codex_rules: *absent
      claude_rules: *cap10
      reading: &used88 { state: ok, value: { secondary_used_pct: 88, checked_at: 1000 } }
    expect: { admit: stale-health, held: [], until: null, awaits_probe: false, tell: warning }
  work that starts under broken rules gets the warning:
    decision: start_answer
    given:
      account: a
      start: { kind: new, probes: true }
      now: 1
      codex_rules: *absent
      claude_rules: { state: invalid }
      reading: *absent
    expect: { admit: start, held: [], until: null, awaits_probe: false, tell: warning }
  a reading from the future is a fault even at a cap and with probes:
    { decision: advice, given: { status: stale, state: future, is_held: true, has_probes: true }, expect: warning }

  # Jobs that report no share.

  a probe that reports no share is stopped:
    { decision: unreported, given: { status: stale, capping: true, is_probe: true, refreshes: false }, expect: stop }
  a probe whose account has become fresh is only told:
    { decision: unreported, given: { status: clear, capping: true, is_probe: true, refreshes: false }, expect: tell }
  any other job that reports no share is only told:
    { decision: unreported, given: { status: stale, capping: true, is_probe: false, refreshes: false }, expect: tell }
  an account that is refreshed needs no share from its jobs:
    { decision: unreported, given: { status: clear, capping: true, is_probe: false, refreshes: true }, expect: null }
  an account without caps needs no share:
    decision: unreported
    given: { status: no-caps, capping: false, is_probe: false, refreshes: false }
    expect: null

  # Hooks.

  a hook refuses on an old reading at a cap, until the last reset:
    decision: prompt_hold
    given: { account: a, now: 5000, codex_rules: *absent, claude_rules: *twoCaps, reading: *both }
    expect: { held: [*hours, *week], ends_at: 86400 }
  a hook refuses nothing once the window has reset:
    decision: prompt_hold
    given: { account: a, now: 86400, codex_rules: *absent, claude_rules: *cap10, reading: *used90 }
    expect: null
  a person's prompt is refused:
    { decision: hook_refuses, given: { supervised: false, over_cap: false, other_login: false }, expect: true }
  a person's prompt may spend the reserve:
    { decision: hook_refuses, given: { supervised: false, over_cap: true, other_login: false }, expect: false }
  a job that inherits a person's leave to spend the reserve is still refused:
    { decision: hook_refuses, given: { supervised: true, over_cap: true, other_login: false }, expect: true }
  a job that pays with a key of its own is not refused:
    { decision: hook_refuses, given: { supervised: true, over_cap: false, other_login: true }, expect: false }
