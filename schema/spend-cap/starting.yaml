# yaml-language-server: $schema=../decisions.schema.json
# Starting work. A stale reading refuses, and a refused agent yields no reading, so where only the agent can yield one,
# a job is now and then let through as a probe.

include: [examples/starting.yaml]

functions:
  if_ahead:
    description: A time, or null once it has come.
    parameters: { time_s: null, now: null }
    expression: if time_s != null and time_s > now then time_s else null

  advice:
    description: >-
      What people are told of the status: its warning, that the account is only idle, or nothing. An account that is at
      its cap needs no newer reading, and one that has only probes cannot be refreshed.
    parameters: { status: Status, state: Freshness, is_held: Flag, has_probes: Flag }
    hit: FIRST
    table: |
      row          | status  | state                     | is_held | has_probes || advice
      still-capped | "stale" | "old", "fresh"            | true    | -          || null
      idle         | "stale" | "missing", "old", "fresh" | -       | true       || "idle"
      as-it-is     | -       | -                         | -       | -          || "warning"

  unreported:
    description: What becomes of a job whose first response brought no share. A stale reading stops only a probe.
    parameters: { status: Status, capping: Flag, is_probe: Flag, refreshes: Flag }
    hit: FIRST
    table: |
      row       | capping | refreshes | is_probe | status  || action
      uncapped  | false   | -         | -        | -       || null
      refreshed | -       | true      | -        | -       || null
      probe     | -       | -         | true     | "stale" || "stop"
      other-job | -       | -         | -        | -       || "tell"

  hook_refuses:
    description: Whether a hook refuses a prompt on an account that is at its cap. Only a person may spend the reserve.
    parameters: { supervised: Flag, over_cap: Flag, other_login: Flag }
    table: |
      row        | supervised | over_cap | other_login || refuses
      reserve    | false      | true     | -           || false
      person     | false      | false    | -           || true
      not-billed | true       | -        | true        || false
      job        | true       | -        | false       || true

decisions:
  breaches_ahead:
    description: The breached windows whose hold ends ahead. Use only grows until then, so an old reading shows them.
    expression: breaches[ends_at > now]

  at_cap:
    description: The windows that hold the account by its last reading, fresh or not.
    expression: if cap_status = "capped" then standing_breaches else breaches_ahead

  backoff:
    description: The wait that silent probes have earned, which a later reading forgives, and the wait after one more.
    context:
      earned_s: if reading.value.checked_at > start.probed_at then null else start.backoff_s
      next_s: max(rules.bound_s, min(2 * max(1, get or else(earned_s, rules.bound_s)), longest_backoff_s))

  next_probe_at: believed(start.probed_at, now) + get or else(backoff.earned_s, rules.bound_s)

  stale_admission:
    description: What becomes of work on an account that only lacks a fresh reading.
    hit: FIRST
    table: |
      row         | start.probes | start.kind | next_probe_at | backoff.earned_s || admission
      no-probes   | false        | -          | -             | -                || "stale-health"
      session     | -            | "session"  | -             | -                || "start"
      probe       | -            | -          | null, <= now  | -                || "probe"
      backing-off | -            | -          | -             | not(null)        || "unmeasurable"
      rationed    | -            | -          | -             | -                || "stale-health"

  admission:
    description: Whether work may start, may start as the probe, or is held, and why.
    columns:
      allowed: if start.kind = "held" then fail_safe.release else not(fail_safe.refuse)
    hit: FIRST
    table: |
      row          | allowed | start.kind | cap_status | rules.broken | count(breaches_ahead) || admission
      let-through  | true    | -          | -          | -            | -                     || "start"
      over-cap     | -       | "over-cap" | -          | -            | -                     || "start"
      capped       | -       | -          | "capped"   | -            | -                     || "spend-cap"
      broken-rules | -       | "held"     | -          | true         | -                     || "unreadable-rules"
      still-capped | -       | -          | -          | -            | > 0                   || "spend-cap"
      stale        | -       | -          | -          | -            | -                     || stale_admission

  start_answer:
    description: The admission, the windows that hold the work, until when, and what is said of a degraded status.
    context:
      admit: admission
      held: if admit = "spend-cap" then at_cap else []
      until: from epoch(if admit = "spend-cap" then max(held.ends_at) else if_ahead(next_probe_at, now))
      awaits_probe: start.probes and admit = "stale-health"
      tell: |
        if cap_status = "stale" and start.probes and admit in ("start", "probe") then null
        else advice(cap_status, freshness, count(at_cap) > 0, start.probes)

  prompt_hold:
    description: What makes a hook refuse a person's prompt, and until when. A reading that is merely stale does not.
    expression: |
      if count(breaches_ahead) = 0 then null else {held: breaches_ahead, ends_at: max(breaches_ahead.ends_at)}

invariants:
  a capped account starts nothing: if fail_safe.kill and start.kind != "over-cap" then admission = "spend-cap" else true
  held work starts only on a release or as the probe: |
    if start.kind = "held" and admission = "start" then fail_safe.release else true
