# yaml-language-server: $schema=../decisions.schema.json
# What an operator may ask for, and is shown and told.
include: [examples/operator.yaml]

functions:
  may_ask:
    description: Whether a request is allowed. A supervised run may fire a one-shot, and nothing more.
    parameters: { from_agent: Flag, starts_or_stops: Flag, overrides: Flag }
    expression: not(from_agent and (starts_or_stops or overrides))

  lease_for:
    description: >-
      The lease that a start earns, so that an override ends by itself. `for_ms` is null unless the operator gave a
      length. Starting a resident again does not cut short a lease that is on.
    parameters: { one_shot: Flag, over_budget: Flag, for_ms: MaybeSpan, off_hours: Flag, leased: Flag }
    hit: FIRST
    table: |
      row         | one_shot | for_ms    | over_budget | off_hours | leased || length_ms        | over_budget
      one-shot    | true     | -         | -           | -         | -      || for_ms           | false
      stated      | -        | not(null) | -           | -         | -      || for_ms           | over_budget
      over-budget | -        | -         | true        | -         | -      || default_lease_ms | true
      after-hours | -        | -         | -           | true      | false  || default_lease_ms | false
      none        | -        | -         | -           | -         | -      || null             | false

  harness_state:
    description: The word that every surface shows. `last` is the hold that clears last.
    parameters: { it: Condition, last: MaybeHold }
    expression: if it.alive then live_state(it, last) else idle_state(it, last)

  live_state:
    description: The state of a harness that has a process.
    parameters: { it: Condition, last: MaybeHold }
    hit: FIRST
    table: |
      row      | it.stopping | it.enabled | last    || state
      parking  | true        | true       | "quota" || "parked"
      stopping | true        | -          | -       || "stopping"
      running  | -           | -          | -       || "running"

  idle_state:
    description: The state of a harness that has none.
    parameters: { it: Condition, last: MaybeHold }
    hit: FIRST
    table: |
      row         | it.queued | it.enabled | it.gave_up | last      | it.backing_off | it.failed || state
      queued      | true      | -          | -          | -         | -              | -         || "waiting"
      disabled    | -         | false      | -          | -         | -              | -         || "stopped"
      gave-up     | -         | -          | true       | -         | -              | -         || "failed"
      held        | -         | -          | -          | not(null) | -              | -         || held_state(last)
      backing-off | -         | -          | -          | -         | true           | -         || "restarting"
      last-failed | -         | -          | -          | -         | -              | true      || "failed"
      idle        | -         | -          | -          | -         | -              | -         || "stopped"

  held_state:
    description: The state of a harness that is held.
    parameters: { name: Hold }
    table: |
      row          | name           || state
      hours        | "hours"        || "off-hours"
      quota        | "quota"        || "parked"
      account      | "account"      || "capped"
      budget       | "cost", "runs" || "over-budget"
      unmeasurable | "unmeasurable" || "unmeasurable"
      reserved     | "reserved"     || "waiting"

  clears_later:
    description: Whether one hold outlasts another. A hold with no known end outlasts every timed one.
    parameters: { until_ms: MaybeInstant, other_ms: MaybeInstant }
    hit: FIRST
    table: |
      row           | other_ms | until_ms   || later
      other-endless | null     | -          || false
      endless       | -        | null       || true
      later         | -        | > other_ms || true
      not-later     | -        | -          || false

  near_cap:
    description: Whether enough of an allowance, in dollars or in points of a window, is used to warn the operator.
    parameters: { used: Usd, allowed: Usd }
    expression: used * 100 >= allowed * near_cap_pct

  quiet_until:
    description: Until when a condition that has just been told is not told again. `until_ms` is its own end, if known.
    parameters: { now_ms: Instant, until_ms: MaybeInstant }
    expression: max(get or else(until_ms, now_ms + reminder_ms), now_ms + least_quiet_ms)
