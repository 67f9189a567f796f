# yaml-language-server: $schema=../../decisions.schema.json
# Routing.

examples:
  an account that is both capped and exhausted reads as capped, until its first reset:
    decision: routing
    given:
      account: a
      provider: claude
      start: { kind: new }
      now: 2
      codex_rules: &absent { state: missing }
      claude_rules: { state: ok, value: { account_caps: { a: { 5h: 10, 7d: 10 } } } }
      reading: &spent
        state: ok
        value:
          primary_used_pct: 100
          primary_reset_at: 500
          secondary_used_pct: 100
          secondary_reset_at: 9000
          checked_at: 1
      health: *spent
    expect: { cause: capped, reset_at: 500 }
  a reset that has come is no time to resume at:
    decision: routing
    given:
      account: a
      provider: claude
      start: { kind: new }
      now: 1000
      codex_rules: *absent
      claude_rules: &cap10 { state: ok, value: { account_caps: { a: { 7d: 10 } } } }
      reading: { state: ok, value: { secondary_used_pct: 90, secondary_reset_at: 1000, checked_at: 1000 } }
      health: { state: ok, value: { secondary_used_pct: 90, secondary_reset_at: 1000, checked_at: 1000 } }
    expect: { cause: capped, reset_at: null }
  held work that broken rules keep back is given no time:
    decision: routing
    given:
      account: a
      provider: claude
      start: { kind: held }
      now: 5000
      codex_rules: { state: invalid }
      claude_rules: *cap10
      reading: &used90 { state: ok, value: { secondary_used_pct: 90, secondary_reset_at: 86400, checked_at: 1000 } }
      health: *used90
    expect: { cause: stale, reset_at: null }
  held work that broken rules keep back is not given the quota's reset:
    decision: routing
    given:
      account: a
      provider: claude
      start: { kind: held }
      now: 2
      codex_rules: { state: invalid }
      claude_rules: *absent
      reading: *absent
      health: *spent
    expect: { cause: stale, reset_at: null }
  a session that may spend the reserve is routed to a capped account:
    decision: routing
    given:
      account: a
      provider: claude
      start: { kind: over-cap }
      now: 1000
      codex_rules: *absent
      claude_rules: *cap10
      reading: *used90
      health: *used90
    expect: { cause: null, reset_at: null }
  missing_health_is_available does not admit an account with a cap:
    decision: routing
    given:
      account: a
      provider: claude
      start: { kind: new }
      now: 2
      codex_rules: *absent
      claude_rules: *cap10
      reading: *absent
      health: *absent
    expect: { cause: stale, reset_at: null }
  an exhausted account recovers at its last reset:
    decision: routing
    given:
      account: a
      provider: claude
      start: { kind: new }
      now: 2
      codex_rules: *absent
      claude_rules: *absent
      reading: *absent
      health: *spent
    expect: { cause: exhausted, reset_at: 9000 }
  one exhausted window is enough:
    decision: routing
    given:
      account: a
      provider: claude
      start: { kind: new }
      now: 2
      codex_rules: *absent
      claude_rules: *absent
      reading: *absent
      health: { state: ok, value: { primary_used_pct: 100, checked_at: 1 } }
    expect: { cause: exhausted, reset_at: null }
  an account with anything left is available:
    decision: routing
    given:
      account: a
      provider: claude
      start: { kind: new }
      now: 2
      codex_rules: *absent
      claude_rules: &strict { state: ok, value: { missing_health_is_available: false } }
      reading: *absent
      health: { state: ok, value: { primary_used_pct: 99.9, checked_at: 1 } }
    expect: { cause: null, reset_at: null }
  with no rules the threshold is 100:
    decision: routing
    given:
      account: a
      provider: claude
      start: { kind: new }
      now: 2
      codex_rules: *absent
      claude_rules: *absent
      reading: *absent
      health: { state: ok, value: { primary_used_pct: 99.9, checked_at: 1 } }
    expect: { cause: null, reset_at: null }
  an old reading exhausts nothing:
    decision: routing
    given:
      account: a
      provider: claude
      start: { kind: new }
      now: 5000
      codex_rules: *absent
      claude_rules: *absent
      reading: *absent
      health: *spent
    expect: { cause: null, reset_at: null }
  the rules may pass over an account with no fresh reading:
    decision: routing
    given:
      account: a
      provider: claude
      start: { kind: new }
      now: 5000
      codex_rules: *absent
      claude_rules: *strict
      reading: *absent
      health: *spent
    expect: { cause: unknown, reset_at: null }
  the threshold is the share used, and a window that has reset since is not exhausted:
    decision: quota
    given:
      account: a
      provider: claude
      now: 600
      codex_rules: *absent
      claude_rules: { state: ok, value: { quota_exhausted_threshold_pct: 80 } }
      health:
        state: ok
        value:
          primary_used_pct: 90
          primary_reset_at: 500
          secondary_used_pct: 80
          secondary_reset_at: 9000
          checked_at: 1
    expect:
      threshold_pct: 80
      exhausted:
        - { key: 7d, cap_pct: null, used_pct: 80, reset_at: 9000, next_part: null, held_by: null, ends_at: 9000 }
      recovers_at: 9000

  # When no account is left.

  a refusal gives the earliest cap reset:
    decision: route_refusal
    given:
      blocks: [{ cause: capped, reset_at: 120 }, { cause: exhausted, reset_at: 5 }, { cause: capped, reset_at: 60.9 }]
    expect: { reason: all-accounts-capped, resume_at: "1970-01-01T00:01:00Z" }
  a stale account comes before an exhausted one, and has no time:
    decision: route_refusal
    given: { blocks: [{ cause: exhausted, reset_at: 5 }, { cause: stale }] }
    expect: { reason: stale-health, resume_at: null }
  exhausted accounts give the earliest recovery:
    decision: route_refusal
    given: { blocks: [{ cause: exhausted, reset_at: 120 }, { cause: unknown }, { cause: exhausted, reset_at: 60 }] }
    expect: { reason: all-accounts-exhausted, resume_at: "1970-01-01T00:01:00Z" }
  accounts that nothing is known of are not healthy:
    decision: route_refusal
    given: { blocks: [{ cause: unknown }] }
    expect: { reason: no-healthy-account, resume_at: null }
