# yaml-language-server: $schema=../decisions.schema.json
description: >-
  Per-account, per-window spend caps. A cap is the share of a window that REMAINS:
  a cap of 10 stops the account at 90% used.

# This file is the contract: when an account is capped, and what follows from that. The windows (5h, 7d and 30d) and
# the other constants stand at the top of schema.json. `reading` is the account's entry in health_cache.json, and
# `rules` is what the two rules files say of it.

include:
  - rules.yaml # merges the two rules files
  - pacing.yaml # releases an allowance a part at a time
  - gate.yaml # what the entry points answer and print
  - logins.yaml # selects the login that pays
  - readings.yaml # takes a reading
  - starting.yaml # admits work, and rations probes
  - routing.yaml # picks an account
  - usage.yaml # what people see
  - bindings.yaml # the files and the entry points
  - examples/contract.yaml # each file has its cases in this folder

functions:
  breached:
    description: Whether a window's remaining share has fallen to or below its cap.
    parameters: { used_pct: UsedPct, cap_pct: MaybeCapPct }
    hit: FIRST
    table: |
      row       | cap_pct | used_pct | 100 - used_pct || breached
      uncapped  | null    | -        | -              || false
      no-window | -       | null     | -              || false
      at-cap    | -       | -        | <= cap_pct     || true
      above-cap | -       | -        | -              || false

  window_hold:
    description: What holds a window, if anything. Only a paced one has a next part to wait for.
    parameters: { at_cap: null, next_part: null, now: null }
    hit: FIRST
    table: |
      row           | at_cap | next_part || held_by
      at-cap        | true   | -         || "cap"
      ahead-of-pace | -      | > now     || "pace"
      open          | -      | -         || null

  window_state:
    description: One window of a reading beside the account's limit on it.
    parameters: { limit: null, values: null, now: null }
    context:
      key: limit.window.key
      cap_pct: limit.cap_pct
      used_pct: get value(values, limit.window.used_field)
      reset_at: get value(values, limit.window.reset_field)
      next_part: if limit.paced then next_part_at(limit.window, cap_pct, used_pct, reset_at) else null
      held_by: window_hold(breached(used_pct, cap_pct), next_part, now)
      ends_at: if held_by = "pace" then next_part else reset_at

  has_reset:
    description: Whether a window has reset since it was read.
    parameters: { reset_at: null, checked_at: null, now: null }
    table: |
      row       | reset_at          || has_reset
      since     | (checked_at..now] || true
      otherwise | -                 || false

  freshness_of:
    description: Whether a reading can be relied on. An age equal to the bound is fresh.
    parameters: { entry: null, bound_s: null, now: null }
    columns: { state: entry.state, age_s: now - entry.value.checked_at }
    hit: FIRST
    table: |
      row     | state     | age_s           || freshness
      missing | "missing" | -               || "missing"
      invalid | "invalid" | -               || "invalid"
      undated | -         | null            || "invalid"
      old     | -         | > bound_s       || "old"
      future  | -         | < -clock_skew_s || "future"
      fresh   | -         | -               || "fresh"

decisions:
  freshness: freshness_of(reading, rules.bound_s, now)

  breaches:
    description: The windows that the reading shows to be held.
    expression: (for limit in rules.limits return window_state(limit, reading.value, now))[held_by != null]

  standing_breaches:
    description: The breached windows that have not reset since the reading was taken.
    expression: breaches[not(has_reset(reset_at, reading.value.checked_at, now))]

  cap_status:
    description: The account's status. The first row that applies decides.
    columns:
      has_caps: rules.has_caps
      rules_broken: rules.broken
      breached_now: count(standing_breaches)
      breached_when_read: count(breaches)
    hit: FIRST
    outputs: { status: { type: Status } }
    table: |
      row               | has_caps | rules_broken | freshness    | breached_now | breached_when_read || status
      no-readable-caps  | false    | true         | -            | -            | -                  || "unreadable"
      no-caps           | false    | -            | -            | -            | -                  || "no-caps"
      stale-reading     | -        | -            | not("fresh") | -            | -                  || "stale"
      capped            | -        | -            | -            | > 0          | -                  || "capped"
      reset-since       | -        | -            | -            | -            | > 0                || "stale"
      other-file-broken | -        | true         | -            | -            | -                  || "unreadable"
      clear             | -        | -            | -            | -            | -                  || "clear"

  fail_safe:
    description: >-
      Killing live work and releasing held work both need fresh evidence.
      Refusing new work is cheap and reversible, so it errs toward the cap.
    table: |
      row        | cap_status   || kill  | refuse | release
      capped     | "capped"     || true  | true   | false
      stale      | "stale"      || false | true   | false
      unreadable | "unreadable" || false | false  | false
      no-caps    | "no-caps"    || false | false  | true
      clear      | "clear"      || false | false  | true

  holding: if cap_status = "capped" then standing_breaches else []

  next_reset:
    description: When the first of the account's holds ends, which is the time to look again.
    expression: min(holding.ends_at[item != null])

invariants:
  a stale reading never kills: if freshness != "fresh" then not(fail_safe.kill) else true
  whatever is killed is also refused: if fail_safe.kill then fail_safe.refuse else true
  nothing is both refused and released: not(fail_safe.refuse and fail_safe.release)
  broken rules free no held work: if rules.broken then not(fail_safe.release) else true
  an account without caps is never refused: rules.has_caps or not(fail_safe.refuse)
  using more never lifts a cap:
    for: { less: UsedPct, more: UsedPct, cap: CapPct }
    claim: if less <= more and breached(less, cap) then breached(more, cap) else true

export:
  all: [breached, cap_status, fail_safe]
  # What the runtime asks.
  ts:
    [
      windows,
      logins,
      describe_holds,
      other_logins,
      is_known,
      route_refusal,
      unreported,
      hook_refuses,
      window_key,
      believed,
      window_order,
      merge_window,
      merged_reset,
      over_limit,
      advances_checked_at,
      refresh_due,
    ]
