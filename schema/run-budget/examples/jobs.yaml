# yaml-language-server: $schema=../../decisions.schema.json
examples:
  a quota exit is a park, and the job goes on after it:
    decision: exit_disposition
    given: { it: { failure: quota } }
    expect: { outcome: quota_parked, next: continue, parks: true }
  so is a stop for a quota:
    decision: exit_disposition
    given: { it: { stopped_for: quota } }
    expect: { outcome: quota_parked, next: continue, parks: true }
  a per-run cap ends a job for good:
    decision: exit_disposition
    given: { it: { stopped_for: run-cap } }
    expect: { outcome: budget_exceeded, next: end, parks: false }
  a period's cap does not:
    decision: exit_disposition
    given: { it: { stopped_for: cost } }
    expect: { outcome: budget_exceeded, next: continue, parks: false }
  exit 0 after a spend cap is no success:
    decision: exit_disposition
    given: { it: { stopped_for: account, exit_zero: true } }
    expect: { outcome: spend_capped, next: continue, parks: false }
  a shutdown only interrupts:
    decision: exit_disposition
    given: { it: { stopped_for: shutdown } }
    expect: { outcome: stopped, next: continue, parks: false }
  stop ends a job for good:
    decision: exit_disposition
    given: { it: { stopped_for: operator } }
    expect: { outcome: stopped, next: end, parks: false }
  a lost conversation is picked up:
    decision: exit_disposition
    given: { it: { stopped_for: lost, resumable: true } }
    expect: { outcome: interrupted, next: continue, parks: false }
  a lost plain command never runs twice:
    decision: exit_disposition
    given: { it: { stopped_for: lost } }
    expect: { outcome: interrupted, next: end, parks: false }
  a timeout is a failure however the process exits:
    decision: exit_disposition
    given: { it: { stopped_for: timeout, exit_zero: true } }
    expect: { outcome: timeout, next: exit, parks: false }
  and final even on an empty quota:
    decision: exit_disposition
    given: { it: { stopped_for: timeout, failure: quota } }
    expect: { outcome: quota_parked, next: end, parks: true }
  a wrapper's own gate is waited for:
    decision: exit_disposition
    given: { it: { failure: gate } }
    expect: { outcome: spend_capped, next: continue, parks: true }
  an agent's own budget is not passed again:
    decision: exit_disposition
    given: { it: { failure: own-budget } }
    expect: { outcome: budget_exceeded, next: exit, parks: false }
  a refused history is dropped:
    decision: exit_disposition
    given: { it: { failure: history-refused, resumed: true } }
    expect: { outcome: failed, next: afresh, parks: false }
  a user's own wrong id is a failure:
    decision: exit_disposition
    given: { it: { failure: no-conversation } }
    expect: { outcome: failed, next: exit, parks: false }
  a third transport error is retried:
    decision: exit_disposition
    given: { it: { failure: transport, resumable: true, own: true, retries: 2 } }
    expect: { outcome: failed, next: retry, parks: false }
  a fourth is not:
    decision: exit_disposition
    given: { it: { failure: transport, resumable: true, own: true, retries: 3 } }
    expect: { outcome: failed, next: exit, parks: false }
  nor is that of a plain command:
    decision: exit_disposition
    given: { it: { failure: transport, own: true } }
    expect: { outcome: failed, next: exit, parks: false }
  nor a tool's:
    decision: exit_disposition
    given: { it: { failure: transport, resumable: true } }
    expect: { outcome: failed, next: exit, parks: false }
  an expired login is not retried:
    decision: exit_disposition
    given: { it: { failure: auth, own: true } }
    expect: { outcome: failed, next: halt, parks: false }
  exit 0 is a success:
    decision: exit_disposition
    given: { it: { exit_zero: true } }
    expect: { outcome: success, next: exit, parks: false }
  but not after a hook's refusal:
    decision: exit_disposition
    given: { it: { failure: hook-refused, exit_zero: true } }
    expect: { outcome: failed, next: exit, parks: false }
  any other failure is a crash:
    { decision: exit_disposition, given: { it: {} }, expect: { outcome: failed, next: exit, parks: false } }
  a conversation that is gone is given up:
    decision: exit_disposition
    given: { it: { failure: no-conversation, resumed: true } }
    expect: { outcome: failed, next: afresh, parks: false }
  a resumed agent that crashes keeps its conversation:
    decision: exit_disposition
    given: { it: { resumed: true } }
    expect: { outcome: failed, next: exit, parks: false }
  a job that had no price continues once it has one:
    decision: exit_disposition
    given: { it: { stopped_for: unmeasurable } }
    expect: { outcome: budget_exceeded, next: continue, parks: false }
  an expired login is no transport error:
    decision: exit_disposition
    given: { it: { failure: auth, own: true, resumable: true } }
    expect: { outcome: failed, next: halt, parks: false }
  an agent that times out is not resumed:
    decision: exit_disposition
    given: { it: { stopped_for: timeout, resumable: true } }
    expect: { outcome: timeout, next: exit, parks: false }

  the first retry is quick: { decision: retry_wait_ms, given: { retries: 0 }, expect: 2000 }
  the third is not: { decision: retry_wait_ms, given: { retries: 2 }, expect: 18000 }
  each waits three times as long: { decision: retry_wait_ms, given: { retries: 1 }, expect: 6000 }
  no wait is longer than the last: { decision: retry_wait_ms, given: { retries: 3 }, expect: 18000 }

  a first start is just that:
    decision: start_kind
    given: { attempts: 0, resumes: true, can_resume: false, answered: true, fresh_starts: 0 }
    expect: start
  an agent resumes:
    decision: start_kind
    given: { attempts: 9, resumes: true, can_resume: true, answered: true, fresh_starts: 3 }
    expect: resume
  any other command restarts:
    decision: start_kind
    given: { attempts: 9, resumes: false, can_resume: false, answered: true, fresh_starts: 3 }
    expect: restart
  an agent that cannot resume starts afresh:
    decision: start_kind
    given: { attempts: 3, resumes: true, can_resume: false, answered: true, fresh_starts: 2 }
    expect: afresh
  three times at most:
    decision: start_kind
    given: { attempts: 4, resumes: true, can_resume: false, answered: true, fresh_starts: 3 }
    expect: give-up
  a conversation that was never answered may lack its prompt:
    decision: start_kind
    given: { attempts: 1, resumes: true, can_resume: true, answered: false, fresh_starts: 0 }
    expect: restart

  ten minutes of life end a row of crashes:
    { decision: ran_stably, given: { stable_ms: 600000, ran_ms: 600000, succeeded: false }, expect: true }
  so do ten seconds and a clean exit:
    { decision: ran_stably, given: { stable_ms: 600000, ran_ms: 10000, succeeded: true }, expect: true }
  exiting 0 at once is still a loop:
    { decision: ran_stably, given: { stable_ms: 600000, ran_ms: 9999, succeeded: true }, expect: false }

  a good run clears the crashes:
    decision: crash_count
    given: { before: 4, stable: true, succeeded: true }
    expect: { crashes: 0, starts_over: true }
  a crash after a long life is the first:
    decision: crash_count
    given: { before: 4, stable: true, succeeded: false }
    expect: { crashes: 1, starts_over: true }
  a first quick exit starts the backoff:
    decision: crash_count
    given: { before: 0, stable: false, succeeded: true }
    expect: { crashes: 1, starts_over: true }
  another adds to the row:
    decision: crash_count
    given: { before: 4, stable: false, succeeded: false }
    expect: { crashes: 5, starts_over: false }

  the ninth crash restarts:
    { decision: restart, given: { policy: always, succeeded: false, crashes: 9, max_crashes: 10 }, expect: restart }
  the tenth crash gives up:
    { decision: restart, given: { policy: always, succeeded: false, crashes: 10, max_crashes: 10 }, expect: give-up }
  on-failure lets a clean exit finish:
    { decision: restart, given: { policy: on-failure, succeeded: true, crashes: 1, max_crashes: 10 }, expect: finish }
  always restarts a clean exit too:
    { decision: restart, given: { policy: always, succeeded: true, crashes: 1, max_crashes: 10 }, expect: restart }
  never gives up at the first crash:
    { decision: restart, given: { policy: never, succeeded: false, crashes: 1, max_crashes: 10 }, expect: give-up }
