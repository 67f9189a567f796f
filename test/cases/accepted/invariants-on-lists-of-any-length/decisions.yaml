decisions:
  one: 1
invariants:
  a filter adds nothing: count(scores[item > hour]) <= count(scores)
  a loop keeps the length: count(for score in scores return score * 2) = count(scores)
  items have a largest: count(scores[item > 5]) = 0 or max(for score in scores[item > 5] return score * 2) != null
