# yaml-language-server: $schema=../../decisions.schema.json
examples:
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
  owed work goes with a disabled harness:
    decision: placement
    given: { it: { enabled: false, owed: true }, action: admit }
    expect: { to: nowhere, because: disabled, skipped: true }
  only a hold earns a catch-up run:
    decision: placement
    given: { it: { catches_up: true, busy: true, skips: true }, action: admit }
    expect: { to: nowhere, because: overlap, skipped: true }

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
  replace ends only an interrupted job:
    { decision: arrival, given: { last: firing, interrupted: false, on_overlap: replace, lifts: false }, expect: join }

  the thousandth firing may wait: { decision: queue_full, given: { waiting: 999 }, expect: false }
  no more may: { decision: queue_full, given: { waiting: 1000 }, expect: true }

  a minute late is on time: { decision: scheduled_firing, given: { late_ms: 60000, catch_up: false }, expect: schedule }
  a missed firing is caught up:
    { decision: scheduled_firing, given: { late_ms: 60001, catch_up: true }, expect: catch_up }
  or else recorded as missed: { decision: scheduled_firing, given: { late_ms: 60001, catch_up: false }, expect: missed }
