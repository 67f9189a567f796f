decisions:
  too long: for i in 1..size return i
  in brackets: for i in [1..3] return i
