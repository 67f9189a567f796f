decisions:
  region: zone
bindings:
  entries:
    go: { returns: region }
