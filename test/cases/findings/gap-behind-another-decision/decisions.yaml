decisions:
  band: if weight < 10 then "light" else if zone = "home" then "heavy" else "freight"
  price:
    table: |
      row     | band      | zone   || euros
      light   | "light"   | -      || 4
      heavy   | "heavy"   | "home" || 9
      freight | "freight" | "home" || 50
