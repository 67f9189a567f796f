decisions:
  misspelt: 'substring(strin: a, start position: 1)'
  missing: 'substring(string: a)'
