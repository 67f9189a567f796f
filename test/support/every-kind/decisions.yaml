description: "Every type and primitive, under names and text that each language reserves: */ \"\"\" `` \\"
decisions:
  rounded: "{wide: wide, epoch: epoch}"
  rounded tiny: tiny
  rounded whole: whole
  arithmetic: |
    {
      sum: a + b - -n * 2, product: a * b, quotient: a / b, back: b / a, rounded: decimal(a * b, 1),
      floor: floor(a), ceiling: ceiling(a, 1), modulo: modulo(a, b), abs: abs(a - (n - a)), odd: odd(n),
      least: min(a, n), greatest: max(-a, n * n + 1), scaled: decimal(wide * a, 2), step: step,
      text: string(a) + string(n)
    }
  texts: |
    {
      joined: s + "-" + t, length: string length(s), part: substring(s, n), piece: substring(s, 2, n),
      contains: not(contains(s, t)), starts: starts with(s, t), ends: ends with(s, t), before: s < t,
      list: string join(words, s), json: to json({s: s, words: words, scores: scores})
    }
  calendar: |
    {
      day: day, clock: clock, at: at, span: span, term: term, later: at + span, earlier: day - term, turn: clock + span,
      since: at - date and time(day, clock), parts: [at.year, at.month, day.day, day.weekday, clock.hour, span.minutes],
      made: date(2024, n, 29), months: years and months duration(day, date(at)), epoch: from epoch(epoch)
    }
  parsed: "{date: date(s), time: time(s), instant: date and time(s)}"
  durations: "{span: span, term: term}"
  lists: |
    {
      count: count(numbers), sum: sum(numbers), mean: mean(numbers), at: numbers[n], last: numbers[-1],
      kept: numbers[item > n], doubled: for x in numbers return {x: x * 0.5, y: [x]}, where: index of(numbers, n),
      distinct: distinct values(words), reversed: reverse(numbers), sub: sublist(numbers, 2), grid: grid,
      some: some x in numbers satisfies true, every: every x in words satisfies x != s, none: [],
      score: get value(scores, s), entries: get entries(scores), scores: scores, far: [1, 2][-5]
    }
  echo: odd
  same: "[odd = odd, flag = true, false != flag, (a > 0) = flag]"
  # A linter would take these for slips.
  slips: '[flag or flag, n = 1 and n = 2, n != 1 or n != 2, s = "a" and (flag and s = "b"), 1 = null]'
  import:
    description: "+build ignore"
    hit: FIRST
    table: |
      row          | class                | __proto__ | err  || type      | `a b`
      `type: int`  | "it's", "$(false)"   | true      | -    || "\"\"\""  | 1
      `+build x`   | "two\nlines"         | -         | null || "`\\"     | 2
      `*/ \n "`    | not("\\")            | -         | -    || class     | 3
      otherwise    | -                    | -         | -    || "\u0000"  | null
  Evaluate:
    hit: COLLECT
    table: |
      row | n      || len
      r1  | < -15  || 1
      r2  | < -10  || 2
      r3  | < -5   || a
      r4  | < 0    || 4
      r5  | 0      || 5
      r6  | > 0    || 6
      r7  | > 5    || 7
      r8  | > 10   || 8
      r9  | > 15   || 9
      r10 | odd(?) || 10
  max: 7
bindings:
  folder: { variable: EVERY_KIND_DIR, default: ~/.every-kind }
  clock: { variable: EVERY_KIND_NOW, input: now }
  documents:
    note: { file: notes.json, type: Note, entry: key, modified: seen }
    labels: { file: labels.json, type: Labels }
    shelf: { file: shelf.json, type: Shelf, entry: key, within: [notes, counts] }
  entries:
    read_shelf: { arguments: [key], returns: shelf, print: to json(shelf) }
    read_note: { arguments: [key], returns: "{note: note, now: now}", print: "to json({note: note, now: now})" }
    read_labels: { arguments: [], returns: labels, print: to json(labels) }
    pass_through: { arguments: [odd, numbers, b, n], returns: "{odd: odd, numbers: numbers, b: b, n: n}" }
