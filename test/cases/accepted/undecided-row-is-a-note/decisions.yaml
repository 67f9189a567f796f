decisions:
  price:
    table: |
      row    | string length(note + note) = 2 * string length(note) || out
      always | true                                                 || 1
      never  | false                                                || 0
