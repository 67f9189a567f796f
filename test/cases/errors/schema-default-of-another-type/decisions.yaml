decisions:
  same: size
