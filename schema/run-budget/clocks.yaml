# yaml-language-server: $schema=../decisions.schema.json
# When a lease ends, and what a clock that was wrong has left behind.
include: [examples/clocks.yaml]

functions:
  lasts:
    description: Whether a park, lease or backoff is still on. It ends at its instant, not after it.
    parameters: { until_ms: MaybeInstant, now_ms: Instant }
    expression: until_ms != null and now_ms < until_ms

  host_lease:
    description: >-
      What a host does about its claim to a shared ledger. It stops its runs before other hosts give their slots away.
    parameters: { age_ms: Short, lease_ms: Short }
    hit: FIRST
    table: |
      row    | age_ms * 3      | age_ms * 4  || action
      ending | >= lease_ms * 2 | -           || "fence"
      due    | -               | >= lease_ms || "renew"
      fresh  | -               | -           || "keep"

  horizon:
    description: The latest date that a record can have, if the clock was right when it was written.
    parameters: { now_ms: Instant }
    expression: now_ms + furthest_ahead_ms

  dated_ahead:
    description: Whether something was written under a clock that has since been set far back.
    parameters: { at_ms: Instant, now_ms: Instant }
    expression: at_ms > horizon(now_ms)

  wrong_clock:
    description: >-
      What becomes of records that are dated ahead. They count until the budget day on which they were noticed has
      ended, so that setting the clock back refunds nothing. Then they `move` to that day, so that the hold ends.
    parameters: { ahead: Flag, noticed_ms: MaybeInstant, day_start_ms: Instant }
    hit: FIRST
    table: |
      row       | ahead | noticed_ms     || action
      all-well  | false | null           || "leave"
      caught-up | false | -              || "forget"
      noticed   | -     | null           || "note"
      day-over  | -     | < day_start_ms || "move"
      same-day  | -     | -              || "leave"
