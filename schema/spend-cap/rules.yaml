# yaml-language-server: $schema=../decisions.schema.json
# The two rules files, Codex's and Claude's. Both count for every account, and the stricter value wins.

functions:
  larger:
    description: The larger of two values, either of which may be absent.
    parameters: { a: null, b: null }
    expression: if a = null then b else if b = null then a else max(a, b)

  smaller:
    description: The smaller of two values, either of which may be absent.
    parameters: { a: null, b: null }
    expression: if a = null then b else if b = null then a else min(a, b)

  entries_in:
    description: An account's entries in one file.
    parameters: { file: null, slug: null }
    context:
      caps: get value(file.account_caps, slug)
      monthly_caps: get value(file.monthly_caps, slug)
      paced: get value(file.paced_caps, slug)

  cap_in:
    description: One file's cap on a window. Monthly caps have a field of their own.
    parameters: { entries: null, key: null }
    expression: larger(get value(entries.caps, key), get value(entries.monthly_caps, key))

  paces:
    description: Whether one file paces a window.
    parameters: { entries: null, key: null }
    expression: entries.paced != null and list contains(entries.paced, key)

  merged_limits:
    description: An account's limit on each window. The larger cap wins, and either file may pace it.
    parameters: { codex: null, claude: null }
    expression: |
      for window in windows return {
        window: window,
        cap_pct: larger(cap_in(codex, window.key), cap_in(claude, window.key)),
        paced: paces(codex, window.key) or paces(claude, window.key)
      }

decisions:
  rules:
    description: What the two files say of the account. The smaller staleness bound wins.
    context:
      limits: merged_limits(entries_in(codex_rules.value, account), entries_in(claude_rules.value, account))
      has_caps: some limit in limits satisfies limit.cap_pct != null
      bound_s: |
        get or else(smaller(codex_rules.value.stale_after_s, claude_rules.value.stale_after_s), default_stale_after_s)
      broken: codex_rules.state = "invalid" or claude_rules.state = "invalid"

  provider_rules:
    description: The provider's file, without the entries of any other account.
    expression: if provider = "claude" then claude_rules else codex_rules

  provider_file:
    description: The provider's whole file.
    expression: if provider = "claude" then claude_file else codex_file

invariants:
  a copy of the 0.1.0 shell gate finds the caps that it knows, and is spared the monthly one: |
    windows[key in ("5h", "7d", "30d")].caps_field = ["account_caps", "account_caps", "monthly_caps"]
