# yaml-language-server: $schema=../../schema/decisions.schema.json
description: Whether a deploy may start now, by the clock and calendar of the team that would be paged.

decisions:
  local: date and time(at, team_zone)
  holiday: list contains(holidays, date(local))

  year end:
    description: The company's freeze, which starts and ends at the same instant everywhere.
    expression: local in [@"2027-12-17T17:00:00@America/New_York"..@"2028-01-03T09:00:00@America/New_York")

  team:
    description: Whether anybody is there to watch a deploy. Friday ends at noon.
    table: |
      row       | holiday | local.weekday | time(local)                || state
      holiday   | true    | -             | -                          || "holiday"
      weekend   | false   | 6, 7          | -                          || "weekend"
      early     | false   | [1..5]        | < @"09:00:00"              || "out of hours"
      midweek   | false   | [1..4]        | [@"09:00:00"..@"16:00:00") || "at work"
      late      | false   | [1..4]        | >= @"16:00:00"             || "out of hours"
      friday    | false   | 5             | [@"09:00:00"..@"12:00:00") || "at work"
      friday-pm | false   | 5             | >= @"12:00:00"             || "weekend"

  deploy:
    hit: FIRST
    table: |
      row     | env       | hotfix | year end | team      || allowed | reason
      staging | "staging" | -      | -        | -         || true    | "staging is never frozen"
      hotfix  | "prod"    | true   | -        | -         || true    | "a hotfix may always go"
      frozen  | "prod"    | false  | true     | -         || false   | "year-end freeze"
      watched | "prod"    | false  | false    | "at work" || true    | "the team is at work"
      away    | "prod"    | false  | false    | -         || false   | team

invariants:
  only a hotfix reaches prod at a weekend: not(deploy.allowed and env = "prod" and not(hotfix) and local.weekday > 5)
  a hotfix is never held: deploy.allowed or not(hotfix)

examples:
  # New York is at -05:00 until 14 March 2027, and then at -04:00.
  half past eight in winter: { decision: team, given: { at: "2027-03-11T13:30:00Z" }, expect: out of hours }
  the same time in UTC is half past nine in summer:
    { decision: team, given: { at: "2027-03-15T13:30:00Z" }, expect: at work }
  the sender's offset does not matter:
    { decision: local, given: { at: "2027-03-15T22:30:00+09:00" }, expect: "2027-03-15T09:30:00-04:00" }
  Berlin changes its clocks two weeks later:
    {
      decision: local,
      given: { at: "2027-03-15T13:30:00Z", team_zone: Europe/Berlin },
      expect: "2027-03-15T14:30:00+01:00",
    }
  Sunday evening in California is Monday morning in India:
    { decision: team, given: { at: "2027-01-10T19:30:00-08:00", team_zone: Asia/Kolkata }, expect: at work }
  a holiday has not begun in New York when it has in UTC:
    { decision: holiday, given: { at: "2027-07-05T03:00:00Z" }, expect: false }
  Friday noon:
    decision: deploy
    given: { at: "2027-01-08T12:00:00@America/New_York", env: prod }
    expect: { allowed: false, reason: weekend }
  Berlin is at work before the freeze ends in New York:
    decision: deploy
    given: { at: "2028-01-03T14:59:59+01:00[Europe/Berlin]", env: prod, team_zone: Europe/Berlin }
    expect: { allowed: false, reason: year-end freeze }
  and may deploy a second later:
    decision: deploy
    given: { at: "2028-01-03T15:00:00+01:00", env: prod, team_zone: Europe/Berlin }
    expect: { allowed: true, reason: the team is at work }
