# yaml-language-server: $schema=../decisions.schema.json
description: >-
  Per-account, per-window spend caps. A cap is the share of a window that REMAINS:
  a cap of 10 stops the account at 90% used.

functions:
  breached:
    description: Whether a window's remaining share has fallen to or below its cap.
    parameters: { used_pct: UsedPct, cap_pct: MaybeCapPct }
    hit: FIRST
    table: |
      row       | cap_pct | used_pct | 100 - used_pct || breached
      uncapped  | null    | -        | -              || false
      no-window | -       | null     | -              || false
      at-cap    | -       | -        | <= cap_pct     || true
      above-cap | -       | -        | -              || false

  larger:
    description: The larger of two values, either of which may be absent.
    parameters: { a: null, b: null }
    expression: if a = null then b else if b = null then a else max(a, b)

  smaller:
    description: The smaller of two values, either of which may be absent.
    parameters: { a: null, b: null }
    expression: if a = null then b else if b = null then a else min(a, b)

  iso:
    description: Epoch seconds as strict ISO 8601 in UTC, cut down to the second.
    parameters: { epoch: null }
    expression: string(from epoch(floor(epoch)))

  window_state:
    description: One window of a reading beside its cap.
    parameters: { window: null, reading: null, cap: null }
    context:
      used: get value(reading, window.used_field)
    result: |
      {
        key: window.key,
        cap_pct: cap,
        used_pct: used,
        left_pct: max(0, 100 - used),
        reset_at: get value(reading, window.reset_field),
        breached: breached(used, cap)
      }

  describe:
    description: Breached windows as people read them, or empty text for none.
    parameters: { states: null }
    context:
      parts: |
        for w in states return w.key + "=" + string(w.left_pct) + "% left <= " + string(w.cap_pct) + "%"
    result: if count(parts) = 0 then "" else "capped(" + string join(parts, ", ") + ")"

  resets:
    description: The known reset times of some windows.
    parameters: { states: null }
    expression: (for w in states return w.reset_at)[item != null]

decisions:
  # A snapshot and its caps, with no files and no clock.

  snapshot_breaches: (for w in windows return window_state(w, snapshot, get value(caps, w.key)))[item.breached]
  snapshot_capped_windows: snapshot_breaches.key
  snapshot_description: describe(snapshot_breaches)
  snapshot_reset_at: |
    iso(min(resets(for w in windows[list contains(window_keys, item.key)] return window_state(w, snapshot, null))))

  # The two rules files, merged.

  account_caps:
    description: The account's cap on each window. Where both files set one, the larger wins.
    context:
      codex: get value(codex_rules.value.account_caps, account)
      claude: get value(claude_rules.value.account_caps, account)
    result: |
      for w in windows return {window: w, cap_pct: larger(get value(codex, w.key), get value(claude, w.key))}

  has_caps: some c in account_caps satisfies c.cap_pct != null

  rules_broken: codex_rules.state = "invalid" or claude_rules.state = "invalid"

  stale_after_s:
    description: The staleness bound. Where both files set one, the smaller wins.
    expression: get or else(smaller(codex_rules.value.stale_after_s, claude_rules.value.stale_after_s), default_stale_after_s)

  # The reading.

  age_s: now - reading.value.checked_at

  freshness:
    description: Whether the account's reading can be relied on. An age equal to the bound is fresh.
    hit: FIRST
    table: |
      row     | reading.state | age_s           || freshness
      missing | "missing"     | -               || "missing"
      invalid | "invalid"     | -               || "invalid"
      undated | -             | null            || "invalid"
      old     | -             | > stale_after_s || "old"
      future  | -             | < -clock_skew_s || "future"
      fresh   | -             | -               || "fresh"

  window_states: for c in account_caps return window_state(c.window, reading.value, c.cap_pct)

  breaches: window_states[item.breached]

  standing_breaches:
    description: The breached windows that have not reset since the reading was taken.
    expression: |
      breaches[if reading.value.checked_at < item.reset_at and item.reset_at <= now then false else true]

  # The verdict.

  cap_status:
    description: The account's status. The first row that applies decides.
    hit: FIRST
    outputs: { status: { type: Status } }
    table: |
      row               | has_caps | rules_broken | freshness    | count(standing_breaches) | count(breaches) || status
      no-readable-caps  | false    | true         | -            | -                        | -               || "unreadable"
      no-caps           | false    | -            | -            | -                        | -               || "no-caps"
      stale-reading     | -        | -            | not("fresh") | -                        | -               || "stale"
      capped            | -        | -            | -            | > 0                      | -               || "capped"
      reset-since       | -        | -            | -            | -                        | > 0             || "stale"
      other-file-broken | -        | true         | -            | -                        | -               || "unreadable"
      clear             | -        | -            | -            | -                        | -               || "clear"

  fail_safe:
    description: >-
      Killing live work and releasing held work both need fresh evidence.
      Refusing new work is cheap and reversible, so it errs toward the cap.
    table: |
      row        | cap_status   || kill  | refuse | release
      capped     | "capped"     || true  | true   | false
      stale      | "stale"      || false | true   | false
      unreadable | "unreadable" || false | false  | false
      no-caps    | "no-caps"    || false | false  | true
      clear      | "clear"      || false | false  | true

  holding: if cap_status = "capped" then standing_breaches else []

  next_reset:
    description: The earliest reset among the windows that hold the account, which is the time to look again.
    expression: min(resets(holding))

  warning:
    description: The cause of a degraded status, and its remedy.
    hit: FIRST
    table: |
      row           | cap_status   | codex_rules.state | freshness || warning
      codex-broken  | "unreadable" | "invalid"         | -         || "spend-cap: unreadable: " + codex_rules.path + ": " + codex_rules.problem + "; its caps are off until you fix the file"
      claude-broken | "unreadable" | -                 | -         || "spend-cap: unreadable: " + claude_rules.path + ": " + claude_rules.problem + "; its caps are off until you fix the file"
      no-reading    | "stale"      | -                 | "missing" || "spend-cap: stale: " + reading.path + " has no reading for " + account + "; take one with policygen usage refresh or policygen run"
      bad-reading   | "stale"      | -                 | "invalid" || "spend-cap: stale: " + reading.path + ": " + reading.problem + "; fix it, or take a new reading for " + account + " with policygen usage refresh"
      old-reading   | "stale"      | -                 | "old"     || "spend-cap: stale: the reading for " + account + " is older than " + string(stale_after_s) + " s; take a new one with policygen usage refresh or policygen run"
      future        | "stale"      | -                 | "future"  || "spend-cap: stale: the reading for " + account + " is dated in the future; check the clock, then take a new one with policygen usage refresh"
      reset-since   | "stale"      | -                 | -         || "spend-cap: stale: a capped window of " + account + " has reset since its reading; take a new one with policygen usage refresh or policygen run"
      healthy       | -            | -                 | -         || null

  report:
    description: The status, with what follows from it.
    context:
      status: cap_status
      windows: holding.key
      reset_at: iso(next_reset)
      description: describe(holding)
      kill: fail_safe.kill
      refuse: fail_safe.refuse
      release: fail_safe.release
      clears_at: if count(resets(holding)) = count(holding) then iso(max(resets(holding))) else null
      warning: warning

  # The gate.

  resume_at:
    description: When a refused wrapper should ask again. A reset in the past never makes it spin.
    hit: FIRST
    table: |
      row        | floor(next_reset) - now || resume_at
      reset-soon | (0..recheck_s]          || iso(next_reset)
      recheck    | -                       || iso(now + recheck_s)

  refusal:
    description: What the gate prints when work may not start; null when it may.
    expression: |
      if fail_safe.refuse then {
        ok: false,
        detail: "rate-limited",
        reason: if cap_status = "stale" then "stale-health" else "spend-cap",
        resume_at: resume_at,
        reset_at: report.reset_at,
        windows: report.windows
      } else null

bindings:
  folder: { variable: SPEND_CAP_DIR, default: ~/.systray-ai }
  clock: { variable: SPEND_CAP_NOW, input: now }
  documents:
    codex_rules: { file: routing_rules.json, type: RoutingRules }
    claude_rules: { file: claude_routing_rules.json, type: RoutingRules }
    reading: { file: health_cache.json, type: Reading, entry: account, when: has_caps, modified: checked_at }
  entries:
    spend_cap_status:
      description: The account's status, from the files in the spend-cap folder.
      arguments: [account]
      returns: report
      print: cap_status
      stderr: warning
      set: &variables
        SPEND_CAP_STATUS: cap_status
        SPEND_CAP_WINDOWS: string join(holding.key, ",")
        SPEND_CAP_RESET_AT: get or else(iso(next_reset), "")
    spend_cap_gate:
      description: Lets work start, or refuses it with the time at which to ask again.
      arguments: [account]
      returns: refusal
      print: if refusal = null then null else to json(refusal)
      stderr: warning
      set: *variables
      code: if refusal = null then 0 else 75
    capped_windows:
      description: The keys of the windows whose cap is breached.
      arguments: [snapshot, caps]
      returns: snapshot_capped_windows
      as_set: true
    describe_caps:
      description: The breached windows as people read them, or empty text for none.
      arguments: [snapshot, caps]
      returns: snapshot_description
    cap_reset_at:
      description: The earliest known reset among some windows.
      arguments: [snapshot, window_keys]
      returns: snapshot_reset_at

examples:
  inversion - 88% used is clear of a cap of 10:
    { decision: breached, given: { used_pct: 88, cap_pct: 10 }, expect: false }
  inversion - 90% used is capped at exactly 10% left:
    { decision: breached, given: { used_pct: 90, cap_pct: 10 }, expect: true }
  inversion - 10% used is clear of a cap of 10:
    { decision: breached, given: { used_pct: 10, cap_pct: 10 }, expect: false }
  one point above the cap is clear: { decision: breached, given: { used_pct: 89, cap_pct: 10 }, expect: false }
  float noise does not hide a breach:
    { decision: breached, given: { used_pct: 28.999999999999996, cap_pct: 71 }, expect: true }
  a window with no cap is never breached: { decision: breached, given: { used_pct: 100, cap_pct: null }, expect: false }
  a window that the account lacks is never breached:
    { decision: breached, given: { used_pct: null, cap_pct: 100 }, expect: false }

invariants:
  a stale reading never kills: if freshness != "fresh" then not(fail_safe.kill) else true
  whatever is killed is also refused: if fail_safe.kill then fail_safe.refuse else true
  nothing is both refused and released: not(fail_safe.refuse and fail_safe.release)
  broken rules free no held work: if rules_broken then not(fail_safe.release) else true
  an account without caps is never refused: has_caps or not(fail_safe.refuse)
  using more never lifts a cap:
    for: { less: UsedPct, more: UsedPct, cap: CapPct }
    claim: if less <= more and breached(less, cap) then breached(more, cap) else true
