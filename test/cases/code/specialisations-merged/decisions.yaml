# The function is checked once for each range of its argument, and printed once.
export: [sizes]

functions:
  size:
    parameters: { count: null }
    table: |
      row  | count   || size
      few  | < 5     || "few"
      some | [5..20) || "some"
      many | >= 20   || "many"

decisions:
  sizes:
    context:
      by floors: size(floors)
      by rooms: size(rooms)
      by doors: size(doors)

examples:
  each call has its own answer:
    decision: sizes
    given: { floors: 4, rooms: 5, doors: 20 }
    expect: { by floors: few, by rooms: some, by doors: many }
