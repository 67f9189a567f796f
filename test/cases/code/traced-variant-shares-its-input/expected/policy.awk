function decide_fee(kilos) {
  if (kilos < 10) return 4  # light
  return 9  # heavy
}

function decide_fee_row(kilos) {
  if (kilos < 10) return "light"  # light
  return "heavy"  # heavy
}

function decide_fee_rows(kilos) {
  return list_of(1, new_record("table", "fee", "row", decide_fee_row(kilos)))
}

# The value of fee, with the rows that fired.
function decide_fee_traced(kilos) {
  return new_record("value", decide_fee(kilos), "rows", decide_fee_rows(kilos))
}

function write_fired_row(value,   json) {
  json = json "\"table\":" quote(Value[value, "table"])
  json = json ",\"row\":" quote(Value[value, "row"])
  return "{" json "}"
}

function write_fired_row_list(value,   parts, i) {
  for (i = 0; i < Size[value]; i++) parts[i] = write_fired_row(Value[value, i])
  return "[" join_parts(parts, 0, i - 1, ",") "]"
}

function write_fee_traced(value,   json) {
  json = json "\"value\":" decimal_text(Value[value, "value"], 0)
  json = json ",\"rows\":" write_fired_row_list(Value[value, "rows"])
  return "{" json "}"
}
