decisions:
  shift: at.offset
