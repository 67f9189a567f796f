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

  cap_in:
    description: One file's cap on an account's window.
    parameters: { file: null, slug: null, key: null }
    expression: |
      larger(get value(get value(file.account_caps, slug), key), get value(get value(file.monthly_caps, slug), key))

  is_paced_in:
    description: Whether one file paces an account's window.
    parameters: { file: null, slug: null, key: null }
    expression: list contains(get or else(get value(file.paced_caps, slug), []), key)

  limit_on:
    description: An account's limit on a window. The larger cap wins, and either file may pace it.
    parameters: { window: null, slug: null, codex: null, claude: null }
    expression: |
      {
        window: window,
        cap_pct: larger(cap_in(codex, slug, window.key), cap_in(claude, slug, window.key)),
        paced: is_paced_in(codex, slug, window.key) or is_paced_in(claude, slug, window.key)
      }

decisions:
  rules:
    description: What the two files say of the account. The smaller staleness bound wins.
    context:
      limits: for window in windows return limit_on(window, account, codex_rules.value, claude_rules.value)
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
