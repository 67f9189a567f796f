decisions:
  long gap: matches(a, "a.{30}b")
  nested counts: matches(a, "((a{999}){999}){999}")
