decisions:
  any text: duration(note)
  any period: duration("P" + note)
  either: duration(if n > 0 then "P1M" else "P7D")
