function decide_couriers(country, lines,   breakables, i, destination) {
  breakables = 0
  for (i = 0; i < Size[lines]; i++) breakables = Value[Value[lines, i], "fragile"] ? breakables + 1 : breakables
  if (breakables > 2) return COURIERS_CAREFUL  # careful
  destination = country == NULL ? "DE" : country
  if (destination == "DE" || destination == "AT") return COURIERS_DOMESTIC  # domestic
  if (breakables >= 1 && breakables <= 2) return COURIERS_PADDED  # padded
  return COURIERS_OTHERWISE  # otherwise
}

function write_text_list(value,   parts, i) {
  for (i = 0; i < Size[value]; i++) parts[i] = quote(Value[value, i])
  return "[" join_parts(parts, 0, i - 1, ",") "]"
}
