# yaml-language-server: $schema=../../decisions.schema.json
# Selecting the login that pays.

examples:
  an account keeps the login variable that is its own:
    { decision: other_logins, given: { vendor: codex, login_env: [CODEX_API_KEY] }, expect: [CODEX_ACCESS_TOKEN] }
  a second account selects its folder and drops the logins that are not its own:
    decision: login_changes
    given:
      account: a
      registry:
        state: ok
        path: /caps/accounts.json
        value: { accounts: { a: { provider: codex, config_dir: spare, login_env: [CODEX_ACCESS_TOKEN] } } }
    expect: [CODEX_API_KEY, CODEX_HOME=/caps/spare]
  an account in the default folder drops every other login, and unsets the folder's variable:
    decision: login_changes
    given:
      account: a
      registry: { state: ok, path: /caps/accounts.json, value: { accounts: { a: { provider: claude } } } }
    expect:
      - ANTHROPIC_API_KEY
      - ANTHROPIC_AUTH_TOKEN
      - ANTHROPIC_FEDERATION_RULE_ID
      - ANTHROPIC_PROFILE
      - CLAUDE_CODE_OAUTH_TOKEN
      - CLAUDE_CODE_USE_ANTHROPIC_AWS
      - CLAUDE_CODE_USE_ANTHROPIC_GOOGLE_CLOUD
      - CLAUDE_CODE_USE_BEDROCK
      - CLAUDE_CODE_USE_FOUNDRY
      - CLAUDE_CODE_USE_MANTLE
      - CLAUDE_CODE_USE_VERTEX
      - CLAUDE_SECURESTORAGE_CONFIG_DIR
      - CLAUDE_CONFIG_DIR
  another provider's account names its own variable:
    decision: login_changes
    given:
      account: a
      registry:
        state: ok
        path: /caps/accounts.json
        value: { accounts: { a: { provider: grok, folder_variable: GROK_HOME, config_dir: /grok } } }
    expect: [GROK_HOME=/grok]
  the home folder is left for the shell to find:
    decision: login_folder
    given:
      account: a
      registry:
        state: ok
        path: /caps/accounts.json
        value: { accounts: { a: { provider: codex, config_dir: "~" } } }
    expect: "~/"
  a folder within the home folder is left as it is:
    decision: login_folder
    given:
      account: a
      registry:
        state: ok
        path: /caps/accounts.json
        value: { accounts: { a: { provider: codex, config_dir: ~/spare } } }
    expect: ~/spare

  # Logins that cannot be selected.

  an account pays for its own provider's agent:
    decision: login_problem
    given:
      account: a
      program: codex
      registry: &codex { state: ok, path: /caps/accounts.json, value: { accounts: { a: { provider: codex } } } }
      codex_rules: &absent { state: missing }
      claude_rules: *absent
    expect: null
  an account pays for a program that is no known agent:
    decision: login_problem
    given: { account: a, program: make, registry: *codex, codex_rules: *absent, claude_rules: *absent }
    expect: null
  one provider's account does not pay for another's agent:
    decision: login_problem
    given: { account: a, program: claude, registry: *codex, codex_rules: *absent, claude_rules: *absent }
    expect: "spend-cap: a is not a claude account"
  with no registry any name passes:
    decision: login_problem
    given: { account: a, program: claude, registry: *absent, codex_rules: *absent, claude_rules: *absent }
    expect: null
  a misspelt name is refused:
    decision: login_problem
    given: { account: b, registry: *codex, codex_rules: *absent, claude_rules: *absent }
    expect: "spend-cap: account b is not in /caps/accounts.json; add it with policygen account add"
  a broken registry is named:
    decision: login_problem
    given:
      account: a
      registry: { state: invalid, path: accounts.json, problem: is not valid JSON }
      codex_rules: *absent
      claude_rules: *absent
    expect: "spend-cap: accounts.json: is not valid JSON; fix the file"
  another provider's account needs its folder:
    decision: login_problem
    given:
      account: a
      registry:
        state: ok
        path: /caps/accounts.json
        value: { accounts: { a: { provider: grok, folder_variable: GROK_HOME } } }
      codex_rules: *absent
      claude_rules: *absent
    expect: "spend-cap: /caps/accounts.json: a needs a folder_variable and a config_dir"
  an account with a folder and its variable is selected:
    decision: login_problem
    given:
      account: a
      registry:
        state: ok
        path: /caps/accounts.json
        value: { accounts: { a: { provider: grok, folder_variable: GROK_HOME, config_dir: grok } } }
      codex_rules: *absent
      claude_rules: *absent
    expect: null
  a name with a cap is known though it is not registered:
    { decision: is_known, given: { has_registry: true, registered: false, capping: true }, expect: true }
