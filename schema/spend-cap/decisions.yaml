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

  reading_freshness:
    description: Whether a reading can be relied on. An age equal to the bound is fresh.
    parameters: { state: null, age: null, bound: null }
    hit: FIRST
    table: |
      row     | state     | age             || freshness
      missing | "missing" | -               || "missing"
      invalid | "invalid" | -               || "invalid"
      undated | -         | null            || "invalid"
      old     | -         | > bound         || "old"
      future  | -         | < -clock_skew_s || "future"
      fresh   | -         | -               || "fresh"

  standing:
    description: The windows that have not reset since their reading was taken.
    parameters: { states: null, checked_at: null, now: null }
    expression: states[if checked_at < item.reset_at and item.reset_at <= now then false else true]

  # Taking a reading.

  window_key:
    description: A window is known by its length. Some Codex builds report it a minute short.
    parameters: { length_minutes: Seconds }
    expression: windows[abs(item.minutes - length_minutes) <= 1][1].key

  believed:
    description: A stored time, unless it is so far ahead that a wrong clock wrote it.
    parameters: { time_s: MaybeEpoch, now: Epoch }
    expression: if time_s = null or time_s > now + clock_skew_s then null else min(time_s, now)

  merge_window:
    description: >-
      What becomes of a stored window when a new reading arrives. A null share means that the reading omits it.
      A window with no known reset has ended one length after it was read.
    parameters: { source: Source, seen: WindowValue, stored: WindowValue, length_s: Delay, now: Epoch }
    hit: FIRST
    outputs: { action: { type: MergeAction } }
    table: |
      row            | source         | seen.used_pct     | seen.at              | seen.reset_at         | get or else(stored.reset_at, stored.at + length_s) <= now || action
      lapsed         | "refresh"      | null              | -                    | -                     | true                                                      || "clear"
      omitted        | -              | null              | -                    | -                     | -                                                         || "keep"
      from-future    | -              | -                 | > now + clock_skew_s | -                     | -                                                         || "keep"
      older          | -              | -                 | < floor(stored.at)   | -                     | -                                                         || "keep"
      just-older     | not("untimed") | < stored.used_pct | < stored.at          | -                     | -                                                         || "keep"
      dated          | not("untimed") | -                 | -                    | -                     | -                                                         || "take"
      reset-past     | -              | -                 | -                    | <= now                | -                                                         || "keep"
      next-window    | -              | -                 | -                    | -                     | true                                                      || "take"
      earlier-window | -              | -                 | -                    | < stored.reset_at     | -                                                         || "keep"
      idle-session   | -              | < stored.used_pct | -                    | null, stored.reset_at | -                                                         || "keep"
      repeat         | -              | stored.used_pct   | -                    | null, stored.reset_at | -                                                         || "repeat"
      news           | -              | -                 | -                    | -                     | -                                                         || "take"

  merged_reset:
    description: A value that comes with no reset time keeps the stored one while that is ahead.
    parameters: { seen: WindowValue, stored: WindowValue }
    expression: if seen.reset_at = null and stored.reset_at > seen.at then stored.reset_at else seen.reset_at

  advances_checked_at:
    description: A reading is made fresh by news that breaches a cap, or that covers every stored window with one.
    parameters: { merges: Merges }
    context:
      news: some m in merges satisfies m.action = "take"
      breach: some m in merges satisfies m.action != "keep" and breached(m.used_pct, m.cap_pct)
      gap: some m in merges satisfies m.action = "keep" and m.used_pct != null and m.cap_pct != null
    result: news and (breach or not(gap))

  refresh_due:
    description: One refresh a poll serves every process. A timer may fire a little early.
    parameters: { refreshed_at: MaybeEpoch, poll_s: Seconds, now: Epoch }
    expression: if now - believed(refreshed_at, now) < poll_s - poll_s / 10 then false else true

  # Routing.

  route_refusal:
    description: Why no account can be used, and the earliest time at which that is known to change.
    parameters: { blocks: Blocks }
    hit: FIRST
    table: |
      row       | list contains(blocks.cause, "capped") | list contains(blocks.cause, "stale") | list contains(blocks.cause, "exhausted") || reason                   | resume_at
      capped    | true                                  | -                                    | -                                        || "all-accounts-capped"    | iso(min(resets(blocks[item.cause = "capped"])))
      stale     | -                                     | true                                 | -                                        || "stale-health"           | null
      exhausted | -                                     | -                                    | true                                     || "all-accounts-exhausted" | iso(min(resets(blocks)))
      unknown   | -                                     | -                                    | -                                        || "no-healthy-account"     | null

  # Parking.

  park_cause:
    description: Whether an attempt that has ended is parked, and on which counter.
    parameters: { ending: Ending }
    hit: FIRST
    table: |
      row          | ending.stopped_by | ending.code | ending.resumable | ending.reason                                      | ending.out_of_quota || cause
      cap-stop     | "cap"             | -           | -                | -                                                  | -                   || "cap"
      other-stop   | not(null)         | -           | -                | -                                                  | -                   || null
      success      | -                 | 0           | -                | -                                                  | -                   || null
      gate-refusal | -                 | 75          | -                | "spend-cap", "stale-health", "all-accounts-capped" | -                   || "cap"
      own-hold     | -                 | 75          | true             | -                                                  | -                   || "rate-limit"
      quota        | -                 | -           | -                | -                                                  | true                || "rate-limit"
      failure      | -                 | -           | -                | -                                                  | -                   || null

  park_wait_s:
    description: >-
      How long a task is parked, or null when its counter is spent. A cap park never outlasts a poll, so one clear
      releases every task. A reset in the past never makes the loop spin.
    parameters: { cause: ParkCause, parks: Count, max_parks: Count, reset_in_s: Delay, poll_s: Seconds }
    hit: FIRST
    table: |
      row         | cause        | max_parks | parks        | reset_in_s  || wait_s
      caps-spent  | "cap"        | > 0       | >= max_parks | -           || null
      reset-soon  | "cap"        | -         | -            | (0..poll_s] || reset_in_s
      next-poll   | "cap"        | -         | -            | -           || poll_s
      parks-spent | "rate-limit" | -         | >= max_parks | -           || null
      until-reset | "rate-limit" | -         | -            | > 0         || min(reset_in_s, longest_park_s)
      reset-past  | "rate-limit" | -         | -            | <= 0        || min(parks + 1, recheck_s)
      back-off    | "rate-limit" | -         | -            | -           || min(poll_s * get or else(backoff_polls[parks + 1], max(backoff_polls)), longest_park_s)

decisions:
  # A snapshot and its caps, with no files and no clock.

  snapshot_capped_windows: windows[breached(get value(snapshot, item.used_field), get value(caps, item.key))].key
  snapshot_description: describe((for w in windows return window_state(w, snapshot, get value(caps, w.key)))[item.breached])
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

  freshness: reading_freshness(reading.state, age_s, stale_after_s)

  window_states: for c in account_caps return window_state(c.window, reading.value, c.cap_pct)

  breaches: window_states[item.breached]

  standing_breaches:
    description: The breached windows that have not reset since the reading was taken.
    expression: standing(breaches, reading.value.checked_at, now)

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

  # Starting work, and probes. A stale reading refuses, and a refused agent yields no reading, so where only the agent
  # can yield one, a job is now and then let through as a probe.

  breaches_ahead: breaches[item.reset_at > now]

  probe_backoff_s:
    description: The wait that silent probes have earned. Any later reading forgives it.
    expression: if reading.value.checked_at > start.probed_at then null else start.backoff_s

  next_probe_at: believed(start.probed_at, now) + get or else(probe_backoff_s, stale_after_s)

  let_through: if start.kind = "held" then fail_safe.release else not(fail_safe.refuse)

  admission:
    description: Whether work may start, may start as the probe, or is held, and why.
    hit: FIRST
    table: |
      row          | let_through | start.kind | cap_status | rules_broken | count(breaches_ahead) | start.probes | next_probe_at | probe_backoff_s || admission
      let-through  | true        | -          | -          | -            | -                     | -            | -             | -               || "start"
      capped       | -           | -          | "capped"   | -            | -                     | -            | -             | -               || "spend-cap"
      broken-rules | -           | "held"     | -          | true         | -                     | -            | -             | -               || "unreadable-rules"
      still-capped | -           | -          | -          | -            | > 0                   | -            | -             | -               || "spend-cap"
      no-probes    | -           | -          | -          | -            | -                     | false        | -             | -               || "stale-health"
      session      | -           | "session"  | -          | -            | -                     | -            | -             | -               || "start"
      probe        | -           | -          | -          | -            | -                     | -            | null, <= now  | -               || "probe"
      backing-off  | -           | -          | -          | -            | -                     | -            | -             | not(null)       || "unmeasurable"
      rationed     | -           | -          | -          | -            | -                     | -            | -             | -               || "stale-health"

  held_windows: if admission != "spend-cap" then [] else if cap_status = "capped" then holding else breaches_ahead

  # Routing. The exhaustion threshold is the share USED, and applies with or without a cap.

  provider_rules: if provider = "claude" then claude_rules else codex_rules

  health_freshness: reading_freshness(health.state, now - health.value.checked_at, stale_after_s)

  health_states: for c in account_caps return window_state(c.window, health.value, c.cap_pct)

  exhausted_at_pct: get or else(provider_rules.value.quota_exhausted_threshold_pct, 100)

  exhausted:
    description: The windows that a fresh reading shows to be used up.
    expression: |
      standing(health_states, health.value.checked_at, now)[health_freshness = "fresh" and item.used_pct >= exhausted_at_pct]

  exhaustion: |
    string join(for w in exhausted return w.key + "=" + string(w.used_pct) + "% used >= " + string(exhausted_at_pct) + "%", ", ")

  routing:
    description: What keeps the router from an account, if anything. A cap never reads as a provider's fault.
    hit: FIRST
    table: |
      row        | admission             | count(exhausted) | has_caps | health_freshness | provider_rules.value.missing_health_is_available || cause       | description                           | reset_at
      capped     | "spend-cap"           | -                | -        | -                | -                                                || "capped"    | describe(held_windows)                | min(resets(held_windows)[item > now])
      stale      | not("start", "probe") | -                | -        | -                | -                                                || "stale"     | "stale-health"                        | null
      exhausted  | -                     | > 0              | -        | -                | -                                                || "exhausted" | "quota-exhausted(" + exhaustion + ")" | max(resets(exhausted)[item > now])
      unmeasured | -                     | -                | false    | not("fresh")     | false                                            || "unknown"   | "missing-health"                      | null
      available  | -                     | -                | -        | -                | -                                                || null        | "available"                           | null

  verdict:
    description: All that the router and the dispatcher ask about an account.
    context:
      status: report
      admit: admission
      held: held_windows.key
      held_description: describe(held_windows)
      held_until: from epoch(if admission = "spend-cap" then min(resets(held_windows)) else if next_probe_at > now then next_probe_at else null)
      route: routing
      out_of_quota: count(exhausted) > 0
      quota_reset_at: max(resets(exhausted))
      capping: has_caps
      needs_reading: cap_status = "stale" or health_freshness != "fresh"
      checked_at: health.value.checked_at
      bound_s: stale_after_s
      backoff_s: probe_backoff_s
      next_backoff_s: max(stale_after_s, min(2 * max(1, get or else(probe_backoff_s, stale_after_s)), longest_backoff_s))

  overview:
    description: What `status` and the page show of an account, with or without caps.
    context:
      status: report
      usage: health_states
      freshness: health_freshness
      checked_at: health.value.checked_at

bindings:
  folder: { variable: SPEND_CAP_DIR, default: ~/.systray-ai }
  clock: { variable: SPEND_CAP_NOW, input: now }
  documents:
    codex_rules: { file: routing_rules.json, type: RoutingRules }
    claude_rules: { file: claude_routing_rules.json, type: RoutingRules }
    reading: { file: health_cache.json, type: Reading, entry: account, when: has_caps, modified: checked_at }
    health: { file: health_cache.json, type: Reading, entry: account, modified: checked_at }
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
    account_verdict:
      description: Whether the account may be routed to, and whether work may start on it.
      arguments: [account, provider, start]
      returns: verdict
    account_overview:
      description: The account's status, and each window's usage beside its cap.
      arguments: [account]
      returns: overview
    window_caps:
      description: Each window, with the account's cap on it.
      arguments: [account]
      returns: account_caps
    routing_rules:
      description: A provider's rules file.
      arguments: [provider]
      returns: provider_rules
    route_order:
      description: The accounts that a provider's rules name, without the cost of copying every cap.
      arguments: [provider]
      returns: |
        {
          path: provider_rules.path,
          problem: if provider_rules.state = "invalid" then provider_rules.problem else null,
          default: provider_rules.value.default,
          fallback_chain: provider_rules.value.fallback_chain,
          capped: get entries(provider_rules.value.account_caps).key
        }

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
  the larger of two files' caps wins, and the earliest reset is the time to look again:
    decision: report
    given:
      account: a
      now: 1000
      codex_rules: { state: ok, value: { account_caps: { a: { 5h: 25, 7d: 5 } } } }
      claude_rules: &cap10 { state: ok, value: { account_caps: { a: { 7d: 10 } } } }
      reading:
        state: ok
        value:
          primary_used_pct: 104
          primary_reset_at: 3600.9
          secondary_used_pct: 92
          secondary_reset_at: 86400
          checked_at: 1000
    expect:
      status: capped
      windows: [5h, 7d]
      reset_at: "1970-01-01T01:00:00Z"
      description: capped(5h=0% left <= 25%, 7d=8% left <= 10%)
      kill: true
      refuse: true
      release: false
      clears_at: "1970-01-02T00:00:00Z"
      warning: null
  the smaller of two files' bounds wins:
    decision: stale_after_s
    given:
      codex_rules: { state: ok, value: { stale_after_s: 3600 } }
      claude_rules: { state: ok, value: { stale_after_s: 99 } }
    expect: 99
  one file's longer bound holds:
    decision: stale_after_s
    given: { codex_rules: { state: ok, value: { stale_after_s: 3600 } }, claude_rules: &absent { state: missing } }
    expect: 3600
  an age equal to the bound is fresh:
    decision: cap_status
    given:
      account: a
      now: 1900
      codex_rules: *absent
      claude_rules: *cap10
      reading: &used90 { state: ok, value: { secondary_used_pct: 90, secondary_reset_at: 86400, checked_at: 1000 } }
    expect: capped
  a moment past the bound is stale:
    decision: cap_status
    given: { account: a, now: 1900.001, codex_rules: *absent, claude_rules: *cap10, reading: *used90 }
    expect: stale
  a reading 60 s in the future is fresh:
    decision: cap_status
    given: { account: a, now: 940, codex_rules: *absent, claude_rules: *cap10, reading: *used90 }
    expect: capped
  a reading any further in the future is stale:
    decision: cap_status
    given: { account: a, now: 939.999, codex_rules: *absent, claude_rules: *cap10, reading: *used90 }
    expect: stale
  a breached window that has reset since the reading is stale:
    decision: cap_status
    given:
      account: a
      now: 1500
      codex_rules: *absent
      claude_rules: *cap10
      reading: &resets1500 { state: ok, value: { secondary_used_pct: 90, secondary_reset_at: 1500, checked_at: 1000 } }
    expect: stale
  a clear account releases held work:
    decision: fail_safe
    given:
      account: a
      now: 1000
      codex_rules: *absent
      claude_rules: *cap10
      reading: &used88 { state: ok, value: { secondary_used_pct: 88, checked_at: 1000 } }
    expect: { kill: false, refuse: false, release: true }
  a missing reading refuses work but kills none:
    decision: fail_safe
    given: { account: a, now: 1, codex_rules: *absent, claude_rules: *cap10, reading: *absent }
    expect: { kill: false, refuse: true, release: false }
  an account without caps needs no reading:
    decision: fail_safe
    given: { account: a, now: 1, codex_rules: *absent, claude_rules: *absent, reading: *absent }
    expect: { kill: false, refuse: false, release: true }
  broken rules let new work through but free none:
    decision: fail_safe
    given: { account: a, now: 1, codex_rules: { state: invalid }, claude_rules: *absent, reading: *absent }
    expect: { kill: false, refuse: false, release: false }
  a breach beats a broken other file:
    decision: cap_status
    given: { account: a, now: 1000, codex_rules: { state: invalid }, claude_rules: *cap10, reading: *used90 }
    expect: capped
  a broken other file keeps an account from being clear:
    decision: cap_status
    given: { account: a, now: 1000, codex_rules: { state: invalid }, claude_rules: *cap10, reading: *used88 }
    expect: unreadable
  the gate waits for a reset within the minute:
    decision: resume_at
    given: { account: a, now: 1470, codex_rules: *absent, claude_rules: *cap10, reading: *resets1500 }
    expect: "1970-01-01T00:25:00Z"
  the gate waits a minute for a later reset:
    decision: resume_at
    given: { account: a, now: 1439, codex_rules: *absent, claude_rules: *cap10, reading: *resets1500 }
    expect: "1970-01-01T00:24:59Z"
  the gate says when a reading is stale:
    decision: refusal
    given: { account: a, now: 0, codex_rules: *absent, claude_rules: *cap10, reading: *absent }
    expect:
      ok: false
      detail: rate-limited
      reason: stale-health
      resume_at: "1970-01-01T00:01:00Z"
      reset_at: null
      windows: []
  a window of 10,080 minutes is 7d wherever it is listed:
    { decision: window_key, given: { length_minutes: 10080 }, expect: 7d }
  an idle session's 35% does not replace 80%:
    decision: merge_window
    given:
      {
        source: untimed,
        seen: { used_pct: 35, reset_at: 500, at: 100 },
        stored: &at80 { used_pct: 80, reset_at: 500, at: 50 },
        now: 100,
      }
    expect: keep
  an unchanged status line is a repeat:
    decision: merge_window
    given: { source: untimed, seen: { used_pct: 80, reset_at: 500, at: 100 }, stored: *at80, now: 100 }
    expect: repeat
  a status line from an earlier window is dropped:
    decision: merge_window
    given: { source: untimed, seen: { used_pct: 99, reset_at: 400, at: 100 }, stored: *at80, now: 100 }
    expect: keep
  a status line from the next window may be lower:
    decision: merge_window
    given: { source: untimed, seen: { used_pct: 2, reset_at: 900, at: 100 }, stored: *at80, now: 100 }
    expect: take
  a refresh may lower a value:
    decision: merge_window
    given: { source: refresh, seen: { used_pct: 35, reset_at: 500, at: 100 }, stored: *at80, now: 100 }
    expect: take
  an older reading never replaces a newer one:
    decision: merge_window
    given: { source: timed, seen: { used_pct: 95, reset_at: 500, at: 49 }, stored: *at80, now: 100 }
    expect: keep
  one window does not vouch for another that is capped:
    decision: advances_checked_at
    given: { merges: [{ action: take, used_pct: 5 }, { action: keep, used_pct: 50, cap_pct: 10 }] }
    expect: false
  a breach is news enough:
    decision: advances_checked_at
    given: { merges: [{ action: take, used_pct: 90, cap_pct: 10 }, { action: keep, used_pct: 50, cap_pct: 10 }] }
    expect: true
  a refusal gives the earliest cap reset:
    decision: route_refusal
    given:
      {
        blocks:
          [{ cause: capped, reset_at: 120 }, { cause: exhausted, reset_at: 5 }, { cause: capped, reset_at: 60.9 }],
      }
    expect: { reason: all-accounts-capped, resume_at: "1970-01-01T00:01:00Z" }
  a budget stop is not parked:
    { decision: park_cause, given: { ending: { stopped_by: budget, out_of_quota: true } }, expect: null }
  a child's own exit 75 parks on the ordinary counter:
    { decision: park_cause, given: { ending: { code: 75, resumable: true } }, expect: rate-limit }
  the router's refusal parks on the cap's counter even with no known reset:
    { decision: park_cause, given: { ending: { code: 75, reason: all-accounts-capped } }, expect: cap }
  a cap park lasts one poll, however far the reset and however many the parks:
    decision: park_wait_s
    given: { cause: cap, parks: 5000, max_parks: 0, reset_in_s: 400000, poll_s: 60 }
    expect: 60
  a reset in the past does not spin:
    { decision: park_wait_s, given: { cause: cap, parks: 0, max_parks: 0, reset_in_s: -5, poll_s: 60 }, expect: 60 }
  the ninth ordinary park is refused:
    decision: park_wait_s
    given: { cause: rate-limit, parks: 8, max_parks: 8, reset_in_s: 5, poll_s: 60 }
    expect: null
  an idle account gets a probe:
    decision: admission
    given:
      account: a
      now: 5000
      start: { kind: held, probes: true }
      codex_rules: *absent
      claude_rules: *cap10
      reading: *absent
    expect: probe
  there is one probe per staleness bound:
    decision: admission
    given:
      {
        account: a,
        now: 5000,
        start: { kind: new, probes: true, probed_at: 4101 },
        codex_rules: *absent,
        claude_rules: *cap10,
        reading: *absent,
      }
    expect: stale-health
  there is no probe before a breached window resets:
    decision: admission
    given:
      account: a
      now: 5000
      start: { kind: session, probes: true }
      codex_rules: *absent
      claude_rules: *cap10
      reading: &spent { state: ok, value: { secondary_used_pct: 100, secondary_reset_at: 9000, checked_at: 1 } }
    expect: spend-cap
  an account that is both capped and exhausted reads as capped:
    decision: routing
    given:
      {
        account: a,
        provider: claude,
        now: 2,
        start: { kind: new },
        codex_rules: *absent,
        claude_rules: *cap10,
        reading: *spent,
        health: *spent,
      }
    expect: { cause: capped, description: capped(7d=0% left <= 10%), reset_at: 9000 }

invariants:
  a stale reading never kills: if freshness != "fresh" then not(fail_safe.kill) else true
  whatever is killed is also refused: if fail_safe.kill then fail_safe.refuse else true
  nothing is both refused and released: not(fail_safe.refuse and fail_safe.release)
  broken rules free no held work: if rules_broken then not(fail_safe.release) else true
  an account without caps is never refused: has_caps or not(fail_safe.refuse)
  a capped account starts nothing: if fail_safe.kill then admission = "spend-cap" else true
  held work starts only on a release or as the probe: |
    if start.kind = "held" and admission = "start" then fail_safe.release else true
  using more never lifts a cap:
    for: { less: UsedPct, more: UsedPct, cap: CapPct }
    claim: if less <= more and breached(less, cap) then breached(more, cap) else true
