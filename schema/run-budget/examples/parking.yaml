# yaml-language-server: $schema=../../decisions.schema.json
examples:
  the router's refusal is a cap's even with no known reset:
    { decision: refusal_kind, given: { code: 75, reason: all-accounts-capped, has_time: false }, expect: gate }
  any other exit 75 with a time is a quota's:
    { decision: refusal_kind, given: { code: 75, reason: null, has_time: true }, expect: quota }
  one with no time is a failure: { decision: refusal_kind, given: { code: 75, has_time: false }, expect: null }
  so is any other exit code:
    { decision: refusal_kind, given: { code: 1, reason: spend-cap, has_time: true }, expect: null }

  two quota errors may pass:
    { decision: quota_error, given: { retry_notice: false, reset_in_ms: null, errors: 2 }, expect: count }
  three quota errors are stuck:
    { decision: quota_error, given: { retry_notice: false, reset_in_ms: null, errors: 3 }, expect: park }
  a reset under five minutes away only counts:
    { decision: quota_error, given: { retry_notice: false, reset_in_ms: 299999, errors: 1 }, expect: count }
  a reset five minutes away parks:
    { decision: quota_error, given: { retry_notice: false, reset_in_ms: 300000, errors: 1 }, expect: park }
  a retry notice does not even count:
    { decision: quota_error, given: { retry_notice: true, reset_in_ms: null, errors: 3 }, expect: ignore }

  an error ten minutes old counts: { decision: counts_toward_stuck, given: { age_ms: 600000 }, expect: true }
  an older error does not: { decision: counts_toward_stuck, given: { age_ms: 600001 }, expect: false }

  a park ends exactly at the stated reset:
    decision: park
    given: { now_ms: 1000, reset_ms: 5000, parked_until_ms: null, backoff_ms: 900000, backed_off: false }
    expect: { until_ms: 5000, backs_off: false }
  a hostile reset is clamped to 8 days:
    decision: park
    given: { now_ms: 1000, reset_ms: 9999999999000, parked_until_ms: null, backoff_ms: 900000, backed_off: false }
    expect: { until_ms: 691201000, backs_off: false }
  a reset that has come is tried after a second:
    decision: park
    given: { now_ms: 1000, reset_ms: 1000, parked_until_ms: 1000, backoff_ms: 900000, backed_off: false }
    expect: { until_ms: 2000, backs_off: true }
  and then it is no reset:
    decision: park
    given: { now_ms: 1000, reset_ms: 1000, parked_until_ms: 1000, backoff_ms: 900000, backed_off: true }
    expect: { until_ms: 901000, backs_off: true }
  no reset takes a backoff step:
    decision: park
    given: { now_ms: 1000, reset_ms: null, parked_until_ms: null, backoff_ms: 900000, backed_off: false }
    expect: { until_ms: 901000, backs_off: true }
  a second member's refusal does not lengthen a park:
    decision: park
    given: { now_ms: 1000, reset_ms: null, parked_until_ms: 7000, backoff_ms: 900000, backed_off: false }
    expect: { until_ms: 7000, backs_off: false }

  the first park is 15 minutes:
    { decision: next_backoff, given: { previous_ms: null, first_ms: 900000, max_ms: 21600000 }, expect: 900000 }
  the second is 30:
    { decision: next_backoff, given: { previous_ms: 900000, first_ms: 900000, max_ms: 21600000 }, expect: 1800000 }
  doubling stops at the limit:
    { decision: next_backoff, given: { previous_ms: 14400000, first_ms: 900000, max_ms: 21600000 }, expect: 21600000 }

  the ninth park of eight is refused: { decision: parks_spent, given: { parks: 8, max_parks: 8 }, expect: true }

  a cap park lasts one poll however far the reset:
    { decision: recheck_at, given: { now_ms: 1000, reset_ms: 400000000, poll_ms: 60000 }, expect: 61000 }
  or until a nearer reset:
    { decision: recheck_at, given: { now_ms: 1000, reset_ms: 5000, poll_ms: 60000 }, expect: 5000 }
  a reset in the past does not spin:
    { decision: recheck_at, given: { now_ms: 1000, reset_ms: 1000, poll_ms: 60000 }, expect: 61000 }
  however near: { decision: recheck_at, given: { now_ms: 1000, reset_ms: 1001, poll_ms: 60000 }, expect: 1001 }
