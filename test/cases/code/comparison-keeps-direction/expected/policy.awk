function decide_capped(used, cap) {
  return 100 - used <= cap
}

function decide_adult(age) {
  return age >= ADULT_FROM
}

function decide_pensioner(age) {
  return 67 <= age
}

function decide_warning(used) {
  if (used > 80) return "high"
  return "low"
}
