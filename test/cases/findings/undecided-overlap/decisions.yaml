decisions:
  price:
    table: |
      row   | string length(note + note) = 2 * string length(note) | count || out
      any   | -                                                    | -     || 1
      never | false                                                | -     || 0
