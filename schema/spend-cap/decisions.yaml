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

  is_among:
    description: A function of its own, so that the shell gate has its loop once.
    parameters: { key: null, keys: null }
    expression: list contains(keys, key)

  iso:
    description: Epoch seconds as strict ISO 8601 in UTC, cut down to the second.
    parameters: { epoch: null }
    expression: string(from epoch(floor(epoch)))

  # Pacing. A window's allowance is what its cap lets be used. A paced one is released in equal parts, the first at
  # the window's start, and what is unspent carries over.

  next_part_at:
    description: When the first part that is not used up is released; null if that is the very first.
    parameters: { window: null, used_pct: null, cap_pct: null, reset_at: null }
    context:
      spent: floor(floor(min(used_pct, 100) * window.parts) / max(1, 100 - cap_pct))
    result: if spent != null and spent > 0 then max(0, reset_at - max(0, window.parts - spent) * window.part_s) else null

  window_hold:
    description: What holds a window, if anything, and until when. With no known reset the plain cap applies.
    parameters: { at_cap: null, reset_at: null, next_part: null, now: null }
    hit: FIRST
    table: |
      row           | at_cap | next_part || by     | ends_at
      at-cap        | true   | -         || "cap"  | reset_at
      ahead-of-pace | -      | > now     || "pace" | next_part
      open          | -      | -         || null   | null

  judged:
    description: One window's values beside its cap.
    parameters: { window: null, used: null, reset_at: null, cap: null, paced: null, now: null }
    context:
      next_part: if paced then next_part_at(window, used, cap, reset_at) else null
      hold: window_hold(breached(used, cap), reset_at, next_part, now)
    result: |
      {
        key: window.key,
        cap_pct: cap,
        used_pct: used,
        reset_at: reset_at,
        breached: hold.by != null,
        held_by: hold.by,
        ends_at: hold.ends_at
      }

  window_state:
    description: One window of a reading beside the account's limit on it.
    parameters: { limit: null, reading: null, now: null }
    context:
      w: limit.window
    result: judged(w, get value(reading, w.used_field), get value(reading, w.reset_field), limit.cap_pct, limit.paced, now)

  over_limit:
    description: Whether values that have just been seen would hold their window.
    parameters: { seen: WindowValue, limit: Limit, now: Epoch }
    expression: |
      some w in windows satisfies w.key = limit.key and judged(w, seen.used_pct, seen.reset_at, limit.cap_pct, limit.paced, now).breached

  left_pct: { parameters: { used_pct: null }, expression: "max(0, 100 - used_pct)" }

  describe:
    description: Breached windows as people read them, or empty text for none.
    parameters: { states: null }
    context:
      parts: |
        for w in states return w.key + "=" +
          (if w.held_by = "pace" then string(w.used_pct) + "% used, ahead of its pace"
           else string(left_pct(w.used_pct)) + "% left <= " + string(w.cap_pct) + "%")
    result: if count(parts) = 0 then "" else "capped(" + string join(parts, ", ") + ")"

  resets:
    description: The known reset times of some windows.
    parameters: { states: null }
    expression: (for w in states return w.reset_at)[item != null]

  ends:
    description: The known times at which some windows' holds end.
    parameters: { states: null }
    expression: (for w in states return w.ends_at)[item != null]

  last_end:
    description: When the last of some holds ends, if each one's end is known.
    parameters: { states: null }
    expression: if count(ends(states)) = count(states) then max(ends(states)) else null

  window_view:
    description: >-
      What people see of a window. Its rate is the average from the window's start to the reading, once a hundredth of
      the window has passed. At that rate a paced window meets its limit before the next part is released, or never.
    parameters: { limit: null, reading: null, now: null }
    context:
      w: limit.window
      state: window_state(limit, reading, now)
      length_s: w.minutes * 60
      elapsed_s: max(0, min(length_s, floor(length_s - (state.reset_at - reading.checked_at))))
      current: state.reset_at > now and elapsed_s >= length_s / 100
      rate: if current then decimal(min(state.used_pct, 1000) * 3600 / elapsed_s, 3) else null
      parts_to_come: |
        if limit.paced and state.reset_at > now then max(0, min(w.parts, ceiling((state.reset_at - now) / w.part_s, 0)) - 1) else 0
      released: decimal((100 - limit.cap_pct) * (w.parts - parts_to_come) / w.parts, 2)
      room_s: if rate > 0 and not(state.breached) then decimal(max(0, min(100, released - state.used_pct)) * 3600 / rate, 0) else null
      reached_at: reading.checked_at + room_s
    result: |
      {
        key: state.key,
        cap_pct: state.cap_pct,
        used_pct: state.used_pct,
        left_pct: left_pct(state.used_pct),
        reset_at: state.reset_at,
        breached: state.breached,
        paced: limit.paced and limit.cap_pct != null,
        released_pct: released,
        rate_pct_per_hour: rate,
        cap_reached_at: if reached_at != null and reached_at < state.reset_at - parts_to_come * w.part_s then reached_at else null
      }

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
    description: A window is known by its length. Some Codex builds report it a minute short, and months differ.
    parameters: { length_minutes: Seconds }
    expression: windows[abs(item.minutes - length_minutes) <= item.slack_minutes][1].key

  believed:
    description: A stored time, unless it is so far ahead that a wrong clock wrote it.
    parameters: { time_s: MaybeEpoch, now: Epoch }
    expression: if time_s = null or time_s > now + clock_skew_s then null else min(time_s, now)

  window_order:
    description: >-
      Whether new values belong to the stored window, or to an earlier or a later one. Reported resets waver a little,
      and a window with no known reset has ended one length after it was read.
    parameters: { seen: WindowValue, stored: WindowValue, length_s: Delay, now: Epoch }
    hit: FIRST
    table: |
      row     | get or else(stored.reset_at, stored.at + length_s) | seen.reset_at - stored.reset_at || order
      ended   | <= now                                             | -                               || "ended"
      later   | -                                                  | > clock_skew_s                  || "later"
      earlier | -                                                  | < -clock_skew_s                 || "earlier"
      same    | -                                                  | -                               || "same"

  may_lower:
    description: Only a refresh or a job that began after the stored reading knows better, if that reading has a time.
    parameters: { source: Source, seen: WindowValue, stored: WindowValue }
    hit: FIRST
    table: |
      row       | source    | seen.began_at      | stored.at || may_lower
      refresh   | "refresh" | null, >= stored.at | -         || true
      later-job | "timed"   | > stored.at        | -         || true
      undated   | "timed"   | -                  | 0         || true
      any-other | -         | -                  | -         || false

  merge_window:
    description: >-
      What becomes of a stored window when a new reading arrives. A null share means that the reading omits it.
      A job that keeps confirming a share costs a write every few seconds, or ten in a staleness bound.
    parameters: { source: Source, seen: WindowValue, stored: WindowValue, length_s: Delay, bound_s: Delay, now: Epoch }
    context:
      order: window_order(seen, stored, length_s, now)
      trusted: may_lower(source, seen, stored)
      unchanged: seen.used_pct = stored.used_pct and order = "same"
      settles_at: stored.at + smaller(confirm_every_s, decimal(max(0, bound_s) / 10, 3))
    result:
      hit: FIRST
      outputs: { action: { type: MergeAction } }
      table: |
        row            | source         | seen.used_pct     | seen.at              | seen.reset_at | order     | trusted | unchanged || action
        lapsed         | "refresh"      | null              | -                    | -             | "ended"   | -       | -         || "clear"
        omitted        | -              | null              | -                    | -             | -         | -       | -         || "keep"
        from-future    | -              | -                 | > now + clock_skew_s | -             | -         | -       | -         || "keep"
        older          | -              | -                 | < floor(stored.at)   | -             | -         | -       | -         || "keep"
        just-older     | not("untimed") | < stored.used_pct | < stored.at          | -             | -         | -       | -         || "keep"
        just-confirmed | "timed"        | -                 | < settles_at         | -             | -         | -       | true      || "repeat"
        trusted        | -              | -                 | -                    | -             | -         | true    | -         || "take"
        reset-past     | "untimed"      | -                 | -                    | <= now        | -         | -       | -         || "keep"
        earlier-window | -              | -                 | -                    | -             | "earlier" | -       | -         || "keep"
        idle-reset     | "untimed"      | -                 | -                    | < stored.reset_at | "same" | -      | -         || "keep"
        delayed        | -              | < stored.used_pct | -                    | -             | "same"    | -       | -         || "keep"
        resent         | "untimed"      | -                 | -                    | -             | -         | -       | true      || "repeat"
        news           | -              | -                 | -                    | -             | -         | -       | -         || "take"

  merged_reset:
    description: A value that comes with no reset time keeps the stored one while that is ahead.
    parameters: { seen: WindowValue, stored: WindowValue }
    expression: if seen.reset_at = null and stored.reset_at > seen.at then stored.reset_at else seen.reset_at

  advances_checked_at:
    description: A reading is made fresh by news that breaches a cap, or that covers every stored window with one.
    parameters: { merges: Merges }
    context:
      news: some m in merges satisfies m.action = "take"
      breach: some m in merges satisfies m.action != "keep" and m.over_limit
      gap: some m in merges satisfies m.action = "keep" and m.used_pct != null and m.cap_pct != null
    result: news and (breach or not(gap))

  refresh_due:
    description: One refresh a poll serves every process. A timer may fire a little early.
    parameters: { refreshed_at: MaybeEpoch, poll_s: Seconds, now: Epoch }
    expression: if now - believed(refreshed_at, now) < poll_s - poll_s / 10 then false else true

  refresh_first:
    description: >-
      Before work starts its account is refreshed, unless any process did so within this many seconds; null for no
      refresh. A fresh reading is renewed too, or a string of short jobs would never take one.
    parameters: { needs_reading: Flag, capping: Flag, checked_at: MaybeEpoch, poll_s: Seconds, now: Epoch }
    hit: FIRST
    table: |
      row        | needs_reading | capping | refresh_due(checked_at, poll_s, now) || every_s
      stale      | true          | -       | -                                    || min(poll_s, shared_refresh_s)
      a-poll-old | -             | true    | true                                 || poll_s
      recent     | -             | -       | -                                    || null

  unreported:
    description: What becomes of a job whose first response brought no share. A stale reading stops only a probe.
    parameters: { status: Status, capping: Flag, is_probe: Flag, refreshes: Flag }
    hit: FIRST
    table: |
      row       | capping | refreshes | is_probe | status  || action
      uncapped  | false   | -         | -        | -       || null
      refreshed | -       | true      | -        | -       || null
      probe     | -       | -         | true     | "stale" || "stop"
      other-job | -       | -         | -        | -       || "tell"

  # Logins.

  other_logins:
    description: The variables that would make an account's agent bill another login. Its own are not among them.
    parameters: { vendor: Name, login_env: Names }
    expression: flatten(logins[item.provider = vendor].variables)[not(list contains(login_env, item))]

  is_known:
    description: Once there is a registry, a name that is neither in it nor capped is a mistake, and would run unguarded.
    parameters: { has_registry: Flag, registered: Flag, capping: Flag }
    expression: registered or capping or not(has_registry)

  hook_refuses:
    description: Whether a hook refuses a prompt on an account that is at its cap. Only a person may spend the reserve.
    parameters: { supervised: Flag, over_cap: Flag, other_login: Flag }
    table: |
      row        | supervised | over_cap | other_login || refuses
      reserve    | false      | true     | -           || false
      person     | false      | false    | -           || true
      not-billed | true       | -        | true        || false
      job        | true       | -        | false       || true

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

  advice:
    description: >-
      What people are told of a degraded status. An account that is at its cap needs no newer reading, and one that
      has only probes cannot be refreshed.
    parameters: { warning: null, status: null, freshness: null, held: null, probes: null, account: null }
    hit: FIRST
    table: |
      row          | status  | freshness                 | held | probes || advice
      still-capped | "stale" | "old", "fresh"            | > 0  | -      || null
      idle         | "stale" | "missing", "old", "fresh" | -    | true   || "spend-cap: stale: " + account + " has no fresh reading; its next job or session takes one"
      as-it-is     | -       | -                         | -    | -      || warning

decisions:
  # A snapshot and its caps, with no files and no clock.

  snapshot_capped_windows: windows[breached(get value(snapshot, item.used_field), get value(caps, item.key))].key
  snapshot_description: |
    describe(
      (for w in windows return {key: w.key, held_by: null, used_pct: get value(snapshot, w.used_field), cap_pct: get value(caps, w.key)})[breached(item.used_pct, item.cap_pct)]
    )
  snapshot_reset_at: |
    iso(min((for w in windows[list contains(window_keys, item.key)] return get value(snapshot, w.reset_field))[item != null]))

  # The two rules files, merged.

  account_caps:
    description: The account's cap on each window. Where both files set one, the larger wins, and either may pace it.
    context:
      codex: get value(codex_rules.value.account_caps, account)
      codex_monthly: get value(codex_rules.value.monthly_caps, account)
      claude: get value(claude_rules.value.account_caps, account)
      claude_monthly: get value(claude_rules.value.monthly_caps, account)
      paced: |
        concatenate(
          get or else(get value(codex_rules.value.paced_caps, account), []),
          get or else(get value(claude_rules.value.paced_caps, account), [])
        )
    result: |
      for w in windows return {
        window: w,
        cap_pct: larger(
          larger(get value(codex, w.key), get value(codex_monthly, w.key)),
          larger(get value(claude, w.key), get value(claude_monthly, w.key))
        ),
        paced: is_among(w.key, paced)
      }

  has_caps: some c in account_caps satisfies c.cap_pct != null

  rules_broken: codex_rules.state = "invalid" or claude_rules.state = "invalid"

  stale_after_s:
    description: The staleness bound. Where both files set one, the smaller wins.
    expression: get or else(smaller(codex_rules.value.stale_after_s, claude_rules.value.stale_after_s), default_stale_after_s)

  # The reading.

  age_s: now - reading.value.checked_at

  freshness: reading_freshness(reading.state, age_s, stale_after_s)

  window_states: for c in account_caps[item.cap_pct != null] return window_state(c, reading.value, now)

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
    description: When the first of the account's holds ends, which is the time to look again.
    expression: min(ends(holding))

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
      clears_at: iso(last_end(holding))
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
        reset_at: iso(next_reset),
        windows: holding.key
      } else null

  # The account that is checked is the account that is billed.

  registered: get value(registry.value.accounts, account)

  known_login: if registered = null then null else logins[item.provider = registered.provider][1]

  folder_variable: get or else(known_login.folder_variable, registered.folder_variable)

  login_problem:
    description: Why the account's login cannot be selected. With no registry, the agent bills whichever it finds.
    context:
      known: is_known(registry.state != "missing", registered != null, has_caps)
      other_agent: list contains(logins.provider, program) and program != registered.provider
      described: known_login != null or folder_variable != null and registered.config_dir != null
    result:
      hit: FIRST
      table: |
        row          | registry.state | known | registered = null | other_agent | described || problem
        broken       | "invalid"      | -     | -                 | -           | -         || "spend-cap: " + registry.path + ": " + registry.problem + "; fix the file"
        unknown      | -              | false | -                 | -           | -         || "spend-cap: account " + account + " is not in " + registry.path + "; add it with policygen account add"
        unregistered | -              | -     | true              | -           | -         || null
        other-agent  | -              | -     | -                 | true        | -         || "spend-cap: " + account + " is not a " + program + " account"
        no-folder    | -              | -     | -                 | -           | false     || "spend-cap: " + registry.path + ": " + account + " needs a folder_variable and a config_dir"
        selectable   | -              | -     | -                 | -           | -         || null

  logins_to_drop: if registered = null then [] else other_logins(registered.provider, registered.login_env)

  login_folder:
    description: The account's folder; null for the agent's default. A relative path starts from the spend-cap folder.
    context:
      folder: registered.config_dir
    result:
      hit: FIRST
      table: |
        row      | folder                                    || path
        default  | null                                      || null
        home     | "~"                                       || "~/"
        absolute | starts with(?, "/") or starts with(?, "~/") || folder
        relative | -                                         || substring(registry.path, 1, string length(registry.path) - string length("accounts.json")) + folder

  login_changes:
    description: The variables to unset (NAME) and to export (NAME=value), so that the account's own login pays.
    expression: |
      if folder_variable = null then []
      else append(logins_to_drop, get or else(folder_variable + "=" + login_folder, folder_variable))

  # Starting work, and probes. A stale reading refuses, and a refused agent yields no reading, so where only the agent
  # can yield one, a job is now and then let through as a probe.

  breaches_ahead:
    description: The breached windows whose hold ends ahead. Use only grows until then, so an old reading still shows them.
    expression: breaches[item.ends_at > now]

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
      over-cap     | -           | "over-cap" | -          | -            | -                     | -            | -             | -               || "start"
      capped       | -           | -          | "capped"   | -            | -                     | -            | -             | -               || "spend-cap"
      broken-rules | -           | "held"     | -          | true         | -                     | -            | -             | -               || "unreadable-rules"
      still-capped | -           | -          | -          | -            | > 0                   | -            | -             | -               || "spend-cap"
      no-probes    | -           | -          | -          | -            | -                     | false        | -             | -               || "stale-health"
      session      | -           | "session"  | -          | -            | -                     | -            | -             | -               || "start"
      probe        | -           | -          | -          | -            | -                     | -            | null, <= now  | -               || "probe"
      backing-off  | -           | -          | -          | -            | -                     | -            | -             | not(null)       || "unmeasurable"
      rationed     | -           | -          | -          | -            | -                     | -            | -             | -               || "stale-health"

  at_cap:
    description: The windows that hold the account by its last reading, fresh or not.
    expression: if cap_status = "capped" then holding else breaches_ahead

  held_windows: if admission = "spend-cap" then at_cap else []

  # Routing. The exhaustion threshold is the share USED, and applies with or without a cap.

  provider_rules: if provider = "claude" then claude_rules else codex_rules

  provider_file: if provider = "claude" then claude_file else codex_file

  health_freshness: reading_freshness(health.state, now - health.value.checked_at, stale_after_s)

  health_states: for c in account_caps return window_state(c, health.value, now)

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
      capped     | "spend-cap"           | -                | -        | -                | -                                                || "capped"    | describe(held_windows)                | min(ends(held_windows)[item > now])
      stale      | not("start", "probe") | -                | -        | -                | -                                                || "stale"     | "stale-health"                        | null
      exhausted  | -                     | > 0              | -        | -                | -                                                || "exhausted" | "quota-exhausted(" + exhaustion + ")" | max(resets(exhausted)[item > now])
      unmeasured | -                     | -                | false    | not("fresh")     | false                                            || "unknown"   | "missing-health"                      | null
      available  | -                     | -                | -        | -                | -                                                || null        | "available"                           | null

  verdict:
    description: All that the router and the dispatcher ask about an account.
    context:
      status: report
      admit: admission
      notice: |
        if cap_status = "stale" and start.probes and admission in ("start", "probe") then null
        else advice(warning, cap_status, freshness, count(at_cap), start.probes, account)
      awaits_probe: start.probes and admission = "stale-health"
      held: held_windows.key
      held_description: describe(held_windows)
      held_until: from epoch(if admission = "spend-cap" then last_end(held_windows) else if next_probe_at > now then next_probe_at else null)
      route: routing
      out_of_quota: count(exhausted) > 0
      quota_reset_at: max(resets(exhausted))
      capping: has_caps
      needs_reading: cap_status = "stale" or health_freshness != "fresh"
      checked_at: health.value.checked_at
      bound_s: stale_after_s
      backoff_s: probe_backoff_s
      next_backoff_s: max(stale_after_s, min(2 * max(1, get or else(probe_backoff_s, stale_after_s)), longest_backoff_s))

  # What people see.

  used_up: health_states[item.used_pct >= 100 and (item.reset_at > now or item.reset_at = null and health_freshness = "fresh")]

  shown:
    description: The account's state in a word, what holds it, and when that ends. It decides nothing.
    hit: FIRST
    table: |
      row       | count(at_cap) | cap_status        | count(used_up) || state       | description                                    | clears_at
      capped    | > 0           | -                 | -              || "capped"    | describe(at_cap)                               | iso(last_end(at_cap))
      exhausted | -             | not("unreadable") | > 0            || "exhausted" | "used up(" + string join(used_up.key, ", ") + ")" | iso(max(used_up.reset_at))
      status    | -             | -                 | -              || cap_status  | ""                                             | null

  overview:
    description: What `status` and the page show of an account, with or without caps.
    context:
      status: report
      state: shown.state
      held_by: shown.description
      clears_at: shown.clears_at
      warning: advice(warning, cap_status, freshness, count(at_cap), probes, account)
      usage: for c in account_caps return window_view(c, health.value, now)
      freshness: health_freshness
      checked_at: health.value.checked_at

  prompt_hold:
    description: What makes a hook refuse a person's prompt. A reading that is merely stale does not.
    expression: |
      if count(breaches_ahead) = 0 then null
      else {windows: breaches_ahead.key, description: describe(breaches_ahead), clears_at: last_end(breaches_ahead)}

bindings:
  folder: { variable: SPEND_CAP_DIR, default: ~/.systray-ai }
  clock: { variable: SPEND_CAP_NOW, input: now }
  documents:
    # A faulty cap makes a rules file invalid for its own account alone. Routing reads the files whole.
    codex_rules:
      {
        file: routing_rules.json,
        type: RoutingRules,
        entry: account,
        within: &by_account [account_caps, monthly_caps, paced_caps],
      }
    claude_rules: { file: claude_routing_rules.json, type: RoutingRules, entry: account, within: *by_account }
    codex_file: { file: routing_rules.json, type: RoutingRules }
    claude_file: { file: claude_routing_rules.json, type: RoutingRules }
    registry: { file: accounts.json, type: Registry, entry: account, within: [accounts] }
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
    spend_cap_use:
      description: The gate, which also selects the account's login in this shell when work may start.
      arguments: [account, program]
      print: if refusal = null or login_problem != null then null else to json(refusal)
      stderr: get or else(login_problem, warning)
      set:
        SPEND_CAP_STATUS: cap_status
        SPEND_CAP_WINDOWS: string join(holding.key, ",")
        SPEND_CAP_RESET_AT: get or else(iso(next_reset), "")
        SPEND_CAP_OTHER_LOGINS: string join(logins_to_drop, " ")
      environment: if refusal = null and login_problem = null then login_changes else []
      code: if login_problem != null then 2 else if refusal = null then 0 else 75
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
      arguments: [account, probes]
      returns: overview
    prompt_refusal:
      description: Why a hook refuses a new prompt on the account; null when it does not.
      arguments: [account]
      returns: prompt_hold
    window_caps:
      description: Each window with the account's limit on it, and the staleness bound.
      arguments: [account]
      returns: "{limits: account_caps, bound_s: stale_after_s}"
    routing_rules:
      description: A provider's rules file.
      arguments: [provider]
      returns: provider_file
    route_order:
      description: The accounts that a provider's rules name, without the cost of copying every cap.
      arguments: [provider]
      returns: |
        {
          path: provider_file.path,
          problem: if provider_file.state = "invalid" then provider_file.problem else null,
          default: provider_file.value.default,
          fallback_chain: provider_file.value.fallback_chain,
          capped: concatenate(get entries(provider_file.value.account_caps).key, get entries(provider_file.value.monthly_caps).key)
        }
    account_rules:
      description: A provider's rules file as one account sees it, without the entries of any other.
      arguments: [account, provider]
      returns: provider_rules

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
  a delayed line from a job that was already running does not lower a value:
    decision: merge_window
    given: { source: timed, seen: { used_pct: 70, reset_at: 502, at: 100, began_at: 50 }, stored: *at80, now: 100 }
    expect: keep
  a job that began after the stored reading may lower it:
    decision: merge_window
    given: { source: timed, seen: { used_pct: 70, reset_at: 500, at: 100, began_at: 51 }, stored: *at80, now: 100 }
    expect: take
  a refresh that was overtaken does not lower a value:
    decision: merge_window
    given: { source: refresh, seen: { used_pct: 70, reset_at: 500, at: 100, began_at: 49 }, stored: *at80, now: 100 }
    expect: keep
  any job may report the next window:
    decision: merge_window
    given: { source: timed, seen: { used_pct: 2, reset_at: 900, at: 100, began_at: 1 }, stored: *at80, now: 100 }
    expect: take
  a delayed line from an earlier window is dropped:
    decision: merge_window
    given: { source: timed, seen: { used_pct: 99, reset_at: 400, at: 100, began_at: 1 }, stored: *at80, now: 100 }
    expect: keep
  a share that was stored a moment ago is not stored again:
    decision: merge_window
    given: { source: timed, seen: { used_pct: 80, reset_at: 500, at: 54.9 }, stored: *at80, bound_s: 900, now: 55 }
    expect: repeat
  a response confirms a share that holds steady:
    decision: merge_window
    given: { source: timed, seen: { used_pct: 80, reset_at: 500, at: 55 }, stored: *at80, bound_s: 900, now: 55 }
    expect: take
  a short staleness bound has it confirmed sooner:
    decision: merge_window
    given: { source: timed, seen: { used_pct: 80, reset_at: 500, at: 50.2 }, stored: *at80, bound_s: 2, now: 51 }
    expect: take
  a month of 43,800 minutes is 30d: { decision: window_key, given: { length_minutes: 43800 }, expect: 30d }
  a day is no window: { decision: window_key, given: { length_minutes: 1440 }, expect: null }
  a monthly cap holds:
    decision: cap_status
    given:
      account: a
      now: 1
      codex_rules: { state: ok, value: { monthly_caps: { a: { 30d: 10 } } } }
      claude_rules: *absent
      reading: { state: ok, value: { monthly_used_pct: 90, checked_at: 1 } }
    expect: capped
  # In the paced examples the week runs from 0 to 604800, and a cap of 30 leaves 10% a day.
  the first part is released at the window's start:
    decision: over_limit
    given:
      { seen: { used_pct: 9.999999, reset_at: 604800 }, limit: &paced { key: 7d, cap_pct: 30, paced: true }, now: 0 }
    expect: false
  a day's part is used up until the next is released:
    {
      decision: over_limit,
      given: { seen: &dayOne { used_pct: 10, reset_at: 604800 }, limit: *paced, now: 86399 },
      expect: true,
    }
  the next part frees it: { decision: over_limit, given: { seen: *dayOne, limit: *paced, now: 86400 }, expect: false }
  what is unspent carries over:
    {
      decision: over_limit,
      given: { seen: { used_pct: 39, reset_at: 604800 }, limit: *paced, now: 259200 },
      expect: false,
    }
  with no known reset the plain cap applies:
    { decision: over_limit, given: { seen: { used_pct: 69 }, limit: *paced, now: 0 }, expect: false }
  pacing never releases the reserve:
    {
      decision: over_limit,
      given: { seen: { used_pct: 70, reset_at: 604800 }, limit: *paced, now: 604799 },
      expect: true,
    }
  a seventh of 90% is not rounded down:
    decision: over_limit
    given: { seen: { used_pct: 12.857142, reset_at: 604800 }, limit: { key: 7d, cap_pct: 10, paced: true }, now: 0 }
    expect: false
  a paced account is held until enough has been released:
    decision: shown
    given:
      account: a
      now: 1000
      codex_rules: *absent
      claude_rules: { state: ok, value: { account_caps: { a: { 7d: 30 } }, paced_caps: { a: [7d] } } }
      reading: &ahead { state: ok, value: { secondary_used_pct: 25, secondary_reset_at: 604800, checked_at: 1000 } }
      health: *ahead
    expect: { state: capped, description: "capped(7d=25% used, ahead of its pace)", clears_at: "1970-01-03T00:00:00Z" }
  an old reading at a cap still shows as capped:
    decision: shown
    given: { account: a, now: 5000, codex_rules: *absent, claude_rules: *cap10, reading: *used90, health: *used90 }
    expect: { state: capped, description: capped(7d=10% left <= 10%), clears_at: "1970-01-02T00:00:00Z" }
  an account with no cap and nothing left shows as exhausted:
    decision: shown
    given:
      account: a
      now: 5000
      codex_rules: *absent
      claude_rules: *absent
      reading: *absent
      health: { state: ok, value: { primary_used_pct: 100, primary_reset_at: 7200, checked_at: 1 } }
    expect: { state: exhausted, description: used up(5h), clears_at: "1970-01-01T02:00:00Z" }
  a hook refuses on an old reading at a cap:
    decision: prompt_hold
    given: { account: a, now: 5000, codex_rules: *absent, claude_rules: *cap10, reading: *used90 }
    expect: { windows: [7d], description: capped(7d=10% left <= 10%), clears_at: 86400 }
  a hook refuses nothing once the window has reset:
    decision: prompt_hold
    given: { account: a, now: 86400, codex_rules: *absent, claude_rules: *cap10, reading: *used90 }
    expect: null
  a job that inherits a person's leave to spend the reserve is still refused:
    { decision: hook_refuses, given: { supervised: true, over_cap: true, other_login: false }, expect: true }
  a job that pays with a key of its own is not refused:
    { decision: hook_refuses, given: { supervised: true, over_cap: false, other_login: true }, expect: false }
  an account keeps the login variable that is its own:
    { decision: other_logins, given: { vendor: codex, login_env: [CODEX_API_KEY] }, expect: [CODEX_ACCESS_TOKEN] }
  a second account selects its folder and drops the logins that are not its own:
    decision: login_changes
    given:
      account: a
      registry:
        state: ok
        path: /caps/accounts.json
        value: { accounts: { a: { provider: codex, config_dir: spare, login_env: [CODEX_ACCESS_TOKEN] } } }
    expect: [CODEX_API_KEY, CODEX_HOME=/caps/spare]
  an account in the default folder unsets the folder's variable:
    decision: login_changes
    given: { account: a, registry: &one_codex { state: ok, value: { accounts: { a: { provider: codex } } } } }
    expect: [CODEX_API_KEY, CODEX_ACCESS_TOKEN, CODEX_HOME]
  one provider's account does not pay for another's agent:
    decision: login_problem
    given: { account: a, program: claude, registry: *one_codex, codex_rules: *absent, claude_rules: *absent }
    expect: "spend-cap: a is not a claude account"
  with no registry any name passes:
    decision: login_problem
    given: { account: b, registry: *absent, codex_rules: *absent, claude_rules: *absent }
    expect: null
  a misspelt name is not known:
    { decision: is_known, given: { has_registry: true, registered: false, capping: false }, expect: false }
  a person may spend the reserve:
    decision: admission
    given:
      { account: a, now: 1000, start: { kind: over-cap }, codex_rules: *absent, claude_rules: *cap10, reading: *used90 }
    expect: start
  a probe that reports no share is stopped:
    { decision: unreported, given: { status: stale, capping: true, is_probe: true, refreshes: false }, expect: stop }
  any other job that reports no share is only told:
    { decision: unreported, given: { status: stale, capping: true, is_probe: false, refreshes: false }, expect: tell }
  an account that is refreshed needs no share from its jobs:
    { decision: unreported, given: { status: clear, capping: true, is_probe: false, refreshes: true }, expect: null }
  a fresh reading that is a poll old is renewed before a start:
    decision: refresh_first
    given: { needs_reading: false, capping: true, checked_at: 40, poll_s: 60, now: 100 }
    expect: 60
  one window does not vouch for another that is capped:
    decision: advances_checked_at
    given: { merges: [{ action: take, used_pct: 5 }, { action: keep, used_pct: 50, cap_pct: 10 }] }
    expect: false
  a breach is news enough:
    decision: advances_checked_at
    given:
      {
        merges:
          [{ action: take, used_pct: 90, cap_pct: 10, over_limit: true }, { action: keep, used_pct: 50, cap_pct: 10 }],
      }
    expect: true
  a refusal gives the earliest cap reset:
    decision: route_refusal
    given:
      {
        blocks:
          [{ cause: capped, reset_at: 120 }, { cause: exhausted, reset_at: 5 }, { cause: capped, reset_at: 60.9 }],
      }
    expect: { reason: all-accounts-capped, resume_at: "1970-01-01T00:01:00Z" }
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
  a capped account starts nothing: if fail_safe.kill and start.kind != "over-cap" then admission = "spend-cap" else true
  held work starts only on a release or as the probe: |
    if start.kind = "held" and admission = "start" then fail_safe.release else true
  using more never lifts a cap:
    for: { less: UsedPct, more: UsedPct, cap: CapPct }
    claim: if less <= more and breached(less, cap) then breached(more, cap) else true
