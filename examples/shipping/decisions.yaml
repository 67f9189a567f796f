# yaml-language-server: $schema=../../schema/decisions.schema.json
description: What a parcel costs, and when it arrives.

decisions:
  order value: get or else(sum(items.euros), 0)
  weight: get or else(sum(items.kilos), 0)

  postage:
    description: The base price in euros.
    table: |
      row         | zone     | order value  | weight || euros
      home-free   | "home"   | >= free_from | -      || 0
      home-light  | "home"   | < free_from  | <= 2   || 4.50
      home-heavy  | "home"   | < free_from  | > 2    || 6.90
      europe      | "europe" | -            | <= 5   || 12
      europe-bulk | "europe" | -            | > 5    || 12 + decimal((weight - 5) * 0.85, 2)
      world       | "world"  | -            | -      || 25 + decimal(weight * 2.4, 2)

  surcharges:
    description: Every surcharge that applies, added up.
    hit: COLLECT SUM
    table: |
      row       | express | flatten(items.tags)         | zone        || euros
      express   | true    | -                           | -           || 9
      fragile   | -       | list contains(?, "fragile") | -           || 2.50
      batteries | -       | list contains(?, "battery") | not("home") || 7
      otherwise | -       | -                           | -           || 0

  transit:
    hit: FIRST
    table: |
      row     | express | zone     || time
      express | true    | -        || duration("P1D")
      home    | -       | "home"   || duration("P2D")
      europe  | -       | "europe" || duration("P5D")
      world   | -       | -        || duration("P12D")

  quote:
    context:
      euros: postage + get or else(surcharges, 0)
      arrives_on: ordered_on + transit

examples:
  an order of exactly 50 euros ships free at home:
    decision: postage
    given: { zone: home, items: [{ euros: 49.9, kilos: 1 }, { euros: 0.1, kilos: 3 }] }
    expect: 0
  two kilos is still light:
    decision: postage
    given: { zone: home, items: [{ euros: 20, kilos: 2 }] }
    expect: 4.5
  batteries to Europe over the new year:
    decision: quote
    given: { zone: europe, ordered_on: "2026-12-30", items: [{ euros: 80, kilos: 6.5, tags: [battery] }] }
    expect: { euros: 20.28, arrives_on: "2027-01-04" }

invariants:
  only home delivery is ever free: zone = "home" or postage > 0
