# yaml-language-server: $schema=../decisions.schema.json
description: >-
  Run budgets and quota parking: what may start, what is stopped, what an exit means and when a hold ends.

# This file is the contract: what holds a harness, what releases it, and what a hold does to a live run.
include: [costs.yaml, parking.yaml, firings.yaml, jobs.yaml, operator.yaml, clocks.yaml, examples/contract.yaml]

decisions:
  admission:
    description: The one check before every start. `reason` is the word in the ledger.
    hit: FIRST
    table: |
      row      | holds                            | one_shot | slot  || action   | hold           | reason
      hours    | list contains(?, "hours")        | -        | -     || "refuse" | "hours"        | "outside_hours"
      quota    | list contains(?, "quota")        | -        | -     || "refuse" | "quota"        | "quota_parked"
      account  | list contains(?, "account")      | -        | -     || "refuse" | "account"      | "spend_cap"
      cost     | list contains(?, "cost")         | -        | -     || "refuse" | "cost"         | "budget"
      unpriced | list contains(?, "unmeasurable") | -        | -     || "refuse" | "unmeasurable" | "unmeasurable"
      runs     | list contains(?, "runs")         | -        | -     || "refuse" | "runs"         | "budget"
      reserved | list contains(?, "reserved")     | -        | -     || "queue"  | "reserved"     | "reserved"
      no-slot  | -                                | true     | false || "queue"  | null           | "concurrency"
      admit    | -                                | -        | -     || "admit"  | null           | null

functions:
  runs_spent:
    description: Whether the day's admissions have reached their cap.
    parameters: { runs: Count, max_runs: MaybeCount }
    hit: FIRST
    table: |
      row      | max_runs | runs        || spent
      uncapped | null     | -           || false
      reached  | -        | >= max_runs || true
      left     | -        | -           || false

  cost_standing:
    description: >-
      A period's cost beside its cap. `reserved_usd` is set aside for other runs whose cost has yet to arrive, and
      `expected_usd` is null unless admission is predictive. An untouched budget is never too little, or a harness that
      usually costs more than its cap would never run again.
    parameters: { spent_usd: Usd, reserved_usd: Usd, cap_usd: Usd, expected_usd: MaybeUsd }
    hit: FIRST
    table: |
      row        | spent_usd  | spent_usd + expected_usd | spent_usd + reserved_usd || standing
      reached    | >= cap_usd | -                        | -                        || "spent"
      would-pass | > 0        | > cap_usd                | -                        || "too-little"
      promised   | -          | -                        | >= cap_usd               || "reserved"
      left       | -          | -                        | -                        || "left"

  slot_free:
    description: Whether one more run fits under a concurrency limit.
    parameters: { taken: Count, slots: MaybeCount }
    hit: FIRST
    table: |
      row       | slots | taken   || free
      unlimited | null  | -       || true
      free      | -     | < slots || true
      full      | -     | -       || false

  override_of:
    description: What an operator can lift a hold with.
    parameters: { name: Hold }
    table: |
      row     | name                                       || override
      hours   | "hours"                                    || "lease"
      quota   | "quota"                                    || "try-now"
      budget  | "cost", "unmeasurable", "runs", "reserved" || "over-budget"
      account | "account"                                  || null

  released:
    description: >-
      Whether a hold is released: by its own end, or by an operator. `try_now` is a start or trigger by hand,
      `over_budget` its flag, and `leased` a lease that is still on. Only its own guard releases an account.
    parameters: { name: Hold, until_ms: MaybeInstant, now_ms: Instant, try_now: Flag, over_budget: Flag, leased: Flag }
    hit: FIRST
    table: |
      row         | override_of(name) | until_ms  | try_now | over_budget | leased || released
      guarded     | null              | -         | -       | -           | -      || false
      ended       | -                 | <= now_ms | -       | -           | -      || true
      after-hours | "lease"           | -         | -       | -           | true   || true
      try-now     | "try-now"         | -         | true    | -           | -      || true
      over-budget | "over-budget"     | -         | -       | true        | -      || true
      stands      | -                 | -         | -       | -           | -      || false

  passed_run_cap:
    description: The per-run cap that a run has passed, if any. Reaching one exactly is allowed.
    parameters: { tokens: Count, max_tokens: MaybeCount, cost_usd: Usd, max_cost_usd: MaybeUsd }
    hit: FIRST
    table: |
      row    | tokens       | cost_usd       || cap
      tokens | > max_tokens | -              || "max_tokens"
      cost   | -            | > max_cost_usd || "max_cost_usd"
      within | -            | -              || null

  enforcement:
    description: >-
      What a standing hold does to a live process: `stop` it now, `close` it as `hours_shutdown` says, or `leave` it.
      `overrun` is about a cost cap, and `overridden` is a run that only an override admitted. An account's own guard
      stops its runs.
    parameters: { name: Hold, one_shot: Flag, overrun: Overrun, overridden: Flag }
    table: |
      row             | name               | one_shot | overrun             | overridden || action
      hours-one-shot  | "hours"            | true     | -                   | -          || "leave"
      hours-closed    | "hours"            | false    | -                   | -          || "close"
      parked-one-shot | "quota"            | true     | -                   | -          || "leave"
      calls-fail      | "quota"            | false    | -                   | -          || "stop"
      guarded         | "account"          | -        | -                   | -          || "leave"
      no-price        | "unmeasurable"     | -        | -                   | -          || "stop"
      remainder-used  | "cost", "reserved" | true     | "none", "reached"   | -          || "leave"
      remainder-gone  | "cost", "reserved" | true     | "passed", "far"     | -          || "stop"
      only-expected   | "cost", "reserved" | false    | "none"              | -          || "leave"
      cost-spent      | "cost", "reserved" | false    | "reached", "passed" | -          || "close"
      close-ceiling   | "cost", "reserved" | false    | "far"               | -          || "stop"
      counted         | "runs"             | -        | -                   | false      || "leave"
      extra-run       | "runs"             | true     | -                   | true       || "leave"
      lease-over      | "runs"             | false    | -                   | true       || "close"

invariants:
  only a harness with no hold is admitted: admission.action != "admit" or count(holds) = 0
  a one-shot never starts without a slot: if one_shot and not(slot) then admission.action != "admit" else true
  nothing overrides an account's spend cap:
    for: { until_ms: MaybeInstant, now_ms: Instant, try_now: Flag, over_budget: Flag, leased: Flag }
    claim: not(released("account", until_ms, now_ms, try_now, over_budget, leased))
  running more never lifts a run cap:
    for: { fewer: Count, more: Count, max_runs: Count }
    claim: if fewer <= more and runs_spent(fewer, max_runs) then runs_spent(more, max_runs) else true

export:
  all:
    [
      admission,
      runs_spent,
      cost_standing,
      slot_free,
      override_of,
      released,
      passed_run_cap,
      enforcement,
      exit_disposition,
      park,
      near_cap_pct,
    ]
  # What only the runtime asks.
  ts:
    [
      cost_source,
      unmeasurable,
      booked,
      overrun,
      share_parts,
      allowance_usd,
      refusal_kind,
      quota_error,
      counts_toward_stuck,
      clamp_reset,
      next_backoff,
      parks_spent,
      recheck_at,
      placement,
      arrival,
      queue_full,
      scheduled_firing,
      retry_wait_ms,
      start_kind,
      most_fresh_starts,
      ran_stably,
      crash_count,
      restart,
      may_ask,
      lease_for,
      harness_state,
      clears_later,
      near_cap,
      quiet_until,
      lasts,
      host_lease,
      horizon,
      dated_ahead,
      wrong_clock,
    ]
