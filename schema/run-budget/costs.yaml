# yaml-language-server: $schema=../decisions.schema.json
# What a run costs, and how a cost cap is shared out.
include: [examples/costs.yaml]

functions:
  cost_source:
    description: Where a run's cost comes from.
    parameters: { recorded: Flag, priced: Flag }
    hit: FIRST
    table: |
      row      | recorded | priced || source
      recorded | true     | -      || "recorded"
      priced   | -        | true   || "priced"
      unknown  | -        | -      || "unknown"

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
      row   | budget_usd | unpriced_models || usd                       | bound
      bound | not(null)  | > 0             || max(cost_usd, budget_usd) | true
      known | -          | -               || cost_usd                  | false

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

invariants:
  no run is given more than is free:
    for: { cap_usd: Usd, spent_usd: Usd, reserved_usd: Usd, parts: Parts }
    claim: allowance_usd(cap_usd, spent_usd, reserved_usd, parts) <= max(0, cap_usd - spent_usd - reserved_usd)
