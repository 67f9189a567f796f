# yaml-language-server: $schema=../../decisions.schema.json
examples:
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
  a length alone lifts no budget:
    decision: lease_for
    given: { one_shot: false, over_budget: false, for_ms: 5, off_hours: true, leased: false }
    expect: { length_ms: 5, over_budget: false }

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
  closed hours read as off-hours: { decision: harness_state, given: { it: {}, last: hours }, expect: off-hours }
  a missing price reads as unmeasurable:
    { decision: harness_state, given: { it: {}, last: unmeasurable }, expect: unmeasurable }
  a reservation reads as waiting: { decision: harness_state, given: { it: {}, last: reserved }, expect: waiting }

  the later hold clears last: { decision: clears_later, given: { until_ms: 2, other_ms: 1 }, expect: true }
  of two that end together the first is named:
    { decision: clears_later, given: { until_ms: 1, other_ms: 1 }, expect: false }
  a hold with no end clears last: { decision: clears_later, given: { until_ms: null, other_ms: 1 }, expect: true }
  nothing outlasts it: { decision: clears_later, given: { until_ms: null, other_ms: null }, expect: false }

  four fifths of a cap is near it: { decision: near_cap, given: { used: 16, allowed: 20 }, expect: true }
  any less is not: { decision: near_cap, given: { used: 15.999999, allowed: 20 }, expect: false }

  a short park is not told again at each try:
    { decision: quiet_until, given: { now_ms: 0, until_ms: 60000 }, expect: 3600000 }
  an expired login is told again next day:
    { decision: quiet_until, given: { now_ms: 0, until_ms: null }, expect: 86400000 }
