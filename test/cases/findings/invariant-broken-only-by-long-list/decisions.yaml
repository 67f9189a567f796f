decisions:
  one: 1
invariants:
  never six: count(scores[item > 5]) != 6
