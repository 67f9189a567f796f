decisions:
  total: sum(claims)
accept_null:
  - sum(claim)
