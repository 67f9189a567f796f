function decide_size(count) {
  if (count < 5) return "few"  # few
  if (count >= 5 && count < 20) return "some"  # some
  return "many"  # many
}

function decide_sizes(floors, rooms, doors) {
  return new_record("by floors", decide_size(floors), "by rooms", decide_size(rooms), "by doors", decide_size(doors))
}

function write_sizes(value,   json) {
  json = json "\"by floors\":" quote(Value[value, "by floors"])
  json = json ",\"by rooms\":" quote(Value[value, "by rooms"])
  json = json ",\"by doors\":" quote(Value[value, "by doors"])
  return "{" json "}"
}
