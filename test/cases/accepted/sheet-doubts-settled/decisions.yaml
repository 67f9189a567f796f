decisions:
  ages:
    table: { file: ages.csv }
  cents:
    table: { file: cents.csv }
  german:
    table: { file: german.csv }
  told:
    table: { file: told.csv, decimal: "." }
  seasons:
    table: { file: seasons.csv }
  shares:
    type: Share
    table: { file: shares.csv }
  sums:
    hit: COLLECT SUM
    table: { file: sums.csv }
  exact:
    columns: { Max: age }
    table: { file: exact.csv, input: Max }
examples:
  ages at 18: { decision: ages, given: { age: 18 }, expect: 2 }
  cents at 50: { decision: cents, given: { weight: 50 }, expect: 2 }
  german at 1000: { decision: german, given: { weight: 1000 }, expect: 1250 }
  german at 1000.01: { decision: german, given: { weight: 1000.01 }, expect: 1.5 }
  told at 1000: { decision: told, given: { weight: 1000 }, expect: 1.125 }
  seasons at 2027-03-01: { decision: seasons, given: { day: 2027-03-01 }, expect: 2 }
  shares at All: { decision: shares, given: { country: All }, expect: 0.05 }
  shares at not known: { decision: shares, given: { country: not known }, expect: 0.15 }
  sums at 35: { decision: sums, given: { weight: 35 }, expect: 32 }
  exact at 5: { decision: exact, given: { age: 5 }, expect: 7 }
