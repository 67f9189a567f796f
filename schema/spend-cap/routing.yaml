# yaml-language-server: $schema=../decisions.schema.json
# Routing. The exhaustion threshold is the share USED, and applies with or without a cap.

include: [examples/routing.yaml]

functions:
  first_reset:
    description: The earliest of some accounts' known resets.
    parameters: { accounts: null }
    expression: iso(min(accounts.reset_at[item != null]))

  route_refusal:
    description: Why no account can be used, and the earliest time at which that is known to change.
    parameters: { blocks: Blocks }
    context:
      reason:
        hit: FIRST
        table: |
          row       | blocks.cause                  || reason
          capped    | list contains(?, "capped")    || "all-accounts-capped"
          stale     | list contains(?, "stale")     || "stale-health"
          exhausted | list contains(?, "exhausted") || "all-accounts-exhausted"
          unknown   | -                             || "no-healthy-account"
      resume_at: |
        if reason = "all-accounts-capped" then first_reset(blocks[cause = "capped"])
        else if reason = "all-accounts-exhausted" then first_reset(blocks)
        else null

decisions:
  quota:
    description: The windows that a fresh reading shows to be at the provider's threshold, and when the last one resets.
    context:
      threshold_pct: get or else(provider_rules.value.quota_exhausted_threshold_pct, 100)
      exhausted: |
        health_states[
          health_freshness = "fresh" and used_pct >= threshold_pct
            and not(has_reset(reset_at, health.value.checked_at, now))
        ]
      recovers_at: max(exhausted.reset_at[item != null])

  routing:
    description: What keeps the router from an account, if anything. A cap never reads as a provider's fault.
    columns:
      exhausted: count(quota.exhausted) > 0
      unmeasured: not(rules.has_caps) and health_freshness != "fresh"
      admits: provider_rules.value.missing_health_is_available
      cap_ends_at: min(at_cap.ends_at[item > now])
      recovers_at: if_ahead(quota.recovers_at, now)
    hit: FIRST
    table: |
      row        | admission             | exhausted | unmeasured | admits || cause       | reset_at
      capped     | "spend-cap"           | -         | -          | -      || "capped"    | cap_ends_at
      stale      | not("start", "probe") | -         | -          | -      || "stale"     | null
      exhausted  | -                     | true      | -          | -      || "exhausted" | recovers_at
      unmeasured | -                     | -         | true       | false  || "unknown"   | null
      available  | -                     | -         | -          | -      || null        | null
