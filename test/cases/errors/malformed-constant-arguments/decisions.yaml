decisions:
  long prefix: cidr contains("10.0.0.0/40", a)
  arguments swapped: cidr contains(a, "10.0.0.0/8")
  wildcard version: compare versions(a, "2.x")
  one separator twice: number(a, ",", ",")
