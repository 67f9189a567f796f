decisions:
  price: 1
bindings:
  entries:
    go:
      set: { PATH: '"a"' }
