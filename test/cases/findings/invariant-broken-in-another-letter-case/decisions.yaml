decisions:
  one: 1
invariants:
  exact:
    claim: badge = "guard" or not(matches(badge, "^guard$", "i")) or lower case(badge) != "guard"
    only_tested: true
