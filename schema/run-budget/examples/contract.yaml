# yaml-language-server: $schema=../../decisions.schema.json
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

  the 40th run of 40 is admitted: { decision: runs_spent, given: { runs: 39, max_runs: 40 }, expect: false }
  the 41st run of 40 is refused: { decision: runs_spent, given: { runs: 40, max_runs: 40 }, expect: true }
  no run cap is never spent: { decision: runs_spent, given: { runs: 40, max_runs: null }, expect: false }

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
  once anything is spent it does:
    decision: cost_standing
    given: { spent_usd: 0.000001, reserved_usd: 0, cap_usd: 20, expected_usd: 25 }
    expect: too-little

  the fourth of four slots is free: { decision: slot_free, given: { taken: 3, slots: 4 }, expect: true }
  there is no fifth of four slots: { decision: slot_free, given: { taken: 4, slots: 4 }, expect: false }
  no limit always has a slot: { decision: slot_free, given: { taken: 400, slots: null }, expect: true }

  hours take a lease: { decision: override_of, given: { name: hours }, expect: lease }
  a park takes a start by hand: { decision: override_of, given: { name: quota }, expect: try-now }
  a missing price takes over-budget: { decision: override_of, given: { name: unmeasurable }, expect: over-budget }
  a spend cap takes none: { decision: override_of, given: { name: account }, expect: null }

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

  a run may reach its caps exactly:
    decision: passed_run_cap
    given: { tokens: 400000, max_tokens: 400000, cost_usd: 2, max_cost_usd: 2 }
    expect: null
  one token more stops it:
    decision: passed_run_cap
    given: { tokens: 400001, max_tokens: 400000, cost_usd: 0, max_cost_usd: null }
    expect: max_tokens
  a millionth of a dollar more stops it:
    decision: passed_run_cap
    given: { tokens: 1, max_tokens: null, cost_usd: 2.000001, max_cost_usd: 2 }
    expect: max_cost_usd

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
  a cost that is only expected closes no resident:
    { decision: enforcement, given: { name: cost, one_shot: false, overrun: none, overridden: false }, expect: leave }
  the one run that over-budget admits is left to finish:
    { decision: enforcement, given: { name: runs, one_shot: true, overrun: none, overridden: true }, expect: leave }
