function decide_shortlisted(vip, scores,   holds, found, i, score, passed) {
  holds = 0
  if (vip && scores != NULL) {
    found = 0
    for (i = 0; i < Size[scores]; i++) {
      score = Value[scores, i]
      if (score > 90) {
        found = 1
        break
      }
    }
    holds = found
  }
  passed = holds
  if (passed) return "yes"  # passed
  return "no"  # others
}
