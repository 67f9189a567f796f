# Each fault is told in one run, and none that follows from another: twice has none of its own.
decisions:
  price:
    table: |
      row | zone   | weight || out
      a   | "hme"  | < x    || 1
      b   | "home" || 2
      c   | -      | [1..   || oops
  twice: price * 2
  other: note.length
