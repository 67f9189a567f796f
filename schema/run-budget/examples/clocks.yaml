# yaml-language-server: $schema=../../decisions.schema.json
examples:
  a lease is over at its instant: { decision: lasts, given: { until_ms: 5000, now_ms: 5000 }, expect: false }
  a lease is on before its instant: { decision: lasts, given: { until_ms: 5000, now_ms: 4999 }, expect: true }

  a fresh host lease is kept: { decision: host_lease, given: { age_ms: 14999, lease_ms: 60000 }, expect: keep }
  it is renewed after a quarter: { decision: host_lease, given: { age_ms: 15000, lease_ms: 60000 }, expect: renew }
  and until two thirds: { decision: host_lease, given: { age_ms: 39999, lease_ms: 60000 }, expect: renew }
  when the host stops its runs: { decision: host_lease, given: { age_ms: 40000, lease_ms: 60000 }, expect: fence }

  a day ahead is not yet a wrong clock: { decision: dated_ahead, given: { at_ms: 86400005, now_ms: 5 }, expect: false }
  more than a day ahead is: { decision: dated_ahead, given: { at_ms: 86400006, now_ms: 5 }, expect: true }

  a right clock changes nothing:
    { decision: wrong_clock, given: { ahead: false, noticed_ms: null, day_start_ms: 5 }, expect: leave }
  a clock that is set forward again moves nothing:
    { decision: wrong_clock, given: { ahead: false, noticed_ms: 1, day_start_ms: 5 }, expect: forget }
  records ahead are first only noted:
    { decision: wrong_clock, given: { ahead: true, noticed_ms: null, day_start_ms: 5 }, expect: note }
  they count for the rest of that day:
    { decision: wrong_clock, given: { ahead: true, noticed_ms: 5, day_start_ms: 5 }, expect: leave }
  and not on the next: { decision: wrong_clock, given: { ahead: true, noticed_ms: 4, day_start_ms: 5 }, expect: move }
