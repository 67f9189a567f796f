# Ten rows, in no sorted order: the code tests them as they stand, each under its name.
decisions:
  postage:
    description: The price in cents.
    hit: FIRST
    table: |
      row            | zone     | grams      | express || cents
      freight        | -        | > 20000    | -       || 9900
      world-express  | "world"  | -          | true    || 5900
      world          | "world"  | -          | -       || 2500
      home-express   | "home"   | -          | true    || 990
      letter         | "home"   | <= 50      | -       || 95
      packet         | "home"   | (50..2000] | -       || 450
      parcel         | "home"   | > 2000     | -       || 690
      europe-express | "europe" | -          | true    || 2900
      europe-light   | "europe" | < 5000     | -       || 1200
      europe-heavy   | "europe" | >= 5000    | -       || 1900

examples:
  the first row wins: { decision: postage, given: { zone: world, grams: 20001, express: true }, expect: 9900 }
  50 grams is a letter: { decision: postage, given: { zone: home, grams: 50, express: false }, expect: 95 }
  51 grams is a packet: { decision: postage, given: { zone: home, grams: 51, express: false }, expect: 450 }
  the last row: { decision: postage, given: { zone: europe, grams: 5000, express: false }, expect: 1900 }
