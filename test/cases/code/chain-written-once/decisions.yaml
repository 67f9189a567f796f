# Each decision calls the one before it, and repeats none of its steps.
decisions:
  discounted: if member then max(cents - 500, 0) else cents
  with postage: if discounted < 5000 then discounted + 450 else discounted
  with packing: with postage + 120
  needs approval: with packing > 100000

examples:
  a discount can cost the free postage: { decision: with packing, given: { cents: 5200, member: true }, expect: 5270 }
  postage is free from 5000: { decision: with postage, given: { cents: 5000, member: false }, expect: 5000 }
  packing counts toward approval: { decision: needs approval, given: { cents: 99881, member: false }, expect: true }
