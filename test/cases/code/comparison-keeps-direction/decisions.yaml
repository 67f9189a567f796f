# No comparison is turned round or negated, whichever side its constant is on.
decisions:
  capped: 100 - used <= cap
  adult: age >= adult_from
  pensioner: 67 <= age
  far_under: used - cap < -slack
  over_by_slack: used - -slack > cap
  warning: if used > 80 then "high" else "low"

examples:
  exactly the cap left is capped: { decision: capped, given: { used: 90, cap: 10 }, expect: true }
  one more left is not: { decision: capped, given: { used: 89, cap: 10 }, expect: false }
  adult on the birthday: { decision: adult, given: { age: 18 }, expect: true }
  no pension a year early: { decision: pensioner, given: { age: 66 }, expect: false }
  the slack under the cap is not far: { decision: far_under, given: { used: 5, cap: 10 }, expect: false }
  one less is: { decision: far_under, given: { used: 4, cap: 10 }, expect: true }
  two signs cancel: { decision: over_by_slack, given: { used: 6, cap: 10 }, expect: true }
  80 is still low: { decision: warning, given: { used: 80 }, expect: low }
