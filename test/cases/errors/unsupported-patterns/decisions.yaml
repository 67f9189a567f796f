decisions:
  from an input: matches(a, b)
  unclosed group: matches(a, "(a")
  lookahead: matches(a, "^(?=.*\d)")
  backreference: matches(a, "(a)\1")
  class subtraction: matches(a, "[A-Z-[OI]]")
  escaped space: matches(a, "a\ b", "x")
  global flag: matches(a, "a", "g")
