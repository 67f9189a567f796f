# yaml-language-server: $schema=../../decisions.schema.json
examples:
  a recorded cost beats a price: { decision: cost_source, given: { recorded: true, priced: true }, expect: recorded }
  a price stands in for a recorded cost:
    { decision: cost_source, given: { recorded: false, priced: true }, expect: priced }
  with neither the cost is unknown:
    { decision: cost_source, given: { recorded: false, priced: false }, expect: unknown }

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
  with no budget of its own there is no bound:
    decision: booked
    given: { cost_usd: 0.5, budget_usd: null, unpriced_models: 1 }
    expect: { usd: 0.5, bound: false }

  below the cap is no overrun: { decision: overrun, given: { spent_usd: 19.99, cap_usd: 20 }, expect: none }
  the remainder may be used exactly: { decision: overrun, given: { spent_usd: 20, cap_usd: 20 }, expect: reached }
  a tenth over is still a graceful close: { decision: overrun, given: { spent_usd: 22, cap_usd: 20 }, expect: passed }
  any more ends it: { decision: overrun, given: { spent_usd: 22.000001, cap_usd: 20 }, expect: far }
  the tenth is counted to a millionth:
    { decision: overrun, given: { spent_usd: 0.011011, cap_usd: 0.01001 }, expect: passed }

  four harnesses get a quarter each:
    { decision: share_parts, given: { rivals: 3, shares_used: 0, resumable: true }, expect: 4 }
  a job that used its share gets half:
    { decision: share_parts, given: { rivals: 3, shares_used: 1, resumable: true }, expect: 2 }
  and then the rest: { decision: share_parts, given: { rivals: 3, shares_used: 2, resumable: true }, expect: 1 }
  a job that cannot be resumed gets it all:
    { decision: share_parts, given: { rivals: 3, shares_used: 0, resumable: false }, expect: 1 }
  half is for one rival too: { decision: share_parts, given: { rivals: 1, shares_used: 1, resumable: true }, expect: 2 }
  with no rival there is nothing to share:
    { decision: share_parts, given: { rivals: 0, shares_used: 1, resumable: true }, expect: 1 }

  a share is of what is neither spent nor reserved:
    { decision: allowance_usd, given: { cap_usd: 4, spent_usd: 1, reserved_usd: 1, parts: 4 }, expect: 0.5 }
  a share is at least a cent:
    { decision: allowance_usd, given: { cap_usd: 0.02, spent_usd: 0, reserved_usd: 0, parts: 9 }, expect: 0.01 }
  but never more than is free:
    { decision: allowance_usd, given: { cap_usd: 4, spent_usd: 3, reserved_usd: 2, parts: 1 }, expect: 0 }
  shares are rounded down, so that they fit the cap:
    { decision: allowance_usd, given: { cap_usd: 2, spent_usd: 0, reserved_usd: 0, parts: 3 }, expect: 0.666666 }
