# yaml-language-server: $schema=../decisions.schema.json
# The files that the policy reads, and the functions that people call.

bindings:
  folder: { variable: SPEND_CAP_DIR, default: ~/.systray-ai }
  clock: { variable: SPEND_CAP_NOW, input: now }
  documents:
    # A faulty cap makes a rules file invalid for its own account alone. Routing reads the files whole.
    codex_rules:
      {
        file: routing_rules.json,
        type: RoutingRules,
        entry: account,
        within: &by_account [account_caps, monthly_caps, paced_caps],
      }
    claude_rules: { file: claude_routing_rules.json, type: RoutingRules, entry: account, within: *by_account }
    codex_file: { file: routing_rules.json, type: RoutingRules }
    claude_file: { file: claude_routing_rules.json, type: RoutingRules }
    registry: { file: accounts.json, type: Registry, entry: account, within: [accounts] }
    reading: { file: health_cache.json, type: Reading, entry: account, when: rules.has_caps, modified: checked_at }
    health: { file: health_cache.json, type: Reading, entry: account, modified: checked_at }
  entries:
    spend_cap_status:
      description: The account's status, from the files in the spend-cap folder.
      arguments: [account]
      returns: report
      print: cap_status
      stderr: warning
      set: &variables
        SPEND_CAP_STATUS: cap_status
        SPEND_CAP_WINDOWS: string join(held_keys, ",")
        SPEND_CAP_RESET_AT: get or else(next_reset_text, "")
    spend_cap_gate:
      description: Lets work start, or refuses it with the time at which to ask again.
      arguments: [account]
      returns: refusal
      print: refusal_line
      stderr: warning
      set: *variables
      code: if refusal = null then 0 else 75
    spend_cap_use:
      description: The gate, which also selects the account's login in this shell when work may start.
      arguments: [account, program]
      print: if login_problem = null then refusal_line else null
      stderr: get or else(login_problem, warning)
      set:
        SPEND_CAP_STATUS: cap_status
        SPEND_CAP_WINDOWS: string join(held_keys, ",")
        SPEND_CAP_RESET_AT: get or else(next_reset_text, "")
        SPEND_CAP_OTHER_LOGINS: string join(logins_to_drop, " ")
      environment: if refusal = null and login_problem = null then login_changes else []
      code: if login_problem != null then 2 else if refusal = null then 0 else 75
    capped_windows:
      description: The keys of the windows whose cap is breached.
      arguments: [snapshot, caps]
      returns: snapshot_capped_windows
      as_set: true
    describe_caps:
      description: The breached windows as people read them, or empty text for none.
      arguments: [snapshot, caps]
      returns: snapshot_description
    cap_reset_at:
      description: The earliest known reset among some windows.
      arguments: [snapshot, window_keys]
      returns: snapshot_reset_at

    # What only the runtime asks.

    account_limits:
      description: Each window with the account's limit on it, and the staleness bound.
      arguments: [account]
      returns: rules
    account_rules:
      description: A provider's rules file as one account sees it, without the entries of any other.
      arguments: [account, provider]
      returns: provider_rules
    routing_rules:
      description: A provider's rules file.
      arguments: [provider]
      returns: provider_file
    account_refresh:
      description: How many seconds old a refresh may be when work starts on the account; null if it needs none.
      arguments: [account, poll_s]
      returns: refresh_first
    account_admission:
      description: Whether work may start on the account.
      arguments: [account, start]
      returns: start_answer
    account_backoff:
      description: How long the account's next probe waits.
      arguments: [account, start]
      returns: backoff
    account_routing:
      description: Whether the account may be routed to.
      arguments: [account, provider, start]
      returns: routing
    account_quota:
      description: The account's windows that are used up to the provider's threshold.
      arguments: [account, provider]
      returns: quota
    account_standing:
      description: The account's state as people see it, and each window's usage beside its cap.
      arguments: [account, probes]
      returns: standing
    account_prompt_hold:
      description: Why a hook refuses a new prompt on the account; null when it does not.
      arguments: [account]
      returns: prompt_hold
