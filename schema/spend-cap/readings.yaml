# yaml-language-server: $schema=../decisions.schema.json
# Taking a reading: which window it is of, whether it replaces the stored one, and when to ask for another.

include: [examples/readings.yaml, examples/merging.yaml]

functions:
  window_key:
    description: A window is known by its length. Some Codex builds report it a minute short, and months differ.
    parameters: { length_minutes: Seconds }
    expression: windows[abs(minutes - length_minutes) <= slack_minutes][1].key

  believed:
    description: A stored time, unless it is so far ahead that a wrong clock wrote it.
    parameters: { time_s: MaybeEpoch, now: Epoch }
    expression: if time_s > now + clock_skew_s then null else min(time_s, now)

  window_order:
    description: >-
      Whether new values belong to the stored window, or to an earlier or a later one. Reported resets waver a little,
      and a window with no known reset has ended one length after it was read.
    parameters: { seen: WindowValue, stored: WindowValue, length_s: Delay, now: Epoch }
    columns:
      ends_at: get or else(stored.reset_at, stored.at + length_s)
    hit: FIRST
    table: |
      row     | ends_at | seen.reset_at - stored.reset_at || order
      ended   | <= now  | -                               || "ended"
      later   | -       | > clock_skew_s                  || "later"
      earlier | -       | < -clock_skew_s                 || "earlier"
      same    | -       | -                               || "same"

  is_misdated:
    description: Whether new values are dated in the future, or before the stored ones. Some are dated to the second.
    parameters: { source: Source, seen: WindowValue, stored: WindowValue, now: Epoch }
    hit: FIRST
    table: |
      row         | source         | seen.used_pct     | seen.at              || misdated
      from-future | -              | -                 | > now + clock_skew_s || true
      older       | -              | -                 | < floor(stored.at)   || true
      just-older  | not("untimed") | < stored.used_pct | < stored.at          || true
      in-order    | -              | -                 | -                    || false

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

  merge_untrusted:
    description: What becomes of a stored window when the new values may be a delayed line, or an old one sent again.
    parameters: { source: null, seen: null, stored: null, order: null, now: null }
    hit: FIRST
    table: |
      row            | source    | order     | seen.used_pct     | seen.reset_at     || action
      reset-past     | "untimed" | -         | -                 | <= now            || "keep"
      earlier-window | -         | "earlier" | -                 | -                 || "keep"
      idle-reset     | "untimed" | "same"    | -                 | < stored.reset_at || "keep"
      delayed        | -         | "same"    | < stored.used_pct | -                 || "keep"
      resent         | "untimed" | "same"    | stored.used_pct   | -                 || "repeat"
      news           | -         | -         | -                 | -                 || "take"

  merge_window:
    description: >-
      What becomes of a stored window when a new reading arrives. A null share means that the reading omits it.
      A job that keeps confirming a share costs a write every few seconds, or ten in a staleness bound.
    parameters: { source: Source, seen: WindowValue, stored: WindowValue, length_s: Delay, bound_s: Bound, now: Epoch }
    columns:
      order: window_order(seen, stored, length_s, now)
      misdated: is_misdated(source, seen, stored, now)
      settles_at: stored.at + min(confirm_every_s, decimal(bound_s / 10, 3))
      trusted: may_lower(source, seen, stored)
      if_untrusted: merge_untrusted(source, seen, stored, window_order(seen, stored, length_s, now), now)
    hit: FIRST
    outputs: { action: { type: MergeAction } }
    table: |
      row            | source    | seen.used_pct   | order   | misdated | seen.at      | trusted || action
      lapsed         | "refresh" | null            | "ended" | -        | -            | -       || "clear"
      omitted        | -         | null            | -       | -        | -            | -       || "keep"
      misdated       | -         | -               | -       | true     | -            | -       || "keep"
      just-confirmed | "timed"   | stored.used_pct | "same"  | -        | < settles_at | -       || "repeat"
      trusted        | -         | -               | -       | -        | -            | true    || "take"
      untrusted      | -         | -               | -       | -        | -            | -       || if_untrusted

  merged_reset:
    description: A value that comes with no reset time keeps the stored one while that is ahead.
    parameters: { seen: WindowValue, stored: WindowValue }
    expression: if seen.reset_at = null and stored.reset_at > seen.at then stored.reset_at else seen.reset_at

  over_limit:
    description: Whether values that have just been seen would hold their window.
    parameters: { seen: WindowValue, limit: Limit, now: Epoch }
    context:
      window: windows[key = limit.key][1]
      next_part: if limit.paced then next_part_at(window, limit.cap_pct, seen.used_pct, seen.reset_at) else null
    result: window_hold(breached(seen.used_pct, limit.cap_pct), next_part, now) != null

  advances_checked_at:
    description: A reading is made fresh by news that breaches a cap, or that covers every stored window with one.
    parameters: { merges: Merges }
    context:
      news: some merge in merges satisfies merge.action = "take"
      breach: some merge in merges satisfies merge.action != "keep" and merge.over_limit
      gap: some merge in merges satisfies merge.action = "keep" and merge.used_pct != null and merge.cap_pct != null
    result: news and (breach or not(gap))

  refresh_due:
    description: One refresh a poll serves every process. A timer may fire a little early.
    parameters: { refreshed_at: MaybeEpoch, poll_s: Seconds, now: Epoch }
    expression: if now - believed(refreshed_at, now) < poll_s - poll_s / 10 then false else true

decisions:
  # `health` is the same entry as `reading`, but is read for an account without caps too.

  health_freshness: freshness_of(health, rules.bound_s, now)

  health_states: for limit in rules.limits return window_state(limit, health.value, now)

  refresh_first:
    description: >-
      Before work starts its account is refreshed, unless any process did so within this many seconds; null for no
      refresh. Work that polls renews a fresh reading too, or a string of short jobs would never take one.
    columns:
      due: poll_s != null and refresh_due(health.value.checked_at, poll_s, now)
    hit: FIRST
    table: |
      row        | cap_status | health_freshness | rules.has_caps | due  || every_s
      stale      | "stale"    | -                | -              | -    || smaller(poll_s, shared_refresh_s)
      unmeasured | -          | not("fresh")     | -              | -    || smaller(poll_s, shared_refresh_s)
      a-poll-old | -          | -                | true           | true || poll_s
      recent     | -          | -                | -              | -    || null
