on an exclusive minimum: { decision: positive band, given: { positive: 0 }, error: positive must be a number above 0 }
a number in quotes: { decision: optional band, given: { maybe: "1" }, error: "maybe must be a number, or null" }
