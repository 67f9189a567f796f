# yaml-language-server: $schema=../decisions.schema.json
description: >-
  Run budgets and quota parking: what may start, what is stopped, what an exit means and when a hold ends.

decisions:
  admission:
    description: The one check before every start. Of the holds that stand, the one of lowest rank decides.
    context:
      standing: for name in holds return hold(name)
      first: standing[item.rank = get or else(min(standing.rank), 0)][1]
    result:
      hit: FIRST
      table: |
        row     | first.action | one_shot | slot  || action   | hold       | reason
        refused | "refuse"     | -        | -     || "refuse" | first.name | first.reason
        queued  | "queue"      | -        | -     || "queue"  | first.name | first.reason
        no-slot | -            | true     | false || "queue"  | null       | "concurrency"
        admit   | -            | -        | -     || "admit"  | null       | null

functions:
  hold:
    description: >-
      Every reason for which a harness is held. `rank` is its place in admission, `action` what becomes of a firing,
      `state` the word that `list` shows, `reason` the word in the ledger, `label` the word in reports and metrics, and
      `override` what an operator can lift it with.
    parameters: { name: Hold }
    table: |
      row          | name           || name | rank | action   | state          | reason          | label          | override
      hours        | "hours"        || name | 1    | "refuse" | "off-hours"    | "outside_hours" | "hours"        | "lease"
      quota        | "quota"        || name | 2    | "refuse" | "parked"       | "quota_parked"  | "quota"        | "try-now"
      account      | "account"      || name | 3    | "refuse" | "capped"       | "spend_cap"     | "account"      | null
      cost         | "cost"         || name | 4    | "refuse" | "over-budget"  | "budget"        | "budget"       | "over-budget"
      unmeasurable | "unmeasurable" || name | 5    | "refuse" | "unmeasurable" | "unmeasurable"  | "unmeasurable" | "over-budget"
      runs         | "runs"         || name | 6    | "refuse" | "over-budget"  | "budget"        | "budget"       | "over-budget"
      reserved     | "reserved"     || name | 7    | "queue"  | "waiting"      | "reserved"      | "budget"       | "over-budget"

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

  overrun:
    description: How far a period's cost has gone. A graceful close ends once the cap is passed by a tenth.
    parameters: { spent_usd: Usd, cap_usd: Usd }
    hit: FIRST
    table: |
      row     | spent_usd                          || overrun
      far     | > cap_usd + floor(cap_usd / 10, 6) || "far"
      passed  | > cap_usd                          || "passed"
      reached | cap_usd                            || "reached"
      within  | -                                  || "none"

  share_parts:
    description: >-
      Into how many shares a shared cap's remainder is cut for a run whose cost arrives only at its end. `rivals` are
      the other harnesses that could start beside it. A job that has used up a share has shown that it needs more, and
      one that cannot be resumed would lose its work at the end of a share.
    parameters: { rivals: Few, shares_used: Few, resumable: Flag }
    hit: FIRST
    table: |
      row       | resumable | shares_used || parts
      all       | false     | -           || 1
      even      | -         | 0           || rivals + 1
      half      | -         | 1           || min(rivals + 1, 2)
      remainder | -         | -           || 1

  allowance_usd:
    description: What one run may spend of a cap. A share is not cut below a cent while more than that is free.
    parameters: { cap_usd: Usd, spent_usd: Usd, reserved_usd: Usd, parts: Parts }
    context:
      free: max(0, cap_usd - spent_usd - reserved_usd)
    result: min(free, max(least_share_usd, floor(free / parts, 6)))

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
    parameters: { cost_capped: Flag, unpriced_models: Count, bounded: Flag, unknown_cost: UnknownCost }
    hit: FIRST
    table: |
      row      | cost_capped | unpriced_models | bounded | unknown_cost || held
      unpriced | true        | > 0             | false   | "hold"       || true
      measured | -           | -               | -       | -            || false

  booked:
    description: What a run that has ended is charged. If part of its cost never arrived, that is all of its own budget.
    parameters: { cost_usd: Usd, budget_usd: MaybeUsd, unpriced_models: Count }
    hit: FIRST
    table: |
      row   | budget_usd | unpriced_models || usd                                       | bound
      bound | not(null)  | > 0             || max(cost_usd, get or else(budget_usd, 0)) | true
      known | -          | -               || cost_usd                                  | false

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
      Whether a hold is released: by its own end, or by an operator. `try_now` is a start or trigger by hand,
      `over_budget` its flag, and `leased` a lease that is still on. Only its own guard releases an account.
    parameters: { name: Hold, until_ms: MaybeInstant, now_ms: Instant, try_now: Flag, over_budget: Flag, leased: Flag }
    hit: FIRST
    table: |
      row         | hold(name).override | until_ms  | try_now | over_budget | leased || released
      guarded     | null                | -         | -       | -           | -      || false
      ended       | -                   | <= now_ms | -       | -           | -      || true
      after-hours | "lease"             | -         | -       | -           | true   || true
      try-now     | "try-now"           | -         | true    | -           | -      || true
      over-budget | "over-budget"       | -         | -       | true        | -      || true
      stands      | -                   | -         | -       | -           | -      || false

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

  host_lease:
    description: >-
      What a host does about its claim to a shared ledger. It stops its runs before other hosts give their slots away.
    parameters: { age_ms: Short, lease_ms: Short }
    hit: FIRST
    table: |
      row    | age_ms * 3      | age_ms * 4  || action
      ending | >= lease_ms * 2 | -           || "fence"
      due    | -               | >= lease_ms || "renew"
      fresh  | -               | -           || "keep"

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
    parameters: { it: Condition, last: MaybeHold }
    hit: FIRST
    table: |
      row         | it.alive | it.stopping | it.enabled | it.gave_up | last      | it.queued | it.backing_off | it.failed || state
      parking     | true     | true        | true       | -          | "quota"   | -         | -              | -         || "parked"
      stopping    | true     | true        | -          | -          | -         | -         | -              | -         || "stopping"
      running     | true     | -           | -          | -          | -         | -         | -              | -         || "running"
      queued      | -        | -           | -          | -          | -         | true      | -              | -         || "waiting"
      disabled    | -        | -           | false      | -          | -         | -         | -              | -         || "stopped"
      gave-up     | -        | -           | -          | true       | -         | -         | -              | -         || "failed"
      held        | -        | -           | -          | -          | not(null) | -         | -              | -         || hold(last).state
      backing-off | -        | -           | -          | -          | -         | -         | true           | -         || "restarting"
      last-failed | -        | -           | -          | -          | -         | -         | -              | true      || "failed"
      idle        | -        | -           | -          | -          | -         | -         | -              | -         || "stopped"

  # Firings.

  placement:
    description: >-
      Where a firing goes next, and why. `admission` is a start. An `owed` firing is an interrupted job or a catch-up
      run, which waits for as long as it must. `skipped` says that the ledger records it as skipped.
    parameters: { it: Firing, action: Action }
    hit: FIRST
    table: |
      row           | it.enabled | it.manual | action   | it.owed | it.catches_up | it.busy | it.skips | it.backing_off | it.faulty || to            | because         | skipped
      disabled      | false      | false     | -        | -       | -             | -       | -        | -              | -         || "nowhere"     | "disabled"      | true
      still-held    | -          | -         | "refuse" | true    | -             | -       | -        | -              | -         || "release"     | "held"          | false
      catch-up      | true       | -         | "refuse" | -       | true          | -       | -        | -              | -         || "release"     | "held"          | true
      refused       | -          | -         | "refuse" | -       | -             | -       | -        | -              | -         || "nowhere"     | "held"          | true
      owed-behind   | -          | -         | -        | true    | -             | true    | -        | -              | -         || "release"     | "overlap"       | false
      overlap-skip  | -          | -         | -        | -       | -             | true    | true     | -              | -         || "nowhere"     | "overlap"       | true
      overlap       | -          | -         | -        | -       | -             | true    | -        | -              | -         || "overlap"     | "overlap"       | false
      backing-off   | -          | -         | -        | -       | -             | -       | -        | true           | -         || "release"     | "backoff"       | false
      owed-faulty   | -          | -         | -        | true    | -             | -       | -        | -              | true      || "release"     | "misconfigured" | false
      misconfigured | -          | -         | -        | -       | -             | -       | -        | -              | true      || "nowhere"     | "misconfigured" | true
      no-slot       | -          | -         | "queue"  | -       | -             | -       | -        | -              | -         || "concurrency" | "queued"        | false
      start         | -          | -         | -        | -       | -             | -       | -        | -              | -         || "admission"   | "admitted"      | false

  arrival:
    description: >-
      What a new firing does about those that wait: it goes `behind` them, takes the last one's place (`supersede`), or
      `join`s the last. An operator's trigger that `lifts` every hold gives work that is owed its chance now (`hurry`).
    parameters: { last: Waiting, interrupted: Flag, on_overlap: Overlap, lifts: Flag }
    hit: FIRST
    table: |
      row       | last          | lifts | interrupted | on_overlap || action
      alone     | null          | -     | -           | -          || "behind"
      try-now   | -             | true  | true        | -          || "hurry"
      try-next  | -             | true  | -           | "each"     || "hurry"
      apiece    | -             | -     | -           | "each"     || "behind"
      replaces  | "interrupted" | -     | -           | "replace"  || "supersede"
      after-it  | "interrupted" | -     | -           | -          || "behind"
      same-debt | "catch-up"    | -     | -           | -          || "supersede"
      coalesced | -             | -     | -           | -          || "join"

  queue_full:
    description: Whether a harness has as many firings, or webhook bodies, waiting as it may.
    parameters: { waiting: Count }
    expression: waiting >= longest_queue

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
      When a quota park ends, for `run` and the daemon alike. `parked_until_ms` is the park already in force, if any: a
      group's members that fail together take one backoff step, not one each. A time that has come is tried once more
      after a moment, and from then on it is no reset.
    parameters:
      { now_ms: Instant, reset_ms: MaybeInstant, parked_until_ms: MaybeInstant, backoff_ms: Span, backed_off: Flag }
    hit: FIRST
    table: |
      row          | reset_ms  | parked_until_ms | backed_off || until_ms                                           | backs_off
      stated-reset | > now_ms  | -               | -          || clamp_reset(get or else(reset_ms, now_ms), now_ms) | false
      parked       | -         | > now_ms        | -          || get or else(parked_until_ms, now_ms)               | false
      just-come    | not(null) | -               | false      || now_ms + min(backoff_ms, moment_ms)                | true
      no-reset     | -         | -               | -          || now_ms + backoff_ms                                | true

  parks_spent:
    description: Whether a task has been parked as often as it may be.
    parameters: { parks: Count, max_parks: MaybeCount }
    expression: runs_spent(parks, max_parks)

  recheck_at:
    description: When a task that an account holds asks again, at the reset or after one poll if that is sooner.
    parameters: { now_ms: Instant, reset_ms: MaybeInstant, poll_ms: Short }
    hit: FIRST
    table: |
      row        | reset_ms - now_ms || at_ms
      reset-soon | (0..poll_ms]      || get or else(reset_ms, now_ms)
      next-poll  | -                 || now_ms + poll_ms

  # Notices.

  near_cap:
    description: Whether enough of an allowance, in dollars or in points of a window, is used to warn the operator.
    parameters: { used: Usd, allowed: Usd }
    expression: used * 100 >= allowed * near_cap_pct

  quiet_until:
    description: Until when a condition that has just been told is not told again. `until_ms` is its own end, if known.
    parameters: { now_ms: Instant, until_ms: MaybeInstant }
    expression: max(get or else(until_ms, now_ms + reminder_ms), now_ms + least_quiet_ms)

  # Exits.

  refusal_kind:
    description: What a wrapper's refusal line means. Only exit 75 makes it one.
    parameters: { code: ExitCode, reason: MaybeText, has_time: Flag }
    hit: FIRST
    table: |
      row      | code | reason                                             | has_time || kind
      cap-gate | 75   | "spend-cap", "stale-health", "all-accounts-capped" | -        || "gate"
      later    | 75   | -                                                  | true     || "quota"
      failure  | -    | -                                                  | -        || null

  exit_disposition:
    description: >-
      What the end of a process means, for `run` and the daemon alike. The job is at its `end`, or waits to `continue`,
      or is tried again after a backoff (`retry`) or without its conversation (`afresh`). Only `exit` reaches a
      resident's restart policy, and `halt` gives a resident up at once. `parks` starts a quota park.
    parameters: { it: Ending }
    hit: FIRST
    table: |
      row           | it.stopped_for                             | it.failure                           | it.resumable | it.resumed | it.own | it.retries              | it.exit_zero || outcome           | next       | parks
      parked        | "quota"                                    | -                                    | -            | -          | -      | -                       | -            || "quota_parked"    | "continue" | true
      run-cap       | "run-cap"                                  | -                                    | -            | -          | -      | -                       | -            || "budget_exceeded" | "end"      | false
      budget-stop   | "cost", "unmeasurable", "runs", "reserved" | -                                    | -            | -          | -      | -                       | -            || "budget_exceeded" | "continue" | false
      spend-cap     | "account"                                  | -                                    | -            | -          | -      | -                       | -            || "spend_capped"    | "continue" | false
      closed        | "hours", "shutdown"                        | -                                    | -            | -          | -      | -                       | -            || "stopped"         | "continue" | false
      stopped       | "operator"                                 | -                                    | -            | -          | -      | -                       | -            || "stopped"         | "end"      | false
      recovered     | "lost"                                     | -                                    | true         | -          | -      | -                       | -            || "interrupted"     | "continue" | false
      lost          | "lost"                                     | -                                    | -            | -          | -      | -                       | -            || "interrupted"     | "end"      | false
      quota-timeout | "timeout"                                  | "quota"                              | -            | -          | -      | -                       | -            || "quota_parked"    | "end"      | true
      timed-out     | "timeout"                                  | -                                    | -            | -          | -      | -                       | -            || "timeout"         | "exit"     | false
      quota-exit    | -                                          | "quota"                              | -            | -          | -      | -                       | -            || "quota_parked"    | "continue" | true
      own-gate      | -                                          | "gate"                               | -            | -          | -      | -                       | -            || "spend_capped"    | "continue" | true
      own-budget    | -                                          | "own-budget"                         | -            | -          | -      | -                       | -            || "budget_exceeded" | "exit"     | false
      cannot-resume | -                                          | "no-conversation", "history-refused" | -            | true       | -      | -                       | -            || "failed"          | "afresh"   | false
      transport     | -                                          | "transport", "timeout"               | true         | -          | true   | < count(retry_waits_ms) | -            || "failed"          | "retry"    | false
      login-expired | -                                          | "auth"                               | -            | -          | true   | -                       | -            || "failed"          | "halt"     | false
      clean         | -                                          | null                                 | -            | -          | -      | -                       | true         || "success"         | "exit"     | false
      crashed       | -                                          | -                                    | -            | -          | -      | -                       | -            || "failed"          | "exit"     | false

  retry_wait_ms:
    description: The wait before a job is tried again after a transport error. `retries` are those that it has had.
    parameters: { retries: Few }
    expression: get or else(retry_waits_ms[retries + 1], max(retry_waits_ms))

  start_kind:
    description: >-
      How a job's next process starts. An agent that is meant to resume and cannot starts `afresh`, but is not paid for
      the same work without end. Any other command, or one that was told to, does a plain `restart`. So does an agent
      whose conversation was never `answered`, as that may not hold its prompt yet.
    parameters: { attempts: Count, resumes: Flag, can_resume: Flag, answered: Flag, fresh_starts: Count }
    hit: FIRST
    table: |
      row        | attempts | resumes | can_resume | answered | fresh_starts        || kind
      first      | 0        | -       | -          | -        | -                   || "start"
      restart    | -        | false   | -          | -        | -                   || "restart"
      unanswered | -        | -       | true       | false    | -                   || "restart"
      resume     | -        | -       | true       | true     | -                   || "resume"
      afresh     | -        | -       | -          | -        | < most_fresh_starts || "afresh"
      enough     | -        | -       | -          | -        | -                   || "give-up"

  crash_count:
    description: The crashes in a row after a resident's own exit, and whether its backoff starts over.
    parameters: { before: Few, stable: Flag, succeeded: Flag }
    table: |
      row         | stable | succeeded | before || crashes    | starts_over
      did-its-job | true   | true      | -      || 0          | true
      late-crash  | true   | false     | -      || 1          | true
      first       | false  | -         | 0      || 1          | true
      another     | false  | -         | > 0    || before + 1 | false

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
  hours come first:
    decision: admission
    given: { holds: [reserved, runs, unmeasurable, cost, account, quota, hours], one_shot: true, slot: false }
    expect: { action: refuse, hold: hours, reason: outside_hours }
  then the park:
    decision: admission
    given: { holds: [reserved, runs, unmeasurable, cost, account, quota], one_shot: true, slot: false }
    expect: { action: refuse, hold: quota, reason: quota_parked }
  then the account:
    decision: admission
    given: { holds: [reserved, runs, unmeasurable, cost, account], one_shot: true, slot: false }
    expect: { action: refuse, hold: account, reason: spend_cap }
  then the cost:
    decision: admission
    given: { holds: [reserved, runs, unmeasurable, cost], one_shot: true, slot: false }
    expect: { action: refuse, hold: cost, reason: budget }
  then a cost that cannot be measured:
    decision: admission
    given: { holds: [reserved, runs, unmeasurable], one_shot: true, slot: false }
    expect: { action: refuse, hold: unmeasurable, reason: unmeasurable }
  then the run count:
    decision: admission
    given: { holds: [reserved, runs], one_shot: true, slot: false }
    expect: { action: refuse, hold: runs, reason: budget }
  what others have reserved is only waited for:
    decision: admission
    given: { holds: [reserved], one_shot: true, slot: false }
    expect: { action: queue, hold: reserved, reason: reserved }
  a firing with no slot waits:
    decision: admission
    given: { holds: [], one_shot: true, slot: false }
    expect: { action: queue, hold: null, reason: concurrency }
  a resident needs no slot:
    decision: admission
    given: { holds: [], one_shot: false, slot: false }
    expect: { action: admit, hold: null, reason: null }
  a cost cap is spent when it is reached:
    decision: cost_standing
    given: { spent_usd: 20, reserved_usd: 0, cap_usd: 20, expected_usd: null }
    expect: spent
  a millionth of a dollar is still budget:
    decision: cost_standing
    given: { spent_usd: 19.999999, reserved_usd: 0, cap_usd: 20, expected_usd: null }
    expect: left
  a run that is expected to fit exactly is admitted:
    decision: cost_standing
    given: { spent_usd: 0.1, reserved_usd: 0, cap_usd: 0.3, expected_usd: 0.2 }
    expect: left
  a run that is expected to pass the cap is refused:
    decision: cost_standing
    given: { spent_usd: 19, reserved_usd: 0, cap_usd: 20, expected_usd: 1.5 }
    expect: too-little
  prediction never refuses a period's first run:
    { decision: cost_standing, given: { spent_usd: 0, reserved_usd: 0, cap_usd: 20, expected_usd: 25 }, expect: left }
  what is reserved is not given out again:
    decision: cost_standing
    given: { spent_usd: 1, reserved_usd: 3, cap_usd: 4, expected_usd: null }
    expect: reserved
  four fifths of a cap is near it: { decision: near_cap, given: { used: 16, allowed: 20 }, expect: true }
  any less is not: { decision: near_cap, given: { used: 15.999999, allowed: 20 }, expect: false }
  a short park is not told again at each try:
    { decision: quiet_until, given: { now_ms: 0, until_ms: 60000 }, expect: 3600000 }
  an expired login is told again next day:
    { decision: quiet_until, given: { now_ms: 0, until_ms: null }, expect: 86400000 }
  below the cap is no overrun: { decision: overrun, given: { spent_usd: 19.99, cap_usd: 20 }, expect: none }
  the remainder may be used exactly: { decision: overrun, given: { spent_usd: 20, cap_usd: 20 }, expect: reached }
  a tenth over is still a graceful close: { decision: overrun, given: { spent_usd: 22, cap_usd: 20 }, expect: passed }
  any more ends it: { decision: overrun, given: { spent_usd: 22.000001, cap_usd: 20 }, expect: far }
  four harnesses get a quarter each:
    { decision: share_parts, given: { rivals: 3, shares_used: 0, resumable: true }, expect: 4 }
  a job that used its share gets half:
    { decision: share_parts, given: { rivals: 3, shares_used: 1, resumable: true }, expect: 2 }
  and then the rest: { decision: share_parts, given: { rivals: 3, shares_used: 2, resumable: true }, expect: 1 }
  a job that cannot be resumed gets it all:
    { decision: share_parts, given: { rivals: 3, shares_used: 0, resumable: false }, expect: 1 }
  a share is of what is neither spent nor reserved:
    { decision: allowance_usd, given: { cap_usd: 4, spent_usd: 1, reserved_usd: 1, parts: 4 }, expect: 0.5 }
  a share is at least a cent:
    { decision: allowance_usd, given: { cap_usd: 0.02, spent_usd: 0, reserved_usd: 0, parts: 9 }, expect: 0.01 }
  but never more than is free:
    { decision: allowance_usd, given: { cap_usd: 4, spent_usd: 3, reserved_usd: 2, parts: 1 }, expect: 0 }
  tokens without a price hold a capped harness:
    decision: unmeasurable
    given: { cost_capped: true, unpriced_models: 1, bounded: false, unknown_cost: hold }
    expect: true
  unknown cost can be allowed:
    decision: unmeasurable
    given: { cost_capped: true, unpriced_models: 1, bounded: false, unknown_cost: allow }
    expect: false
  priced tokens hold nothing:
    decision: unmeasurable
    given: { cost_capped: true, unpriced_models: 0, bounded: false, unknown_cost: hold }
    expect: false
  nor do those of a run with a budget of its own:
    decision: unmeasurable
    given: { cost_capped: true, unpriced_models: 1, bounded: true, unknown_cost: hold }
    expect: false
  a cost that never arrived is booked at its bound:
    { decision: booked, given: { cost_usd: 0.5, budget_usd: 2, unpriced_models: 1 }, expect: { usd: 2, bound: true } }
  one that arrived is booked as it is:
    decision: booked
    given: { cost_usd: 0.5, budget_usd: 2, unpriced_models: 0 }
    expect: { usd: 0.5, bound: false }
  a park is released at its reset:
    decision: released
    given: { name: quota, until_ms: 5000, now_ms: 5000, try_now: false, over_budget: false, leased: false }
    expect: true
  a park stands until its reset whatever the lease:
    decision: released
    given: { name: quota, until_ms: 5000, now_ms: 4999, try_now: false, over_budget: true, leased: true }
    expect: false
  a start by hand lifts a park:
    decision: released
    given: { name: quota, until_ms: 5000, now_ms: 0, try_now: true, over_budget: false, leased: false }
    expect: true
  a start by hand does not lift a budget:
    decision: released
    given: { name: runs, until_ms: 5000, now_ms: 0, try_now: true, over_budget: false, leased: true }
    expect: false
  over-budget lifts a budget:
    decision: released
    given: { name: cost, until_ms: 5000, now_ms: 0, try_now: false, over_budget: true, leased: false }
    expect: true
  a lease lifts the hours:
    decision: released
    given: { name: hours, until_ms: 5000, now_ms: 0, try_now: false, over_budget: false, leased: true }
    expect: true
  nothing else does:
    decision: released
    given: { name: hours, until_ms: 5000, now_ms: 0, try_now: true, over_budget: true, leased: false }
    expect: false
  an agent may fire a one-shot:
    { decision: may_ask, given: { from_agent: true, starts_or_stops: false, overrides: false }, expect: true }
  an agent may not override a hold:
    { decision: may_ask, given: { from_agent: true, starts_or_stops: false, overrides: true }, expect: false }
  an agent may not start a harness:
    { decision: may_ask, given: { from_agent: true, starts_or_stops: true, overrides: false }, expect: false }
  a one-shot's lease lifts only its hours:
    decision: lease_for
    given: { one_shot: true, over_budget: true, for_ms: 5, off_hours: false, leased: false }
    expect: { length_ms: 5, over_budget: false }
  a lease is as long as asked:
    decision: lease_for
    given: { one_shot: false, over_budget: true, for_ms: 5, off_hours: false, leased: false }
    expect: { length_ms: 5, over_budget: true }
  or else an hour:
    decision: lease_for
    given: { one_shot: false, over_budget: true, for_ms: null, off_hours: false, leased: false }
    expect: { length_ms: 3600000, over_budget: true }
  a start after hours earns one:
    decision: lease_for
    given: { one_shot: false, over_budget: false, for_ms: null, off_hours: true, leased: false }
    expect: { length_ms: 3600000, over_budget: false }
  but leaves one that is on:
    decision: lease_for
    given: { one_shot: false, over_budget: false, for_ms: null, off_hours: true, leased: true }
    expect: { length_ms: null, over_budget: false }
  a start within hours needs none:
    decision: lease_for
    given: { one_shot: false, over_budget: false, for_ms: null, off_hours: false, leased: false }
    expect: { length_ms: null, over_budget: false }
  a fresh host lease is kept: { decision: host_lease, given: { age_ms: 14999, lease_ms: 60000 }, expect: keep }
  it is renewed after a quarter: { decision: host_lease, given: { age_ms: 15000, lease_ms: 60000 }, expect: renew }
  and until two thirds: { decision: host_lease, given: { age_ms: 39999, lease_ms: 60000 }, expect: renew }
  when the host stops its runs: { decision: host_lease, given: { age_ms: 40000, lease_ms: 60000 }, expect: fence }
  a parked one-shot does not read as failed:
    { decision: harness_state, given: { it: { failed: true }, last: quota }, expect: parked }
  a resident that gave up stays failed through a park:
    { decision: harness_state, given: { it: { gave_up: true }, last: quota }, expect: failed }
  a resident that is being parked already reads as parked:
    { decision: harness_state, given: { it: { alive: true, stopping: true }, last: quota }, expect: parked }
  a graceful close reads as stopping:
    { decision: harness_state, given: { it: { alive: true, stopping: true }, last: hours }, expect: stopping }
  the day's last run reads as running:
    { decision: harness_state, given: { it: { alive: true }, last: runs }, expect: running }
  a queued firing reads as waiting:
    { decision: harness_state, given: { it: { queued: true, failed: true }, last: null }, expect: waiting }
  a disabled harness reads as stopped whatever holds it:
    { decision: harness_state, given: { it: { enabled: false }, last: hours }, expect: stopped }
  a spent run count reads as over-budget:
    { decision: harness_state, given: { it: {}, last: runs }, expect: over-budget }
  an account's hold reads as capped: { decision: harness_state, given: { it: {}, last: account }, expect: capped }
  a backoff reads as restarting:
    { decision: harness_state, given: { it: { backing_off: true }, last: null }, expect: restarting }
  a one-shot whose last run failed reads as failed:
    { decision: harness_state, given: { it: { failed: true }, last: null }, expect: failed }
  an idle one-shot reads as stopped: { decision: harness_state, given: { it: {}, last: null }, expect: stopped }
  a disabled harness drops a firing:
    decision: placement
    given: { it: { enabled: false }, action: admit }
    expect: { to: nowhere, because: disabled, skipped: true }
  but not an operator's:
    decision: placement
    given: { it: { enabled: false, manual: true }, action: admit }
    expect: { to: admission, because: admitted, skipped: false }
  owed work outwaits any hold:
    decision: placement
    given: { it: { owed: true }, action: refuse }
    expect: { to: release, because: held, skipped: false }
  a held firing earns a catch-up run:
    decision: placement
    given: { it: { catches_up: true }, action: refuse }
    expect: { to: release, because: held, skipped: true }
  unless that is switched off:
    { decision: placement, given: { it: {}, action: refuse }, expect: { to: nowhere, because: held, skipped: true } }
  owed work is not skipped for an overlap:
    decision: placement
    given: { it: { skips: true, owed: true, busy: true }, action: admit }
    expect: { to: release, because: overlap, skipped: false }
  a new firing is:
    decision: placement
    given: { it: { skips: true, busy: true }, action: admit }
    expect: { to: nowhere, because: overlap, skipped: true }
  or waits for the run:
    decision: placement
    given: { it: { busy: true }, action: admit }
    expect: { to: overlap, because: overlap, skipped: false }
  a retry waits out its backoff:
    decision: placement
    given: { it: { backing_off: true }, action: admit }
    expect: { to: release, because: backoff, skipped: false }
  owed work outwaits a missing prompt file:
    decision: placement
    given: { it: { owed: true, faulty: true }, action: admit }
    expect: { to: release, because: misconfigured, skipped: false }
  a new firing does not:
    decision: placement
    given: { it: { faulty: true }, action: admit }
    expect: { to: nowhere, because: misconfigured, skipped: true }
  a firing waits for a slot:
    decision: placement
    given: { it: {}, action: queue }
    expect: { to: concurrency, because: queued, skipped: false }
  a lone firing starts the queue:
    { decision: arrival, given: { last: null, interrupted: false, on_overlap: queue, lifts: true }, expect: behind }
  an interrupted job goes ahead of a newer firing:
    decision: arrival
    given: { last: interrupted, interrupted: true, on_overlap: queue, lifts: false }
    expect: behind
  a trigger that lifts its hold continues it:
    decision: arrival
    given: { last: interrupted, interrupted: true, on_overlap: queue, lifts: true }
    expect: hurry
  replace ends it:
    decision: arrival
    given: { last: interrupted, interrupted: true, on_overlap: replace, lifts: false }
    expect: supersede
  each gives a run apiece:
    { decision: arrival, given: { last: firing, interrupted: false, on_overlap: each, lifts: false }, expect: behind }
  and a trigger that lifts their hold starts the first:
    { decision: arrival, given: { last: catch-up, interrupted: false, on_overlap: each, lifts: true }, expect: hurry }
  a firing settles a catch-up run:
    decision: arrival
    given: { last: catch-up, interrupted: false, on_overlap: queue, lifts: true }
    expect: supersede
  others coalesce:
    { decision: arrival, given: { last: firing, interrupted: false, on_overlap: queue, lifts: false }, expect: join }
  the thousandth firing may wait: { decision: queue_full, given: { waiting: 999 }, expect: false }
  no more may: { decision: queue_full, given: { waiting: 1000 }, expect: true }
  a one-shot may use the remainder:
    { decision: enforcement, given: { name: cost, one_shot: true, overrun: reached, overridden: false }, expect: leave }
  one that passes it is stopped:
    { decision: enforcement, given: { name: cost, one_shot: true, overrun: passed, overridden: false }, expect: stop }
  a resident that spends its day is closed:
    decision: enforcement
    given: { name: cost, one_shot: false, overrun: reached, overridden: false }
    expect: close
  and stopped at the ceiling:
    { decision: enforcement, given: { name: cost, one_shot: false, overrun: far, overridden: false }, expect: stop }
  a parked resident is stopped at once:
    { decision: enforcement, given: { name: quota, one_shot: false, overrun: none, overridden: false }, expect: stop }
  a one-shot outlasts its group's park:
    { decision: enforcement, given: { name: quota, one_shot: true, overrun: none, overridden: false }, expect: leave }
  the day's last start runs on:
    { decision: enforcement, given: { name: runs, one_shot: false, overrun: none, overridden: false }, expect: leave }
  a lease ends by itself:
    { decision: enforcement, given: { name: runs, one_shot: false, overrun: none, overridden: true }, expect: close }
  a resident is closed when its hours end:
    { decision: enforcement, given: { name: hours, one_shot: false, overrun: none, overridden: false }, expect: close }
  a one-shot finishes after its hours end:
    { decision: enforcement, given: { name: hours, one_shot: true, overrun: none, overridden: false }, expect: leave }
  an account's own guard stops its runs:
    decision: enforcement
    given: { name: account, one_shot: false, overrun: none, overridden: false }
    expect: leave
  tokens that nothing can price stop a run:
    decision: enforcement
    given: { name: unmeasurable, one_shot: true, overrun: none, overridden: false }
    expect: stop
  a park ends exactly at the stated reset:
    decision: park
    given: { now_ms: 1000, reset_ms: 5000, parked_until_ms: null, backoff_ms: 900000, backed_off: false }
    expect: { until_ms: 5000, backs_off: false }
  a hostile reset is clamped to 8 days:
    decision: park
    given: { now_ms: 1000, reset_ms: 9999999999000, parked_until_ms: null, backoff_ms: 900000, backed_off: false }
    expect: { until_ms: 691201000, backs_off: false }
  a reset that has come is tried after a second:
    decision: park
    given: { now_ms: 1000, reset_ms: 1000, parked_until_ms: 1000, backoff_ms: 900000, backed_off: false }
    expect: { until_ms: 2000, backs_off: true }
  and then it is no reset:
    decision: park
    given: { now_ms: 1000, reset_ms: 1000, parked_until_ms: 1000, backoff_ms: 900000, backed_off: true }
    expect: { until_ms: 901000, backs_off: true }
  no reset takes a backoff step:
    decision: park
    given: { now_ms: 1000, reset_ms: null, parked_until_ms: null, backoff_ms: 900000, backed_off: false }
    expect: { until_ms: 901000, backs_off: true }
  a second member's refusal does not lengthen a park:
    decision: park
    given: { now_ms: 1000, reset_ms: null, parked_until_ms: 7000, backoff_ms: 900000, backed_off: false }
    expect: { until_ms: 7000, backs_off: false }
  the ninth park of eight is refused: { decision: parks_spent, given: { parks: 8, max_parks: 8 }, expect: true }
  a cap park lasts one poll however far the reset:
    { decision: recheck_at, given: { now_ms: 1000, reset_ms: 400000000, poll_ms: 60000 }, expect: 61000 }
  or until a nearer reset:
    { decision: recheck_at, given: { now_ms: 1000, reset_ms: 5000, poll_ms: 60000 }, expect: 5000 }
  a reset in the past does not spin:
    { decision: recheck_at, given: { now_ms: 1000, reset_ms: 1000, poll_ms: 60000 }, expect: 61000 }
  a quota exit is a park, and the job goes on after it:
    decision: exit_disposition
    given: { it: { failure: quota } }
    expect: { outcome: quota_parked, next: continue, parks: true }
  so is a stop for a quota:
    decision: exit_disposition
    given: { it: { stopped_for: quota } }
    expect: { outcome: quota_parked, next: continue, parks: true }
  a per-run cap ends a job for good:
    decision: exit_disposition
    given: { it: { stopped_for: run-cap } }
    expect: { outcome: budget_exceeded, next: end, parks: false }
  a period's cap does not:
    decision: exit_disposition
    given: { it: { stopped_for: cost } }
    expect: { outcome: budget_exceeded, next: continue, parks: false }
  exit 0 after a spend cap is no success:
    decision: exit_disposition
    given: { it: { stopped_for: account, exit_zero: true } }
    expect: { outcome: spend_capped, next: continue, parks: false }
  a shutdown only interrupts:
    decision: exit_disposition
    given: { it: { stopped_for: shutdown } }
    expect: { outcome: stopped, next: continue, parks: false }
  stop ends a job for good:
    decision: exit_disposition
    given: { it: { stopped_for: operator } }
    expect: { outcome: stopped, next: end, parks: false }
  a lost conversation is picked up:
    decision: exit_disposition
    given: { it: { stopped_for: lost, resumable: true } }
    expect: { outcome: interrupted, next: continue, parks: false }
  a lost plain command never runs twice:
    decision: exit_disposition
    given: { it: { stopped_for: lost } }
    expect: { outcome: interrupted, next: end, parks: false }
  a timeout is a failure however the process exits:
    decision: exit_disposition
    given: { it: { stopped_for: timeout, exit_zero: true } }
    expect: { outcome: timeout, next: exit, parks: false }
  and final even on an empty quota:
    decision: exit_disposition
    given: { it: { stopped_for: timeout, failure: quota } }
    expect: { outcome: quota_parked, next: end, parks: true }
  a wrapper's own gate is waited for:
    decision: exit_disposition
    given: { it: { failure: gate } }
    expect: { outcome: spend_capped, next: continue, parks: true }
  an agent's own budget is not passed again:
    decision: exit_disposition
    given: { it: { failure: own-budget } }
    expect: { outcome: budget_exceeded, next: exit, parks: false }
  a refused history is dropped:
    decision: exit_disposition
    given: { it: { failure: history-refused, resumed: true } }
    expect: { outcome: failed, next: afresh, parks: false }
  a user's own wrong id is a failure:
    decision: exit_disposition
    given: { it: { failure: no-conversation } }
    expect: { outcome: failed, next: exit, parks: false }
  a third transport error is retried:
    decision: exit_disposition
    given: { it: { failure: transport, resumable: true, own: true, retries: 2 } }
    expect: { outcome: failed, next: retry, parks: false }
  a fourth is not:
    decision: exit_disposition
    given: { it: { failure: transport, resumable: true, own: true, retries: 3 } }
    expect: { outcome: failed, next: exit, parks: false }
  nor is that of a plain command:
    decision: exit_disposition
    given: { it: { failure: transport, own: true } }
    expect: { outcome: failed, next: exit, parks: false }
  nor a tool's:
    decision: exit_disposition
    given: { it: { failure: transport, resumable: true } }
    expect: { outcome: failed, next: exit, parks: false }
  an expired login is not retried:
    decision: exit_disposition
    given: { it: { failure: auth, own: true } }
    expect: { outcome: failed, next: halt, parks: false }
  exit 0 is a success:
    decision: exit_disposition
    given: { it: { exit_zero: true } }
    expect: { outcome: success, next: exit, parks: false }
  but not after a hook's refusal:
    decision: exit_disposition
    given: { it: { failure: hook-refused, exit_zero: true } }
    expect: { outcome: failed, next: exit, parks: false }
  any other failure is a crash:
    { decision: exit_disposition, given: { it: {} }, expect: { outcome: failed, next: exit, parks: false } }
  the router's refusal is a cap's even with no known reset:
    { decision: refusal_kind, given: { code: 75, reason: all-accounts-capped, has_time: false }, expect: gate }
  any other exit 75 with a time is a quota's:
    { decision: refusal_kind, given: { code: 75, reason: null, has_time: true }, expect: quota }
  one with no time is a failure: { decision: refusal_kind, given: { code: 75, has_time: false }, expect: null }
  so is any other exit code:
    { decision: refusal_kind, given: { code: 1, reason: spend-cap, has_time: true }, expect: null }
  the first retry is quick: { decision: retry_wait_ms, given: { retries: 0 }, expect: 2000 }
  the third is not: { decision: retry_wait_ms, given: { retries: 2 }, expect: 18000 }
  a first start is just that:
    {
      decision: start_kind,
      given: { attempts: 0, resumes: true, can_resume: false, answered: true, fresh_starts: 0 },
      expect: start,
    }
  an agent resumes:
    {
      decision: start_kind,
      given: { attempts: 9, resumes: true, can_resume: true, answered: true, fresh_starts: 3 },
      expect: resume,
    }
  any other command restarts:
    decision: start_kind
    given: { attempts: 9, resumes: false, can_resume: false, answered: true, fresh_starts: 3 }
    expect: restart
  an agent that cannot resume starts afresh:
    {
      decision: start_kind,
      given: { attempts: 3, resumes: true, can_resume: false, answered: true, fresh_starts: 2 },
      expect: afresh,
    }
  three times at most:
    {
      decision: start_kind,
      given: { attempts: 4, resumes: true, can_resume: false, answered: true, fresh_starts: 3 },
      expect: give-up,
    }
  a good run clears the crashes:
    decision: crash_count
    given: { before: 4, stable: true, succeeded: true }
    expect: { crashes: 0, starts_over: true }
  a crash after a long life is the first:
    decision: crash_count
    given: { before: 4, stable: true, succeeded: false }
    expect: { crashes: 1, starts_over: true }
  a first quick exit starts the backoff:
    decision: crash_count
    given: { before: 0, stable: false, succeeded: true }
    expect: { crashes: 1, starts_over: true }
  another adds to the row:
    decision: crash_count
    given: { before: 4, stable: false, succeeded: false }
    expect: { crashes: 5, starts_over: false }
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
  the fourth of four slots is free: { decision: slot_free, given: { taken: 3, slots: 4 }, expect: true }
  there is no fifth of four slots: { decision: slot_free, given: { taken: 4, slots: 4 }, expect: false }
  no limit always has a slot: { decision: slot_free, given: { taken: 400, slots: null }, expect: true }
  a recorded cost beats a price: { decision: cost_source, given: { recorded: true, priced: true }, expect: recorded }
  a price stands in for a recorded cost:
    { decision: cost_source, given: { recorded: false, priced: true }, expect: priced }
  with neither the cost is unknown:
    { decision: cost_source, given: { recorded: false, priced: false }, expect: unknown }
  a lease is over at its instant: { decision: lasts, given: { until_ms: 5000, now_ms: 5000 }, expect: false }
  a lease is on before its instant: { decision: lasts, given: { until_ms: 5000, now_ms: 4999 }, expect: true }
  the later hold clears last: { decision: clears_later, given: { until_ms: 2, other_ms: 1 }, expect: true }
  of two that end together the first is named:
    { decision: clears_later, given: { until_ms: 1, other_ms: 1 }, expect: false }
  a hold with no end clears last: { decision: clears_later, given: { until_ms: null, other_ms: 1 }, expect: true }
  nothing outlasts it: { decision: clears_later, given: { until_ms: null, other_ms: null }, expect: false }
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
  a retry notice does not even count:
    decision: quota_error
    given: { retry_notice: true, reset_in_ms: null, errors: 3 }
    expect: ignore
  always restarts a clean exit too:
    decision: restart
    given: { policy: always, succeeded: true, crashes: 1, max_crashes: 10 }
    expect: restart
  never gives up at the first crash:
    decision: restart
    given: { policy: never, succeeded: false, crashes: 1, max_crashes: 10 }
    expect: give-up

invariants:
  a one-shot never starts without a slot: if one_shot and not(slot) then admission.action != "admit" else true
  no two holds share a rank:
    for: { one: Hold, other: Hold }
    claim: one = other or hold(one).rank != hold(other).rank
  nothing overrides an account's spend cap:
    for: { until_ms: MaybeInstant, now_ms: Instant, try_now: Flag, over_budget: Flag, leased: Flag }
    claim: not(released("account", until_ms, now_ms, try_now, over_budget, leased))
  a quota exit never reaches the restart policy:
    for: { it: Ending }
    claim: it.failure != "quota" or exit_disposition(it).next != "exit"
  a process that was stopped or refused is never a success:
    for: { it: Ending }
    claim: exit_disposition(it).outcome != "success" or (it.stopped_for = null and it.failure = null)
  a plain command that failed is never run again for it:
    for: { it: Ending }
    claim: it.resumable or exit_disposition(it).next != "retry"
  owed work is dropped only with its harness:
    for: { it: Firing, action: Action }
    claim: if it.owed and it.enabled then placement(it, action).to != "nowhere" else true
  only what admission admits is started:
    for: { it: Firing, action: Action }
    claim: placement(it, action).to != "admission" or action = "admit"
  no run is given more than is free:
    for: { cap_usd: Usd, spent_usd: Usd, reserved_usd: Usd, parts: Parts }
    claim: allowance_usd(cap_usd, spent_usd, reserved_usd, parts) <= max(0, cap_usd - spent_usd - reserved_usd)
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
