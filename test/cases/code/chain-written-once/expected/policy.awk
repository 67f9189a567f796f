function decide_discounted(member, cents) {
  if (member) return greatest(cents - 500, 0)
  return cents
}

function decide_with_postage(cents, member,   discounted) {
  discounted = decide_discounted(member, cents)
  if (discounted < 5000) return discounted + 450
  return discounted
}

function decide_with_packing(cents, member,   with_postage) {
  with_postage = decide_with_postage(cents, member)
  return with_postage + 120
}

function decide_needs_approval(cents, member,   with_packing) {
  with_packing = decide_with_packing(cents, member)
  return with_packing > 100000
}
