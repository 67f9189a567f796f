decisions:
  one: 1
invariants:
  lengths add: string length(note + note) = 2 * string length(note)
