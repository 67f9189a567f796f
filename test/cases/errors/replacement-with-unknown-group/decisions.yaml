decisions:
  by number: replace(a, "x", "$5")
  by name: replace(a, "(?<digits>[0-9]+)", "<$<digits>>")
  whole match: replace(a, "[0-9]+", "$&!")
