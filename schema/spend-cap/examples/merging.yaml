# yaml-language-server: $schema=../../decisions.schema.json
# What becomes of a stored window. Unless it is given otherwise, it is 80% used, was read at 50 and resets at 500.

examples:
  # Status lines, which idle sessions send again.

  an idle session's 35% does not replace 80%:
    decision: merge_window
    given:
      source: untimed
      seen: { used_pct: 35, reset_at: 500, at: 100 }
      stored: &at80 { used_pct: 80, reset_at: 500, at: 50 }
      bound_s: 900
      now: 100
    expect: keep
  an unchanged status line is a repeat:
    decision: merge_window
    given: { source: untimed, seen: { used_pct: 80, reset_at: 500, at: 100 }, stored: *at80, bound_s: 900, now: 100 }
    expect: repeat
  a status line with a higher share is news:
    decision: merge_window
    given: { source: untimed, seen: { used_pct: 81, reset_at: 500, at: 100 }, stored: *at80, bound_s: 900, now: 100 }
    expect: take
  a status line from an earlier window is dropped:
    decision: merge_window
    given: { source: untimed, seen: { used_pct: 99, reset_at: 400, at: 100 }, stored: *at80, bound_s: 900, now: 100 }
    expect: keep
  a status line with a slightly earlier reset is dropped:
    decision: merge_window
    given: { source: untimed, seen: { used_pct: 99, reset_at: 499, at: 100 }, stored: *at80, bound_s: 900, now: 100 }
    expect: keep
  a status line whose reset has come is dropped:
    decision: merge_window
    given: { source: untimed, seen: { used_pct: 99, reset_at: 500, at: 500 }, stored: *at80, bound_s: 900, now: 500 }
    expect: keep
  a status line from the next window may be lower:
    decision: merge_window
    given: { source: untimed, seen: { used_pct: 2, reset_at: 900, at: 100 }, stored: *at80, bound_s: 900, now: 100 }
    expect: take
  the same share in the next window is news:
    decision: merge_window
    given: { source: untimed, seen: { used_pct: 80, reset_at: 900, at: 100 }, stored: *at80, bound_s: 900, now: 100 }
    expect: take

  # Refreshes and jobs.

  a refresh may lower a value:
    decision: merge_window
    given: { source: refresh, seen: { used_pct: 35, reset_at: 500, at: 100 }, stored: *at80, bound_s: 900, now: 100 }
    expect: take
  a refresh that was overtaken does not lower a value:
    decision: merge_window
    given:
      source: refresh
      seen: { used_pct: 70, reset_at: 500, at: 100, began_at: 49 }
      stored: *at80
      bound_s: 900
      now: 100
    expect: keep
  a refresh that began with the stored reading may lower it:
    decision: merge_window
    given:
      source: refresh
      seen: { used_pct: 70, reset_at: 500, at: 100, began_at: 50 }
      stored: *at80
      bound_s: 900
      now: 100
    expect: take
  a refresh always confirms a share:
    decision: merge_window
    given: { source: refresh, seen: { used_pct: 80, reset_at: 500, at: 51 }, stored: *at80, bound_s: 900, now: 100 }
    expect: take
  a delayed line from a job that was already running does not lower a value:
    decision: merge_window
    given:
      source: timed
      seen: { used_pct: 70, reset_at: 502, at: 100, began_at: 50 }
      stored: *at80
      bound_s: 900
      now: 100
    expect: keep
  a job that began after the stored reading may lower it:
    decision: merge_window
    given:
      source: timed
      seen: { used_pct: 70, reset_at: 500, at: 100, began_at: 51 }
      stored: *at80
      bound_s: 900
      now: 100
    expect: take
  any job may report the next window:
    decision: merge_window
    given:
      source: timed
      seen: { used_pct: 2, reset_at: 900, at: 100, began_at: 1 }
      stored: *at80
      bound_s: 900
      now: 100
    expect: take
  a delayed line from an earlier window is dropped:
    decision: merge_window
    given:
      source: timed
      seen: { used_pct: 99, reset_at: 400, at: 100, began_at: 1 }
      stored: *at80
      bound_s: 900
      now: 100
    expect: keep
  a job's higher share counts though its reset wavers:
    decision: merge_window
    given: { source: timed, seen: { used_pct: 81, reset_at: 499, at: 51 }, stored: *at80, bound_s: 900, now: 100 }
    expect: take
  a job's higher share counts though it arrives after its reset:
    decision: merge_window
    given: { source: timed, seen: { used_pct: 81, reset_at: 500, at: 499 }, stored: *at80, bound_s: 900, now: 500 }
    expect: take
  a share that was stored a moment ago is not stored again:
    decision: merge_window
    given: { source: timed, seen: { used_pct: 80, reset_at: 500, at: 54.9 }, stored: *at80, bound_s: 900, now: 55 }
    expect: repeat
  a response confirms a share that holds steady:
    decision: merge_window
    given: { source: timed, seen: { used_pct: 80, reset_at: 500, at: 55 }, stored: *at80, bound_s: 900, now: 55 }
    expect: take
  the same share in the next window is stored at once:
    decision: merge_window
    given: { source: timed, seen: { used_pct: 80, reset_at: 900, at: 51 }, stored: *at80, bound_s: 900, now: 100 }
    expect: take
  a short staleness bound has a share confirmed sooner:
    decision: merge_window
    given: { source: timed, seen: { used_pct: 80, reset_at: 500, at: 50.123 }, stored: *at80, bound_s: 1.234, now: 51 }
    expect: take
  a share is confirmed at most ten times in the bound:
    decision: merge_window
    given: { source: timed, seen: { used_pct: 80, reset_at: 500, at: 50.122 }, stored: *at80, bound_s: 1.234, now: 51 }
    expect: repeat
  any job knows better than a reading with no time:
    { decision: may_lower, given: { source: timed, seen: {}, stored: { at: 0 } }, expect: true }
  a status line does not know better than a reading with no time:
    { decision: may_lower, given: { source: untimed, seen: { began_at: 1 }, stored: { at: 0 } }, expect: false }

  # Windows that a reading omits.

  an omitted window stays as stored:
    decision: merge_window
    given: { source: refresh, seen: { at: 100 }, stored: *at80, bound_s: 900, now: 100 }
    expect: keep
  a refresh that still omits a window after its reset clears it:
    decision: merge_window
    given: { source: refresh, seen: { at: 500 }, stored: *at80, bound_s: 900, now: 500 }
    expect: clear
  a job that omits a window after its reset keeps it:
    decision: merge_window
    given: { source: timed, seen: { at: 500 }, stored: *at80, bound_s: 900, now: 500 }
    expect: keep
  a refresh that reports a window after its reset replaces it:
    decision: merge_window
    given: { source: refresh, seen: { used_pct: 2, reset_at: 900, at: 500 }, stored: *at80, bound_s: 900, now: 500 }
    expect: take

  # Dates.

  an older reading never replaces a newer one:
    decision: merge_window
    given: { source: timed, seen: { used_pct: 95, reset_at: 500, at: 49 }, stored: *at80, bound_s: 900, now: 100 }
    expect: keep
  a reading may be dated 60 s ahead:
    decision: is_misdated
    given: { source: timed, seen: { used_pct: 81, at: 160 }, stored: &midSecond { used_pct: 80, at: 50.5 }, now: 100 }
    expect: false
  a reading that is dated any further ahead is dropped:
    decision: is_misdated
    given: { source: timed, seen: { used_pct: 81, at: 160.001 }, stored: *midSecond, now: 100 }
    expect: true
  a share that is dated to the second is not older within that second:
    decision: is_misdated
    given: { source: timed, seen: { used_pct: 80, at: 50 }, stored: *midSecond, now: 100 }
    expect: false
  a lower share from earlier in that second is older:
    decision: is_misdated
    given: { source: refresh, seen: { used_pct: 79, at: 50 }, stored: *midSecond, now: 100 }
    expect: true
  a lower share of the very same moment is not older:
    decision: is_misdated
    given: { source: refresh, seen: { used_pct: 79, at: 50.5 }, stored: *midSecond, now: 100 }
    expect: false
  a status line is dated too roughly to tell:
    decision: is_misdated
    given: { source: untimed, seen: { used_pct: 79, at: 50 }, stored: *midSecond, now: 100 }
    expect: false
