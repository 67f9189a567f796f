decisions:
  no order: sort(numbers)
  order by a number: sort(numbers, n)
  order by a difference: sort(numbers, function(x, y) x - y)
  on its own: function(x) x
