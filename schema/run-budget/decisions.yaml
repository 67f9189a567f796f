# yaml-language-server: $schema=../decisions.schema.json
description: >-
  Run budgets and quota parking: what may start, what is stopped, what an exit means and when a hold ends.

decisions:
  admission:
    description: The one check before every start. Each flag is a hold that stands; the first row that applies decides.
    hit: FIRST
    table: |
      row          | hours | quota | account | cost | no_cost | runs | one_shot | slot  || action   | check          | reason
      hours        | true  | -     | -       | -    | -       | -    | -        | -     || "refuse" | "hours"        | "outside_hours"
      quota-park   | -     | true  | -       | -    | -       | -    | -        | -     || "refuse" | "quota"        | "quota_parked"
      spend-cap    | -     | -     | true    | -    | -       | -    | -        | -     || "refuse" | "account"      | "spend_cap"
      cost         | -     | -     | -       | true | -       | -    | -        | -     || "refuse" | "cost"         | "budget"
      unknown-cost | -     | -     | -       | -    | true    | -    | -        | -     || "refuse" | "unmeasurable" | "unmeasurable"
      run-count    | -     | -     | -       | -    | -       | true | -        | -     || "refuse" | "runs"         | "budget"
      concurrency  | -     | -     | -       | -    | -       | -    | true     | false || "queue"  | null           | "concurrency"
      admit        | -     | -     | -       | -    | -       | -    | -        | -     || "admit"  | null           | null

functions:
  # Counters beside their caps.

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
      A period's cost beside its cap. `expected_usd` is null unless admission is predictive.
      An untouched budget always admits, or a harness that usually costs more than its cap would never run again.
    parameters: { spent_usd: Usd, cap_usd: MaybeUsd, expected_usd: MaybeUsd }
    hit: FIRST
    table: |
      row        | cap_usd | spent_usd  | spent_usd + expected_usd || standing
      uncapped   | null    | -          | -                        || "left"
      reached    | -       | >= cap_usd | -                        || "spent"
      untouched  | -       | 0          | -                        || "left"
      would-pass | -       | -          | > cap_usd                || "too-little"
      left       | -       | -          | -                        || "left"

  slot_free:
    description: Whether one more run fits under a concurrency limit.
    parameters: { taken: Count, slots: MaybeCount }
    hit: FIRST
    table: |
      row       | slots | taken   || free
      unlimited | null  | -       || true
      free      | -     | < slots || true
      full      | -     | -       || false

  unmeasurable:
    description: Whether tokens without a cost hold a harness, so that a dollar cap never silently does nothing.
    parameters: { cost_capped: Flag, unpriced_models: Count, unknown_cost: UnknownCost }
    hit: FIRST
    table: |
      row      | cost_capped | unpriced_models | unknown_cost || held
      unpriced | true        | > 0             | "hold"       || true
      measured | -           | -               | -            || false

  cost_source:
    description: Where a run's cost comes from.
    parameters: { recorded: Flag, priced: Flag }
    hit: FIRST
    table: |
      row      | recorded | priced || source
      recorded | true     | -      || "recorded"
      priced   | -        | true   || "priced"
      unknown  | -        | -      || "unknown"

  # Holds.

  lasts:
    description: Whether a park, lease or backoff is still on. It ends at its instant, not after it.
    parameters: { until_ms: MaybeInstant, now_ms: Instant }
    expression: until_ms != null and now_ms < until_ms

  released:
    description: >-
      Whether a hold is released: by its own end, or by an operator. `retry` is a start or trigger by hand,
      `over_budget` its flag, and `leased` a lease that is still on. Nothing overrides an account's spend cap.
    parameters: { check: Check, until_ms: MaybeInstant, now_ms: Instant, retry: Flag, over_budget: Flag, leased: Flag }
    hit: FIRST
    table: |
      row         | check                          | until_ms  | retry | over_budget | leased || released
      account     | "account"                      | -         | -     | -           | -      || false
      ended       | -                              | <= now_ms | -     | -           | -      || true
      after-hours | "hours"                        | -         | -     | -           | true   || true
      try-now     | "quota"                        | -         | true  | -           | -      || true
      over-budget | "cost", "unmeasurable", "runs" | -         | -     | true        | -      || true
      stands      | -                              | -         | -     | -           | -      || false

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

  harness_state:
    description: The word that every surface shows. `last` is the hold that clears last.
    parameters:
      {
        alive: Flag,
        stopping: Flag,
        enabled: Flag,
        gave_up: Flag,
        last: MaybeCheck,
        queued: Flag,
        backing_off: Flag,
        failed: Flag,
      }
    hit: FIRST
    table: |
      row          | alive | stopping | enabled | gave_up | last           | queued | backing_off | failed || state
      parking      | true  | true     | true    | -       | "quota"        | -      | -           | -      || "parked"
      stopping     | true  | true     | -       | -       | -              | -      | -           | -      || "stopping"
      running      | true  | -        | -       | -       | -              | -      | -           | -      || "running"
      queued       | -     | -        | -       | -       | -              | true   | -           | -      || "waiting"
      disabled     | -     | -        | false   | -       | -              | -      | -           | -      || "stopped"
      gave-up      | -     | -        | -       | true    | -              | -      | -           | -      || "failed"
      off-hours    | -     | -        | -       | -       | "hours"        | -      | -           | -      || "off-hours"
      parked       | -     | -        | -       | -       | "quota"        | -      | -           | -      || "parked"
      capped       | -     | -        | -       | -       | "account"      | -      | -           | -      || "capped"
      over-budget  | -     | -        | -       | -       | "cost", "runs" | -      | -           | -      || "over-budget"
      unmeasurable | -     | -        | -       | -       | "unmeasurable" | -      | -           | -      || "unmeasurable"
      backing-off  | -     | -        | -       | -       | -              | -      | true        | -      || "restarting"
      last-failed  | -     | -        | -       | -       | -              | -      | -           | true   || "failed"
      idle         | -     | -        | -       | -       | -              | -      | -           | -      || "stopped"

  scheduled_firing:
    description: What becomes of a schedule's firing that is noticed late, after downtime or sleep.
    parameters: { late_ms: Span, catch_up: Flag }
    hit: FIRST
    table: |
      row      | late_ms        | catch_up || firing
      punctual | <= punctual_ms | -        || "schedule"
      catch-up | -              | true     || "catch_up"
      missed   | -              | -        || "missed"

  # Clocks that were wrong.

  horizon:
    description: The latest date that a record can have, if the clock was right when it was written.
    parameters: { now_ms: Instant }
    expression: now_ms + furthest_ahead_ms

  dated_ahead:
    description: Whether something was written under a clock that has since been set far back.
    parameters: { at_ms: Instant, now_ms: Instant }
    expression: at_ms > horizon(now_ms)

  wrong_clock:
    description: >-
      What becomes of records that are dated ahead. They count until the budget day on which they were noticed has
      ended, so that setting the clock back refunds nothing. Then they `move` to that day, so that the hold ends.
    parameters: { ahead: Flag, noticed_ms: MaybeInstant, day_start_ms: Instant }
    hit: FIRST
    table: |
      row       | ahead | noticed_ms     || action
      all-well  | false | null           || "leave"
      caught-up | false | -              || "forget"
      noticed   | -     | null           || "note"
      day-over  | -     | < day_start_ms || "move"
      same-day  | -     | -              || "leave"

  # A run in flight.

  passed_run_cap:
    description: The per-run cap that a run has passed, if any. Reaching one exactly is allowed.
    parameters: { tokens: Count, max_tokens: MaybeCount, cost_usd: Usd, max_cost_usd: MaybeUsd }
    hit: FIRST
    table: |
      row    | tokens       | cost_usd       || cap
      tokens | > max_tokens | -              || "max_tokens"
      cost   | -            | > max_cost_usd || "max_cost_usd"
      within | -            | -              || null

  passed_period_cap:
    description: Whether a period's cost has gone beyond its cap. A one-shot may use the remainder exactly.
    parameters: { spent_usd: Usd, cap_usd: Usd }
    expression: spent_usd > cap_usd

  enforcement:
    description: >-
      What a standing hold does to a live process: `stop` it now, `close` it as `hours_shutdown` says, or `leave` it.
      `reached` and `passed` are about a cost cap; `overridden` is a run that only an override admitted.
    parameters: { check: Check, one_shot: Flag, reached: Flag, passed: Flag, overridden: Flag }
    hit: FIRST
    table: |
      row             | check                          | one_shot | reached | passed | overridden || action  | cause
      remainder-gone  | "cost"                         | true     | -       | true   | -          || "stop"  | "budget"
      one-shot-ends   | -                              | true     | -       | -      | -          || "leave" | null
      hours-closed    | "hours"                        | -        | -       | -      | -          || "close" | "hours"
      calls-fail      | "quota"                        | -        | -       | -      | -          || "stop"  | "quota"
      cost-spent      | "cost"                         | -        | true    | -      | -          || "close" | "budget"
      lease-over      | "cost", "unmeasurable", "runs" | -        | -       | -      | true       || "close" | "budget"
      already-counted | -                              | -        | -       | -      | -          || "leave" | null

  # Quota.

  counts_toward_stuck:
    description: Whether an earlier quota error still counts.
    parameters: { age_ms: Span }
    expression: age_ms <= stuck_window_ms

  quota_error:
    description: >-
      What a quota error from a live process does. `errors` are those in the window since the last success,
      this one included; `reset_in_ms` is null when it states no reset.
    parameters: { retry_notice: Flag, reset_in_ms: MaybeSpan, errors: Count }
    hit: FIRST
    table: |
      row          | retry_notice | reset_in_ms      | errors          || action
      retry-notice | true         | -                | -               || "ignore"
      far-reset    | -            | >= short_wait_ms | -               || "park"
      stuck        | -            | -                | >= stuck_errors || "park"
      may-pass     | -            | -                | -               || "count"

  next_backoff:
    description: The first wait, or double the previous one, up to a limit. For parks and restarts alike.
    parameters: { previous_ms: MaybeSpan, first_ms: Span, max_ms: Span }
    type: Span
    hit: FIRST
    table: |
      row     | previous_ms || wait_ms
      first   | null        || min(first_ms, max_ms)
      doubled | -           || min(max(previous_ms * 2, first_ms), max_ms)

  clamp_reset:
    description: A stated reset, cut so that a mangled or hostile message cannot park a harness for ever.
    parameters: { reset_ms: Instant, now_ms: Instant }
    expression: min(reset_ms, now_ms + longest_park_ms)

  park:
    description: >-
      When a park ends. `parked_until_ms` is the park already in force, if any:
      a group's members that fail together take one backoff step, not one each.
    parameters: { now_ms: Instant, reset_ms: MaybeInstant, parked_until_ms: MaybeInstant, backoff_ms: Span }
    hit: FIRST
    table: |
      row          | reset_ms | parked_until_ms || until_ms                                           | backs_off
      stated-reset | > now_ms | -               || clamp_reset(get or else(reset_ms, now_ms), now_ms) | false
      parked       | -        | > now_ms        || get or else(parked_until_ms, now_ms)               | false
      no-reset     | -        | -               || now_ms + backoff_ms                                | true

  # Exits.

  exit_disposition:
    description: >-
      What an exit means. `quota` is a quota error as the last model outcome, or at the end of a failing
      process's output. Only `exit` reaches the restart policy.
    parameters: { stopped_for: StopCause, quota: Flag, exit_zero: Flag }
    hit: FIRST
    table: |
      row           | stopped_for         | quota | exit_zero || outcome           | next
      parked        | "quota"             | -     | -         || "quota_parked"    | "rest"
      budget-stop   | "budget"            | -     | -         || "budget_exceeded" | "rest"
      spend-cap     | "account"           | -     | -         || "spend_capped"    | "resume"
      stopped       | "hours", "operator" | -     | -         || "stopped"         | "rest"
      lost          | "lost"              | -     | -         || "interrupted"     | "rest"
      quota-exit    | -                   | true  | -         || "quota_parked"    | "park"
      timed-out     | "timeout"           | -     | -         || "timeout"         | "exit"
      clean         | -                   | -     | true      || "success"         | "exit"
      crashed       | -                   | -     | -         || "failed"          | "exit"

  ran_stably:
    description: Whether a process lived long enough to end a row of crashes.
    parameters: { ran_ms: Span, stable_ms: Span, succeeded: Flag }
    hit: FIRST
    table: |
      row         | succeeded | ran_ms             || stable
      long-lived  | -         | >= stable_ms       || true
      did-its-job | true      | >= stable_clean_ms || true
      short-lived | -         | -                  || false

  restart:
    description: What follows a resident's own exit. `crashes` is the number in a row, this one included.
    parameters: { policy: Restart, succeeded: Flag, crashes: Count, max_crashes: Count }
    hit: FIRST
    table: |
      row        | policy                | succeeded | crashes        || action
      finished   | "on-failure", "never" | true      | -              || "finish"
      no-restart | "never"               | -         | -              || "give-up"
      crash-loop | -                     | -         | >= max_crashes || "give-up"
      back-off   | -                     | -         | -              || "restart"

examples:
  a day ahead is not yet a wrong clock: { decision: dated_ahead, given: { at_ms: 86400005, now_ms: 5 }, expect: false }
  more than a day ahead is: { decision: dated_ahead, given: { at_ms: 86400006, now_ms: 5 }, expect: true }
  a right clock changes nothing:
    { decision: wrong_clock, given: { ahead: false, noticed_ms: null, day_start_ms: 5 }, expect: leave }
  a clock that is set forward again moves nothing:
    { decision: wrong_clock, given: { ahead: false, noticed_ms: 1, day_start_ms: 5 }, expect: forget }
  records ahead are first only noted:
    { decision: wrong_clock, given: { ahead: true, noticed_ms: null, day_start_ms: 5 }, expect: note }
  they count for the rest of that day:
    { decision: wrong_clock, given: { ahead: true, noticed_ms: 5, day_start_ms: 5 }, expect: leave }
  and not on the next: { decision: wrong_clock, given: { ahead: true, noticed_ms: 4, day_start_ms: 5 }, expect: move }
  the 40th run of 40 is admitted: { decision: runs_spent, given: { runs: 39, max_runs: 40 }, expect: false }
  the 41st run of 40 is refused: { decision: runs_spent, given: { runs: 40, max_runs: 40 }, expect: true }
  no run cap is never spent: { decision: runs_spent, given: { runs: 40, max_runs: null }, expect: false }
  a cost cap is spent when it is reached:
    { decision: cost_standing, given: { spent_usd: 20, cap_usd: 20, expected_usd: null }, expect: spent }
  a millionth of a dollar is still budget:
    { decision: cost_standing, given: { spent_usd: 19.999999, cap_usd: 20, expected_usd: null }, expect: left }
  no cost cap is never spent:
    { decision: cost_standing, given: { spent_usd: 20, cap_usd: null, expected_usd: 5 }, expect: left }
  a run that is expected to fit exactly is admitted:
    { decision: cost_standing, given: { spent_usd: 0.1, cap_usd: 0.3, expected_usd: 0.2 }, expect: left }
  a run that is expected to pass the cap is refused:
    { decision: cost_standing, given: { spent_usd: 19, cap_usd: 20, expected_usd: 1.5 }, expect: too-little }
  prediction never refuses a period's first run:
    { decision: cost_standing, given: { spent_usd: 0, cap_usd: 20, expected_usd: 25 }, expect: left }
  the fourth of four slots is free: { decision: slot_free, given: { taken: 3, slots: 4 }, expect: true }
  there is no fifth of four slots: { decision: slot_free, given: { taken: 4, slots: 4 }, expect: false }
  no limit always has a slot: { decision: slot_free, given: { taken: 400, slots: null }, expect: true }
  tokens without a price hold a capped harness:
    { decision: unmeasurable, given: { cost_capped: true, unpriced_models: 1, unknown_cost: hold }, expect: true }
  unknown cost can be allowed:
    { decision: unmeasurable, given: { cost_capped: true, unpriced_models: 1, unknown_cost: allow }, expect: false }
  priced tokens hold nothing:
    { decision: unmeasurable, given: { cost_capped: true, unpriced_models: 0, unknown_cost: hold }, expect: false }
  a recorded cost beats a price: { decision: cost_source, given: { recorded: true, priced: true }, expect: recorded }
  a price stands in for a recorded cost:
    { decision: cost_source, given: { recorded: false, priced: true }, expect: priced }
  with neither the cost is unknown:
    { decision: cost_source, given: { recorded: false, priced: false }, expect: unknown }
  a lease is over at its instant: { decision: lasts, given: { until_ms: 5000, now_ms: 5000 }, expect: false }
  a lease is on before its instant: { decision: lasts, given: { until_ms: 5000, now_ms: 4999 }, expect: true }
  a park is released at its reset:
    decision: released
    given: { check: quota, until_ms: 5000, now_ms: 5000, retry: false, over_budget: false, leased: false }
    expect: true
  a park stands until its reset whatever the lease:
    decision: released
    given: { check: quota, until_ms: 5000, now_ms: 4999, retry: false, over_budget: true, leased: true }
    expect: false
  a start by hand lifts a park:
    decision: released
    given: { check: quota, until_ms: 5000, now_ms: 0, retry: true, over_budget: false, leased: false }
    expect: true
  a start by hand does not lift a budget:
    decision: released
    given: { check: runs, until_ms: 5000, now_ms: 0, retry: true, over_budget: false, leased: true }
    expect: false
  over-budget lifts a budget:
    decision: released
    given: { check: cost, until_ms: 5000, now_ms: 0, retry: true, over_budget: true, leased: false }
    expect: true
  a lease lifts the hours:
    decision: released
    given: { check: hours, until_ms: 5000, now_ms: 0, retry: false, over_budget: false, leased: true }
    expect: true
  hours come first:
    decision: admission
    given:
      { hours: true, quota: true, account: true, cost: true, no_cost: true, runs: true, one_shot: true, slot: false }
    expect: { action: refuse, check: hours, reason: outside_hours }
  then the park:
    decision: admission
    given:
      { hours: false, quota: true, account: true, cost: true, no_cost: true, runs: true, one_shot: true, slot: false }
    expect: { action: refuse, check: quota, reason: quota_parked }
  then the account:
    decision: admission
    given:
      { hours: false, quota: false, account: true, cost: true, no_cost: true, runs: true, one_shot: true, slot: false }
    expect: { action: refuse, check: account, reason: spend_cap }
  then the cost:
    decision: admission
    given:
      { hours: false, quota: false, account: false, cost: true, no_cost: true, runs: true, one_shot: true, slot: false }
    expect: { action: refuse, check: cost, reason: budget }
  then a cost that cannot be measured:
    decision: admission
    given:
      {
        hours: false,
        quota: false,
        account: false,
        cost: false,
        no_cost: true,
        runs: true,
        one_shot: true,
        slot: false,
      }
    expect: { action: refuse, check: unmeasurable, reason: unmeasurable }
  then the run count:
    decision: admission
    given:
      {
        hours: false,
        quota: false,
        account: false,
        cost: false,
        no_cost: false,
        runs: true,
        one_shot: true,
        slot: false,
      }
    expect: { action: refuse, check: runs, reason: budget }
  a firing with no slot waits:
    decision: admission
    given:
      {
        hours: false,
        quota: false,
        account: false,
        cost: false,
        no_cost: false,
        runs: false,
        one_shot: true,
        slot: false,
      }
    expect: { action: queue, check: null, reason: concurrency }
  a resident needs no slot:
    decision: admission
    given:
      {
        hours: false,
        quota: false,
        account: false,
        cost: false,
        no_cost: false,
        runs: false,
        one_shot: false,
        slot: false,
      }
    expect: { action: admit, check: null, reason: null }
  the later hold clears last: { decision: clears_later, given: { until_ms: 2, other_ms: 1 }, expect: true }
  of two that end together the first is named:
    { decision: clears_later, given: { until_ms: 1, other_ms: 1 }, expect: false }
  a hold with no end clears last: { decision: clears_later, given: { until_ms: null, other_ms: 1 }, expect: true }
  nothing outlasts it: { decision: clears_later, given: { until_ms: null, other_ms: null }, expect: false }
  a parked one-shot does not read as failed:
    decision: harness_state
    given:
      {
        alive: false,
        stopping: false,
        enabled: true,
        gave_up: false,
        last: quota,
        queued: false,
        backing_off: false,
        failed: true,
      }
    expect: parked
  a resident that gave up stays failed through a park:
    decision: harness_state
    given:
      {
        alive: false,
        stopping: false,
        enabled: true,
        gave_up: true,
        last: quota,
        queued: false,
        backing_off: false,
        failed: true,
      }
    expect: failed
  a spent run count reads as over-budget:
    decision: harness_state
    given:
      {
        alive: false,
        stopping: false,
        enabled: true,
        gave_up: false,
        last: runs,
        queued: false,
        backing_off: false,
        failed: false,
      }
    expect: over-budget
  a minute late is on time: { decision: scheduled_firing, given: { late_ms: 60000, catch_up: false }, expect: schedule }
  a missed firing is caught up:
    { decision: scheduled_firing, given: { late_ms: 60001, catch_up: true }, expect: catch_up }
  or else recorded as missed: { decision: scheduled_firing, given: { late_ms: 60001, catch_up: false }, expect: missed }
  a run may reach its caps exactly:
    {
      decision: passed_run_cap,
      given: { tokens: 400000, max_tokens: 400000, cost_usd: 2, max_cost_usd: 2 },
      expect: null,
    }
  one token more stops it:
    decision: passed_run_cap
    given: { tokens: 400001, max_tokens: 400000, cost_usd: 0, max_cost_usd: null }
    expect: max_tokens
  a millionth of a dollar more stops it:
    decision: passed_run_cap
    given: { tokens: 1, max_tokens: null, cost_usd: 2.000001, max_cost_usd: 2 }
    expect: max_cost_usd
  the remainder may be used exactly:
    { decision: passed_period_cap, given: { spent_usd: 20, cap_usd: 20 }, expect: false }
  a one-shot that passes the remainder is stopped:
    decision: enforcement
    given: { check: cost, one_shot: true, reached: true, passed: true, overridden: false }
    expect: { action: stop, cause: budget }
  a resident that spends its day is closed:
    decision: enforcement
    given: { check: cost, one_shot: false, reached: true, passed: false, overridden: false }
    expect: { action: close, cause: budget }
  a parked resident is stopped at once:
    decision: enforcement
    given: { check: quota, one_shot: false, reached: false, passed: false, overridden: false }
    expect: { action: stop, cause: quota }
  the day's last start runs on:
    decision: enforcement
    given: { check: runs, one_shot: false, reached: false, passed: false, overridden: false }
    expect: { action: leave, cause: null }
  a lease ends by itself:
    decision: enforcement
    given: { check: runs, one_shot: false, reached: false, passed: false, overridden: true }
    expect: { action: close, cause: budget }
  an error ten minutes old counts: { decision: counts_toward_stuck, given: { age_ms: 600000 }, expect: true }
  an older error does not: { decision: counts_toward_stuck, given: { age_ms: 600001 }, expect: false }
  two quota errors may pass:
    { decision: quota_error, given: { retry_notice: false, reset_in_ms: null, errors: 2 }, expect: count }
  three quota errors are stuck:
    { decision: quota_error, given: { retry_notice: false, reset_in_ms: null, errors: 3 }, expect: park }
  a reset under five minutes away only counts:
    { decision: quota_error, given: { retry_notice: false, reset_in_ms: 299999, errors: 1 }, expect: count }
  a reset five minutes away parks:
    { decision: quota_error, given: { retry_notice: false, reset_in_ms: 300000, errors: 1 }, expect: park }
  the first park is 15 minutes:
    { decision: next_backoff, given: { previous_ms: null, first_ms: 900000, max_ms: 21600000 }, expect: 900000 }
  the second is 30:
    { decision: next_backoff, given: { previous_ms: 900000, first_ms: 900000, max_ms: 21600000 }, expect: 1800000 }
  doubling stops at the limit:
    { decision: next_backoff, given: { previous_ms: 14400000, first_ms: 900000, max_ms: 21600000 }, expect: 21600000 }
  a park ends exactly at the stated reset:
    decision: park
    given: { now_ms: 1000, reset_ms: 5000, parked_until_ms: null, backoff_ms: 900000 }
    expect: { until_ms: 5000, backs_off: false }
  a hostile reset is clamped to 8 days:
    decision: park
    given: { now_ms: 1000, reset_ms: 9999999999000, parked_until_ms: null, backoff_ms: 900000 }
    expect: { until_ms: 691201000, backs_off: false }
  a reset that has come is no reset:
    decision: park
    given: { now_ms: 1000, reset_ms: 1000, parked_until_ms: 1000, backoff_ms: 900000 }
    expect: { until_ms: 901000, backs_off: true }
  a second member's refusal does not lengthen a park:
    decision: park
    given: { now_ms: 1000, reset_ms: null, parked_until_ms: 7000, backoff_ms: 900000 }
    expect: { until_ms: 7000, backs_off: false }
  a quota exit is a park:
    decision: exit_disposition
    given: { stopped_for: null, quota: true, exit_zero: false }
    expect: { outcome: quota_parked, next: park }
  a budget stop is no failure:
    decision: exit_disposition
    given: { stopped_for: budget, quota: false, exit_zero: false }
    expect: { outcome: budget_exceeded, next: rest }
  a timeout is a failure however the process exits:
    decision: exit_disposition
    given: { stopped_for: timeout, quota: false, exit_zero: true }
    expect: { outcome: timeout, next: exit }
  any other failure is a crash:
    decision: exit_disposition
    given: { stopped_for: null, quota: false, exit_zero: false }
    expect: { outcome: failed, next: exit }
  ten minutes of life end a row of crashes:
    { decision: ran_stably, given: { stable_ms: 600000, ran_ms: 600000, succeeded: false }, expect: true }
  so do ten seconds and a clean exit:
    { decision: ran_stably, given: { stable_ms: 600000, ran_ms: 10000, succeeded: true }, expect: true }
  exiting 0 at once is still a loop:
    { decision: ran_stably, given: { stable_ms: 600000, ran_ms: 9999, succeeded: true }, expect: false }
  the ninth crash restarts:
    { decision: restart, given: { policy: always, succeeded: false, crashes: 9, max_crashes: 10 }, expect: restart }
  the tenth crash gives up:
    { decision: restart, given: { policy: always, succeeded: false, crashes: 10, max_crashes: 10 }, expect: give-up }
  on-failure lets a clean exit finish:
    { decision: restart, given: { policy: on-failure, succeeded: true, crashes: 1, max_crashes: 10 }, expect: finish }
  a resident that is being parked already reads as parked:
    decision: harness_state
    given:
      {
        alive: true,
        stopping: true,
        enabled: true,
        gave_up: false,
        last: quota,
        queued: false,
        backing_off: false,
        failed: false,
      }
    expect: parked
  a graceful close reads as stopping:
    decision: harness_state
    given:
      {
        alive: true,
        stopping: true,
        enabled: true,
        gave_up: false,
        last: hours,
        queued: false,
        backing_off: false,
        failed: false,
      }
    expect: stopping
  the day's last run reads as running:
    decision: harness_state
    given:
      {
        alive: true,
        stopping: false,
        enabled: true,
        gave_up: false,
        last: runs,
        queued: false,
        backing_off: false,
        failed: false,
      }
    expect: running
  a queued firing reads as waiting:
    decision: harness_state
    given:
      {
        alive: false,
        stopping: false,
        enabled: true,
        gave_up: false,
        last: null,
        queued: true,
        backing_off: false,
        failed: true,
      }
    expect: waiting
  a disabled harness reads as stopped whatever holds it:
    decision: harness_state
    given:
      {
        alive: false,
        stopping: false,
        enabled: false,
        gave_up: false,
        last: quota,
        queued: false,
        backing_off: false,
        failed: false,
      }
    expect: stopped
  out of hours reads as off-hours:
    decision: harness_state
    given:
      {
        alive: false,
        stopping: false,
        enabled: true,
        gave_up: false,
        last: hours,
        queued: false,
        backing_off: false,
        failed: false,
      }
    expect: off-hours
  an account's hold reads as capped:
    decision: harness_state
    given:
      {
        alive: false,
        stopping: false,
        enabled: true,
        gave_up: false,
        last: account,
        queued: false,
        backing_off: false,
        failed: false,
      }
    expect: capped
  a missing price reads as unmeasurable:
    decision: harness_state
    given:
      {
        alive: false,
        stopping: false,
        enabled: true,
        gave_up: false,
        last: unmeasurable,
        queued: false,
        backing_off: false,
        failed: false,
      }
    expect: unmeasurable
  a backoff reads as restarting:
    decision: harness_state
    given:
      {
        alive: false,
        stopping: false,
        enabled: true,
        gave_up: false,
        last: null,
        queued: false,
        backing_off: true,
        failed: false,
      }
    expect: restarting
  a one-shot whose last run failed reads as failed:
    decision: harness_state
    given:
      {
        alive: false,
        stopping: false,
        enabled: true,
        gave_up: false,
        last: null,
        queued: false,
        backing_off: false,
        failed: true,
      }
    expect: failed
  an idle one-shot reads as stopped:
    decision: harness_state
    given:
      {
        alive: false,
        stopping: false,
        enabled: true,
        gave_up: false,
        last: null,
        queued: false,
        backing_off: false,
        failed: false,
      }
    expect: stopped
  a resident is closed when its hours end:
    decision: enforcement
    given: { check: hours, one_shot: false, reached: false, passed: false, overridden: false }
    expect: { action: close, cause: hours }
  a one-shot finishes after its hours end:
    decision: enforcement
    given: { check: hours, one_shot: true, reached: false, passed: false, overridden: false }
    expect: { action: leave, cause: null }
  an account's own guard stops its runs:
    decision: enforcement
    given: { check: account, one_shot: false, reached: false, passed: false, overridden: true }
    expect: { action: leave, cause: null }
  a retry notice does not even count:
    decision: quota_error
    given: { retry_notice: true, reset_in_ms: null, errors: 3 }
    expect: ignore
  a stop for a park is no crash:
    decision: exit_disposition
    given: { stopped_for: quota, quota: false, exit_zero: false }
    expect: { outcome: quota_parked, next: rest }
  a run that a spend cap stopped resumes:
    decision: exit_disposition
    given: { stopped_for: account, quota: false, exit_zero: false }
    expect: { outcome: spend_capped, next: resume }
  closing time is no crash:
    decision: exit_disposition
    given: { stopped_for: hours, quota: false, exit_zero: false }
    expect: { outcome: stopped, next: rest }
  nor is a lost ledger:
    decision: exit_disposition
    given: { stopped_for: lost, quota: false, exit_zero: false }
    expect: { outcome: interrupted, next: rest }
  exit 0 is a success:
    decision: exit_disposition
    given: { stopped_for: null, quota: false, exit_zero: true }
    expect: { outcome: success, next: exit }
  always restarts a clean exit too:
    decision: restart
    given: { policy: always, succeeded: true, crashes: 1, max_crashes: 10 }
    expect: restart
  never gives up at the first crash:
    decision: restart
    given: { policy: never, succeeded: false, crashes: 1, max_crashes: 10 }
    expect: give-up

invariants:
  only a cost hold is judged by its cost:
    for: { check: Check, reached: Flag, passed: Flag, overridden: Flag }
    claim: >-
      check = "cost" or enforcement(check, one_shot, reached, passed, overridden).action =
      enforcement(check, one_shot, false, false, overridden).action
  nothing starts while any hold stands: (admission.action = "refuse") = (hours or quota or account or cost or no_cost or runs)
  a one-shot never starts without a slot: if one_shot and not(slot) then admission.action != "admit" else true
  nothing overrides an account's spend cap:
    for: { until_ms: MaybeInstant, now_ms: Instant, retry: Flag, over_budget: Flag, leased: Flag }
    claim: not(released("account", until_ms, now_ms, retry, over_budget, leased))
  a quota exit never reaches the restart policy:
    for: { stopped_for: StopCause, exit_zero: Flag }
    claim: exit_disposition(stopped_for, true, exit_zero).next != "exit"
  a budget stop never reaches the restart policy:
    for: { exit_zero: Flag }
    claim: exit_disposition("budget", quota, exit_zero).next != "exit"
  a retry notice never parks:
    for: { reset_in_ms: MaybeSpan, errors: Count }
    claim: quota_error(true, reset_in_ms, errors) != "park"
  no stated reset parks for more than 8 days:
    for: { reset_ms: Instant, now_ms: Instant }
    claim: clamp_reset(reset_ms, now_ms) <= now_ms + 691200000
  a backoff never passes its limit:
    for: { previous_ms: MaybeSpan, first_ms: Span, max_ms: Span }
    claim: next_backoff(previous_ms, first_ms, max_ms) <= max_ms
  running more never lifts a run cap:
    for: { fewer: Count, more: Count, max_runs: Count }
    claim: if fewer <= more and runs_spent(fewer, max_runs) then runs_spent(more, max_runs) else true
