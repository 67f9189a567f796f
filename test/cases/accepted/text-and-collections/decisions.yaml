decisions:
  joined: string join(words, word)
  other letter:
    hit: FIRST
    table: |
      row | word          || out
      yes | not("a", "b") || true
      no  | -             || false
  unlisted:
    hit: FIRST
    table: |
      row | other      || out
      yes | not(words) || true
      no  | -          || false
  sorts first: word < other
  same text: word = other
  positions: '{at: index of(words, "a"), rest: sublist(words, 2), last: words[-1], none: words[9]}'
  scoring keys: get entries(scores)[value > 0].key
  score: get value(scores, other)
  serialised: 'to json({n: a, t: word, m: scores})'

examples:
  a null separator is none: { decision: joined, given: { words: [a, b] }, expect: ab }
  a separator goes between the words: { decision: joined, given: { words: [a, b], word: "-" }, expect: a-b }
  the first of a negated list: { decision: other letter, given: { word: a }, expect: false }
  the last of a negated list: { decision: other letter, given: { word: b }, expect: false }
  text outside a negated list: { decision: other letter, given: { word: c }, expect: true }
  text in a negated list input: { decision: unlisted, given: { other: a, words: [b, a] }, expect: false }
  no text is in an empty list: { decision: unlisted, given: { other: a, words: [] }, expect: true }
  capitals order first: { decision: sorts first, given: { word: Z, other: a }, expect: true }
  text orders by code point, not by UTF-16 unit:
    decision: sorts first
    given: { word: "\uffee", other: "😀" }
    expect: true
  digits order as text: { decision: sorts first, given: { word: "10", other: "9" }, expect: true }
  text that looks like a number stays text: { decision: same text, given: { word: "1.0", other: "1" }, expect: false }
  a list is searched, cut and indexed from 1:
    decision: positions
    given: { words: [a, b, a] }
    expect: { at: [1, 3], rest: [b, a], last: a, none: null }
  maps list their keys in code point order:
    decision: scoring keys
    given: { scores: { "9": 1, "10": 1, b: 1, a: 0 } }
    expect: ["10", "9", b]
  a map has no inherited keys: { decision: score, given: { scores: {}, other: constructor }, expect: null }
  a map may have the key __proto__:
    decision: score
    given: { scores: { __proto__: 2 }, other: __proto__ }
    expect: 2
  to json escapes text and keeps the order of fields:
    decision: serialised
    given: { a: 1.5, word: "a\"\n", scores: { k: 2 } }
    expect: "{\"n\":1.5,\"t\":\"a\\\"\\n\",\"m\":{\"k\":2}}"
