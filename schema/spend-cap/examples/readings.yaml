# yaml-language-server: $schema=../../decisions.schema.json
# Which window a reading is of, and when an account is refreshed.

examples:
  a window of 10,080 minutes is 7d wherever it is listed:
    { decision: window_key, given: { length_minutes: 10080 }, expect: 7d }
  a window that is reported a minute short is still 5h:
    { decision: window_key, given: { length_minutes: 299 }, expect: 5h }
  a month of 43,800 minutes is 30d: { decision: window_key, given: { length_minutes: 43800 }, expect: 30d }
  two minutes off is not 5h: { decision: window_key, given: { length_minutes: 302 }, expect: null }
  7d may be a minute long: { decision: window_key, given: { length_minutes: 10081 }, expect: 7d }
  two minutes off is not 7d: { decision: window_key, given: { length_minutes: 10078 }, expect: null }
  28 days are a month: { decision: window_key, given: { length_minutes: 40320 }, expect: 30d }
  more than 32 days are no month: { decision: window_key, given: { length_minutes: 46081 }, expect: null }
  a day is no window: { decision: window_key, given: { length_minutes: 1440 }, expect: null }
  a stored time up to 60 s ahead is taken for the present:
    { decision: believed, given: { time_s: 160, now: 100 }, expect: 100 }
  a stored time any further ahead is not believed:
    { decision: believed, given: { time_s: 160.001, now: 100 }, expect: null }

  # Which window new values belong to.

  a window has ended at its reset:
    { decision: window_order, given: { seen: { reset_at: 900 }, stored: { reset_at: 500 }, now: 500 }, expect: ended }
  with no known reset a window has ended one length after it was read:
    decision: window_order
    given: { seen: { reset_at: 900 }, stored: { at: 50 }, length_s: 300, now: 350 }
    expect: ended
  a reset may waver 60 s later:
    { decision: window_order, given: { seen: { reset_at: 560 }, stored: { reset_at: 500 }, now: 100 }, expect: same }
  a reset may waver 60 s earlier:
    { decision: window_order, given: { seen: { reset_at: 440 }, stored: { reset_at: 500 }, now: 100 }, expect: same }
  a reset any later is of the next window:
    { decision: window_order, given: { seen: { reset_at: 561 }, stored: { reset_at: 500 }, now: 100 }, expect: later }
  a reset any earlier is of the last window:
    { decision: window_order, given: { seen: { reset_at: 439 }, stored: { reset_at: 500 }, now: 100 }, expect: earlier }
  a value with no reset keeps the stored one while that is ahead:
    { decision: merged_reset, given: { seen: { at: 499 }, stored: { reset_at: 500 } }, expect: 500 }
  a stored reset that has come is not kept:
    { decision: merged_reset, given: { seen: { at: 500 }, stored: { reset_at: 500 } }, expect: null }
  a new reset replaces the stored one:
    { decision: merged_reset, given: { seen: { at: 1, reset_at: 502 }, stored: { reset_at: 500 } }, expect: 502 }

  # What makes an account fresh.

  one window does not vouch for another that is capped:
    decision: advances_checked_at
    given: { merges: [{ action: take, used_pct: 5 }, &unread { action: keep, used_pct: 50, cap_pct: 10 }] }
    expect: false
  a breach is news enough:
    decision: advances_checked_at
    given: { merges: [{ action: take, used_pct: 90, cap_pct: 10, over_limit: true }, *unread] }
    expect: true
  a stored breach that the reading omits is no news:
    decision: advances_checked_at
    given: { merges: [{ action: take }, { action: keep, used_pct: 95, cap_pct: 10, over_limit: true }] }
    expect: false
  a window with no cap, or with no stored share, need not be covered:
    decision: advances_checked_at
    given:
      merges:
        - { action: take, used_pct: 5, cap_pct: 10 }
        - { action: keep, used_pct: 50 }
        - { action: keep, cap_pct: 10 }
    expect: true
  a repeat renews nothing:
    decision: advances_checked_at
    given: { merges: [{ action: repeat, used_pct: 90, cap_pct: 10, over_limit: true }] }
    expect: false

  # Refreshes.

  a timer that fires a tenth early still refreshes:
    { decision: refresh_due, given: { refreshed_at: 0, poll_s: 60, now: 54 }, expect: true }
  sooner than nine tenths of a poll, the last refresh serves:
    { decision: refresh_due, given: { refreshed_at: 0, poll_s: 60, now: 53.9 }, expect: false }
  a fresh reading that is a poll old is renewed before a start:
    decision: refresh_first
    given:
      account: a
      poll_s: 60
      now: 1060
      codex_rules: &absent { state: missing }
      claude_rules: &cap10 { state: ok, value: { account_caps: { a: { 7d: 10 } } } }
      reading: &used88 { state: ok, value: { secondary_used_pct: 88, checked_at: 1000 } }
      health: *used88
    expect: 60
  a recent reading is not renewed:
    decision: refresh_first
    given:
      account: a
      poll_s: 60
      now: 1010
      codex_rules: *absent
      claude_rules: *cap10
      reading: *used88
      health: *used88
    expect: null
  a router renews no fresh reading:
    decision: refresh_first
    given:
      account: a
      poll_s: null
      now: 1060
      codex_rules: *absent
      claude_rules: *cap10
      reading: *used88
      health: *used88
    expect: null
  an account without caps renews no fresh reading:
    decision: refresh_first
    given:
      account: a
      poll_s: 60
      now: 1060
      codex_rules: *absent
      claude_rules: *absent
      reading: *absent
      health: *used88
    expect: null
  starts on a stale account share one refresh for 5 s:
    decision: refresh_first
    given:
      account: a
      poll_s: 60
      now: 1500
      codex_rules: *absent
      claude_rules: *cap10
      reading: &resets1500 { state: ok, value: { secondary_used_pct: 90, secondary_reset_at: 1500, checked_at: 1000 } }
      health: *resets1500
    expect: 5
  an account without caps is refreshed when it has no fresh reading:
    decision: refresh_first
    given:
      account: a
      poll_s: 60
      now: 5000
      codex_rules: *absent
      claude_rules: *absent
      reading: *absent
      health: *used88
    expect: 5
  starts share a refresh for no longer than a poll:
    decision: refresh_first
    given:
      account: a
      poll_s: 2
      now: 5000
      codex_rules: *absent
      claude_rules: *absent
      reading: *absent
      health: *used88
    expect: 2
