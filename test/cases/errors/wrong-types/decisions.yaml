decisions:
  doubling: 2 ** weight
  one more: weight + "1"
  band: if weight then 1 else 2
  mixed: if weight > 1 then 1 else "a"
