# yaml-language-server: $schema=../decisions.schema.json
# What the end of a process means, and what starts next.
include: [examples/jobs.yaml]

functions:
  exit_disposition:
    description: >-
      What the end of a process means, for `run` and the daemon alike. The job is at its `end`, or waits to `continue`,
      or is tried again after a backoff (`retry`) or without its conversation (`afresh`). Only `exit` reaches a
      resident's restart policy, and `halt` gives a resident up at once. `parks` starts a quota park.
    parameters: { it: Ending }
    expression: if it.stopped_for = null then own_exit(it) else after_stop(it.stopped_for, it.failure, it.resumable)

  after_stop:
    description: The disposition of a process that was stopped, whatever its exit code.
    parameters: { cause: StopCause, failure: Failure, resumable: Flag }
    hit: FIRST
    table: |
      row           | cause                      | failure | resumable || outcome           | next       | parks
      parked        | "quota"                    | -       | -         || "quota_parked"    | "continue" | true
      run-cap       | "run-cap"                  | -       | -         || "budget_exceeded" | "end"      | false
      period-cap    | "cost", "runs", "reserved" | -       | -         || "budget_exceeded" | "continue" | false
      unpriced      | "unmeasurable"             | -       | -         || "budget_exceeded" | "continue" | false
      spend-cap     | "account"                  | -       | -         || "spend_capped"    | "continue" | false
      closed        | "hours", "shutdown"        | -       | -         || "stopped"         | "continue" | false
      stopped       | "operator"                 | -       | -         || "stopped"         | "end"      | false
      recovered     | "lost"                     | -       | true      || "interrupted"     | "continue" | false
      lost          | "lost"                     | -       | -         || "interrupted"     | "end"      | false
      quota-timeout | "timeout"                  | "quota" | -         || "quota_parked"    | "end"      | true
      timed-out     | "timeout"                  | -       | -         || "timeout"         | "exit"     | false

  own_exit:
    description: The disposition of a process that ended by itself.
    parameters: { it: Ending }
    columns:
      failure: it.failure
      resumed: it.resumed
      own: it.own
      retry: it.resumable and it.retries < count(retry_waits_ms)
      zero: it.exit_zero
    hit: FIRST
    table: |
      row         | failure                | resumed | own  | retry | zero || outcome           | next       | parks
      quota       | "quota"                | -       | -    | -     | -    || "quota_parked"    | "continue" | true
      own-gate    | "gate"                 | -       | -    | -     | -    || "spend_capped"    | "continue" | true
      own-budget  | "own-budget"           | -       | -    | -     | -    || "budget_exceeded" | "exit"     | false
      no-history  | "no-conversation"      | true    | -    | -     | -    || "failed"          | "afresh"   | false
      bad-history | "history-refused"      | true    | -    | -     | -    || "failed"          | "afresh"   | false
      transport   | "transport", "timeout" | -       | true | true  | -    || "failed"          | "retry"    | false
      logged-out  | "auth"                 | -       | true | -     | -    || "failed"          | "halt"     | false
      clean       | null                   | -       | -    | -     | true || "success"         | "exit"     | false
      crashed     | -                      | -       | -    | -     | -    || "failed"          | "exit"     | false

  retry_wait_ms:
    description: The wait before a job is tried again after a transport error. `retries` are those that it has had.
    parameters: { retries: Few }
    expression: get or else(retry_waits_ms[retries + 1], max(retry_waits_ms))

  start_kind:
    description: >-
      How a job's next process starts. An agent that is meant to resume and cannot starts `afresh`, but is not paid for
      the same work without end. Any other command, or one that was told to, does a plain `restart`. So does an agent
      whose conversation was never `answered`, as that may not hold its prompt yet.
    parameters: { attempts: Count, resumes: Flag, can_resume: Flag, answered: Flag, fresh_starts: Count }
    hit: FIRST
    table: |
      row        | attempts | resumes | can_resume | answered | fresh_starts        || kind
      first      | 0        | -       | -          | -        | -                   || "start"
      restart    | -        | false   | -          | -        | -                   || "restart"
      unanswered | -        | -       | true       | false    | -                   || "restart"
      resume     | -        | -       | true       | true     | -                   || "resume"
      afresh     | -        | -       | -          | -        | < most_fresh_starts || "afresh"
      enough     | -        | -       | -          | -        | -                   || "give-up"

  ran_stably:
    description: Whether a process lived long enough to end a row of crashes.
    parameters: { ran_ms: Span, stable_ms: Span, succeeded: Flag }
    hit: FIRST
    table: |
      row         | succeeded | ran_ms             || stable
      long-lived  | -         | >= stable_ms       || true
      did-its-job | true      | >= stable_clean_ms || true
      short-lived | -         | -                  || false

  crash_count:
    description: The crashes in a row after a resident's own exit, and whether its backoff starts over.
    parameters: { before: Few, stable: Flag, succeeded: Flag }
    table: |
      row         | stable | succeeded | before || crashes    | starts_over
      did-its-job | true   | true      | -      || 0          | true
      late-crash  | true   | false     | -      || 1          | true
      first       | false  | -         | 0      || 1          | true
      another     | false  | -         | > 0    || before + 1 | false

  restart:
    description: What follows a resident's own exit. `crashes` is the number in a row, this one included.
    parameters: { policy: Restart, succeeded: Flag, crashes: Count, max_crashes: Count }
    hit: FIRST
    table: |
      row        | policy                | succeeded | crashes        || action
      finished   | "on-failure", "never" | true      | -              || "finish"
      no-restart | "never"               | -         | -              || "give-up"
      crash-loop | -                     | -         | >= max_crashes || "give-up"
      back-off   | -                     | -         | -              || "restart"

invariants:
  a quota exit never reaches the restart policy:
    for: { it: Ending }
    claim: it.failure != "quota" or exit_disposition(it).next != "exit"
  a process that was stopped or refused is never a success:
    for: { it: Ending }
    claim: exit_disposition(it).outcome != "success" or (it.stopped_for = null and it.failure = null)
  a plain command that failed is never run again for it:
    for: { it: Ending }
    claim: it.resumable or exit_disposition(it).next != "retry"
