# A loop that relies on an earlier operand stands under that operand's test, where a type checker can follow it.
decisions:
  shortlisted:
    hit: FIRST
    columns: { passed: "vip and scores != null and (some score in scores satisfies score > 90)" }
    table: |
      row    | passed || shortlisted
      passed | true   || "yes"
      others | -      || "no"

examples:
  a high score: { decision: shortlisted, given: { vip: true, scores: [3, 91] }, expect: "yes" }
  none high: { decision: shortlisted, given: { vip: true, scores: [90] }, expect: "no" }
  no scores: { decision: shortlisted, given: { vip: true }, expect: "no" }
  no vip: { decision: shortlisted, given: { vip: false, scores: [91] }, expect: "no" }
