# yaml-language-server: $schema=../decisions.schema.json
# What the public entry points answer, and the words that the shell gate prints.

include: [examples/gate.yaml]

functions:
  iso:
    description: Epoch seconds as strict ISO 8601 in UTC, cut down to the second.
    parameters: { epoch: null }
    expression: string(from epoch(floor(epoch)))

  left_pct:
    description: The share that remains. Overage shows as none.
    parameters: { used_pct: null }
    expression: max(0, 100 - used_pct)

  describe_holds:
    description: Held windows as people read them, or empty text for none.
    parameters: { holds: Holds }
    context:
      parts: |
        for hold in holds return hold.key + "=" +
          (if hold.held_by = "pace" then string(hold.used_pct) + "% used, ahead of its pace"
           else string(left_pct(hold.used_pct)) + "% left <= " + string(hold.cap_pct) + "%")
    result: if count(holds) = 0 then "" else "capped(" + string join(parts, ", ") + ")"

  stale_cause:
    description: Why an account is stale.
    parameters: { state: null, entry: null, slug: null, bound_s: null }
    table: |
      row         | state     || cause
      missing     | "missing" || entry.path + " has no reading for " + slug
      invalid     | "invalid" || entry.path + ": " + entry.problem
      old         | "old"     || "the reading for " + slug + " is older than " + string(bound_s) + " s"
      future      | "future"  || "the reading for " + slug + " is dated in the future"
      reset-since | "fresh"   || "a capped window of " + slug + " has reset since its reading"

  stale_remedy:
    description: What to do about it.
    parameters: { state: null, slug: null }
    table: |
      row       | state     || remedy
      missing   | "missing" || "take one with policygen usage refresh or policygen run"
      invalid   | "invalid" || "fix it, or take a new reading for " + slug + " with policygen usage refresh"
      future    | "future"  || "check the clock, then take a new one with policygen usage refresh"
      otherwise | -         || "take a new one with policygen usage refresh or policygen run"

decisions:
  held_keys: holding.key

  next_reset_text: iso(next_reset)

  warning:
    description: The cause of a degraded status, and its remedy.
    context:
      broken: if codex_rules.state = "invalid" then codex_rules else claude_rules
    result: |
      if cap_status = "unreadable" then
        "spend-cap: unreadable: " + broken.path + ": " + broken.problem + "; its caps are off until you fix the file"
      else if cap_status = "stale" then
        "spend-cap: stale: " + stale_cause(freshness, reading, account, rules.bound_s) + "; " +
          stale_remedy(freshness, account)
      else null

  report:
    description: The status, with what follows from it.
    context:
      status: cap_status
      windows: held_keys
      reset_at: next_reset_text
      description: describe_holds(holding)
      kill: fail_safe.kill
      refuse: fail_safe.refuse
      release: fail_safe.release
      clears_at: iso(max(holding.ends_at))
      warning: warning

  resume_at:
    description: When a refused wrapper should ask again. A reset in the past never makes it spin.
    hit: FIRST
    table: |
      row        | floor(next_reset) - now || resume_at
      reset-soon | (0..recheck_s]          || next_reset_text
      recheck    | -                       || iso(now + recheck_s)

  refusal:
    description: What the gate prints when work may not start; null when it may.
    expression: |
      if fail_safe.refuse then {
        ok: false,
        detail: "rate-limited",
        reason: if cap_status = "stale" then "stale-health" else "spend-cap",
        resume_at: resume_at,
        reset_at: next_reset_text,
        windows: held_keys
      } else null

  refusal_line: if refusal = null then null else to json(refusal)

  # A snapshot and its caps, with no files and no clock.

  snapshot_capped_windows: windows[breached(get value(snapshot, used_field), get value(caps, key))].key

  snapshot_description: |
    describe_holds(
      (for window in windows return {
        key: window.key,
        cap_pct: get value(caps, window.key),
        used_pct: get value(snapshot, window.used_field),
        held_by: "cap"
      })[breached(used_pct, cap_pct)]
    )

  snapshot_reset_at:
    context:
      resets: for window in windows[list contains(window_keys, key)] return get value(snapshot, window.reset_field)
    result: iso(min(resets[item != null]))
