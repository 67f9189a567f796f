decisions:
  is person: n instance of Persn
