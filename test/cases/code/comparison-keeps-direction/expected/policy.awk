function decide_capped(used, cap) {
  return 100 - used <= cap
}

function decide_adult(age) {
  return age >= ADULT_FROM
}

function decide_pensioner(age) {
  return 67 <= age
}

function decide_far_under(used, cap) {
  return used - cap < -SLACK
}

function decide_over_by_slack(used, cap) {
  return used - -SLACK > cap
}

function decide_warning(used) {
  if (used > 80) return "high"
  return "low"
}
