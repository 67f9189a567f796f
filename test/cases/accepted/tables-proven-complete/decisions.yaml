decisions:
  comparison with another input:
    table: |
      row   | weight   || out
      below | < count  || 0
      rest  | >= count || 1
  three way comparison:
    table: |
      row   | weight  || out
      below | < count || 0
      equal | count   || 1
      above | > count || 2
  list membership:
    table: |
      row      | zone                        || out
      listed   | list contains(tags, ?)      || 0
      unlisted | not(list contains(tags, ?)) || 1
  test on a list:
    table: |
      row      | tags                       || out
      tagged   | list contains(?, "a")      || 0
      untagged | not(list contains(?, "a")) || 1
  ordered text:
    table: |
      row    | note       || out
      early  | < "g"      || 0
      middle | ["g".."m") || 1
      edge   | "m"        || 2
      late   | > "m"      || 3
  parts of a text:
    table: |
      row      | note                       || out
      european | starts with(?, "EU-")      || 0
      other    | not(starts with(?, "EU-")) || 1
  related columns:
    table: |
      row   | weight | 30 - weight || out
      light | < 10   | > 20        || 0
      heavy | >= 10  | <= 20       || 1
  quotient of inputs:
    table: |
      row    | weight / (count + 1) || out
      light  | < 0.5                || 0
      middle | [0.5..2)             || 1
      heavy  | >= 2                 || 2
  parts of a date:
    table: |
      row              | day.month | day.weekday || out
      december-weekend | 12        | > 5         || 0
      december-weekday | 12        | <= 5        || 1
      other            | < 12      | -           || 2
  remainder:
    table: |
      row  | modulo(count, 2) | odd(count) || out
      even | 0                | false      || 0
      odd  | 1                | true       || 1
