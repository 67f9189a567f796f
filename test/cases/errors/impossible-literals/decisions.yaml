decisions:
  leap day: date("2023-02-29")
  huge: 1 + 1e7000
  fine: '@"09:00:00.0005"'
  far: '@"09:00:00+19:00"'
