# A column's value is named for its alias, and a row's constant for that row.
decisions:
  couriers:
    hit: FIRST
    columns:
      breakables: count(lines[fragile])
      destination: get or else(country, "DE")
    table: |
      row       | destination | breakables || couriers
      careful   | -           | > 2        || ["glass line"]
      domestic  | "DE", "AT"  | -          || ["post", "bike"]
      padded    | -           | [1..2]     || ["air", "glass line"]
      otherwise | -           | -          || ["air"]

examples:
  no country is Germany: { decision: couriers, given: { lines: [] }, expect: [post, bike] }
  one breakable abroad:
    decision: couriers
    given: { lines: [{ cents: 100, fragile: true }, { cents: 5, fragile: false }], country: FR }
    expect: [air, glass line]
  nothing breakable abroad: { decision: couriers, given: { lines: [], country: FR }, expect: [air] }
