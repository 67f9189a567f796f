# yaml-language-server: $schema=../../schema/decisions.schema.json
description: Who sees the new checkout.

decisions:
  cohort:
    description: From 0 to 99, and always the same for one user. The flag's name keeps it apart from other rollouts.
    expression: bucket("new-checkout:" + user_id, 100)

  new checkout:
    table: |
      row     | compare versions(app_version, "2.9.0") | cohort             || on
      too-old | < 0                                    | -                  || false
      chosen  | >= 0                                   | < rollout_percent  || true
      waiting | >= 0                                   | >= rollout_percent || false

examples:
  the hash of new-checkout:ada is 2303303492:
    decision: cohort
    given: { user_id: ada }
    expect: 92
  2.10 is later than 2.9:
    decision: new checkout
    given: { user_id: cy, app_version: 2.10.0 }
    expect: true
  a release candidate comes before its release:
    decision: new checkout
    given: { user_id: cy, app_version: 2.9.0-rc.2 }
    expect: false
  a user outside the first quarter waits:
    decision: new checkout
    given: { user_id: ada, app_version: 3.0.0 }
    expect: false

invariants:
  no old app gets it: compare versions(app_version, "2.0.0") >= 0 or not(new checkout)
