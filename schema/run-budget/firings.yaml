# yaml-language-server: $schema=../decisions.schema.json
# What becomes of a one-shot's firings.
include: [examples/firings.yaml]

functions:
  obstacle:
    description: The first thing that keeps a firing from starting, or `admitted`. `action` is admission's.
    parameters: { it: Firing, action: Action }
    hit: FIRST
    table: |
      row           | it.enabled | it.manual | action   | it.busy | it.backing_off | it.faulty || cause
      disabled      | false      | false     | -        | -       | -              | -         || "disabled"
      held          | -          | -         | "refuse" | -       | -              | -         || "held"
      overlap       | -          | -         | -        | true    | -              | -         || "overlap"
      backing-off   | -          | -         | -        | -       | true           | -         || "backoff"
      misconfigured | -          | -         | -        | -       | -              | true      || "misconfigured"
      no-slot       | -          | -         | "queue"  | -       | -              | -         || "queued"
      none          | -          | -         | -        | -       | -              | -         || "admitted"

  placement:
    description: >-
      Where a firing goes next, and why. `admission` is a start. An `owed` firing is an interrupted job or a catch-up
      run, which waits for as long as it must. `skipped` says that the ledger records it as skipped.
    parameters: { it: Firing, action: Action }
    columns:
      cause: obstacle(it, action)
      earns_run: it.enabled and it.catches_up
    hit: FIRST
    table: |
      row         | cause      | it.owed | earns_run | it.skips || to            | because | skipped
      start       | "admitted" | -       | -         | -        || "admission"   | cause   | false
      no-slot     | "queued"   | -       | -         | -        || "concurrency" | cause   | false
      backing-off | "backoff"  | -       | -         | -        || "release"     | cause   | false
      disabled    | "disabled" | -       | -         | -        || "nowhere"     | cause   | true
      owed        | -          | true    | -         | -        || "release"     | cause   | false
      catch-up    | "held"     | -       | true      | -        || "release"     | cause   | true
      overlap     | "overlap"  | -       | -         | false    || "overlap"     | cause   | false
      dropped     | -          | -       | -         | -        || "nowhere"     | cause   | true

  arrival:
    description: >-
      What a new firing does about those that wait: it goes `behind` them, takes the last one's place (`supersede`), or
      `join`s the last. An operator's trigger that `lifts` every hold gives work that is owed its chance now (`hurry`).
    parameters: { last: Waiting, interrupted: Flag, on_overlap: Overlap, lifts: Flag }
    hit: FIRST
    table: |
      row       | last          | lifts | interrupted | on_overlap || action
      alone     | null          | -     | -           | -          || "behind"
      try-now   | -             | true  | true        | -          || "hurry"
      try-next  | -             | true  | -           | "each"     || "hurry"
      apiece    | -             | -     | -           | "each"     || "behind"
      replaces  | "interrupted" | -     | -           | "replace"  || "supersede"
      after-it  | "interrupted" | -     | -           | -          || "behind"
      same-debt | "catch-up"    | -     | -           | -          || "supersede"
      coalesced | -             | -     | -           | -          || "join"

  queue_full:
    description: Whether a harness has as many firings, or webhook bodies, waiting as it may.
    parameters: { waiting: Count }
    expression: waiting >= longest_queue

  scheduled_firing:
    description: What becomes of a schedule's firing that is noticed late, after downtime or sleep.
    parameters: { late_ms: Span, catch_up: Flag }
    hit: FIRST
    table: |
      row      | late_ms        | catch_up || firing
      punctual | <= punctual_ms | -        || "schedule"
      catch-up | -              | true     || "catch_up"
      missed   | -              | -        || "missed"

invariants:
  owed work is dropped only with its harness:
    for: { it: Firing, action: Action }
    claim: if it.owed and it.enabled then placement(it, action).to != "nowhere" else true
  only what admission admits is started:
    for: { it: Firing, action: Action }
    claim: placement(it, action).to != "admission" or action = "admit"
