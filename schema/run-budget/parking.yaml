# yaml-language-server: $schema=../decisions.schema.json
# When an empty quota parks, and for how long.
include: [examples/parking.yaml]

functions:
  refusal_kind:
    description: What a wrapper's refusal line means. Only exit 75 makes it one.
    parameters: { code: ExitCode, reason: MaybeText, has_time: Flag }
    hit: FIRST
    table: |
      row      | code | reason                                             | has_time || kind
      cap-gate | 75   | "spend-cap", "stale-health", "all-accounts-capped" | -        || "gate"
      later    | 75   | -                                                  | true     || "quota"
      failure  | -    | -                                                  | -        || null

  quota_error:
    description: >-
      What a quota error from a live process does. `errors` are those in the window since the last success,
      this one included; `reset_in_ms` is null when it states no reset.
    parameters: { retry_notice: Flag, reset_in_ms: MaybeSpan, errors: Count }
    hit: FIRST
    table: |
      row          | retry_notice | reset_in_ms      | errors          || action
      retry-notice | true         | -                | -               || "ignore"
      far-reset    | -            | >= short_wait_ms | -               || "park"
      stuck        | -            | -                | >= stuck_errors || "park"
      may-pass     | -            | -                | -               || "count"

  counts_toward_stuck:
    description: Whether an earlier quota error still counts.
    parameters: { age_ms: Span }
    expression: age_ms <= stuck_window_ms

  park:
    description: >-
      When a quota park ends, for `run` and the daemon alike. `parked_until_ms` is the park already in force, if any: a
      group's members that fail together take one backoff step, not one each. A time that has come is tried once more
      after a moment, and from then on it is no reset.
    parameters:
      { now_ms: Instant, reset_ms: MaybeInstant, parked_until_ms: MaybeInstant, backoff_ms: Span, backed_off: Flag }
    hit: FIRST
    table: |
      row          | reset_ms  | parked_until_ms | backed_off || until_ms                            | backs_off
      stated-reset | > now_ms  | -               | -          || clamp_reset(reset_ms, now_ms)       | false
      parked       | -         | > now_ms        | -          || parked_until_ms                     | false
      just-come    | not(null) | -               | false      || now_ms + min(backoff_ms, moment_ms) | true
      no-reset     | -         | -               | -          || now_ms + backoff_ms                 | true

  clamp_reset:
    description: A stated reset, cut so that a mangled or hostile message cannot park a harness for ever.
    parameters: { reset_ms: Instant, now_ms: Instant }
    expression: min(reset_ms, now_ms + longest_park_ms)

  next_backoff:
    description: The first wait, or double the previous one, up to a limit. For parks and restarts alike.
    parameters: { previous_ms: MaybeSpan, first_ms: Span, max_ms: Span }
    type: Span
    hit: FIRST
    table: |
      row     | previous_ms || wait_ms
      first   | null        || min(first_ms, max_ms)
      doubled | -           || min(max(previous_ms * 2, first_ms), max_ms)

  parks_spent:
    description: Whether a task has been parked as often as it may be.
    parameters: { parks: Count, max_parks: MaybeCount }
    expression: runs_spent(parks, max_parks)

  recheck_at:
    description: When a task that an account holds asks again, at the reset or after one poll if that is sooner.
    parameters: { now_ms: Instant, reset_ms: MaybeInstant, poll_ms: Short }
    hit: FIRST
    table: |
      row        | reset_ms - now_ms || at_ms
      reset-soon | (0..poll_ms]      || get or else(reset_ms, now_ms)
      next-poll  | -                 || now_ms + poll_ms

invariants:
  a retry notice never parks:
    for: { reset_in_ms: MaybeSpan, errors: Count }
    claim: quota_error(true, reset_in_ms, errors) != "park"
  no stated reset parks for more than 8 days:
    for: { reset_ms: Instant, now_ms: Instant }
    claim: clamp_reset(reset_ms, now_ms) <= now_ms + 691200000
  a backoff never passes its limit:
    for: { previous_ms: MaybeSpan, first_ms: Span, max_ms: Span }
    claim: next_backoff(previous_ms, first_ms, max_ms) <= max_ms
