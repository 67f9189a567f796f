# yaml-language-server: $schema=../decisions.schema.json
# The account that is checked is the account that is billed.

include: [examples/logins.yaml]

functions:
  login_of:
    description: The variables of an agent that policygen knows; null for any other.
    parameters: { vendor: null }
    expression: logins[provider = vendor][1]

  other_logins:
    description: The variables that would make an account's agent bill another login. Its own are not among them.
    parameters: { vendor: Name, login_env: Names }
    expression: get or else(login_of(vendor).variables, [])[not(list contains(login_env, item))]

  is_known:
    description: Once there is a registry, a name that is neither in it nor capped is a mistake, and would be unguarded.
    parameters: { has_registry: Flag, registered: Flag, capping: Flag }
    expression: registered or capping or not(has_registry)

decisions:
  registered: get value(registry.value.accounts, account)

  known_login: if registered = null then null else login_of(registered.provider)

  folder_variable: get or else(known_login.folder_variable, registered.folder_variable)

  login_fault:
    description: Why the account's login cannot be selected. With no registry, the agent bills whichever it finds.
    columns:
      known: is_known(registry.state != "missing", registered != null, rules.has_caps)
      other_agent: login_of(program) != null and program != registered.provider
      described: known_login != null or folder_variable != null and registered.config_dir != null
    hit: FIRST
    table: |
      row          | registry.state | known | registered | other_agent | described || fault
      broken       | "invalid"      | -     | -          | -           | -         || "broken"
      unknown      | -              | false | -          | -           | -         || "unknown"
      unregistered | -              | -     | null       | -           | -         || null
      other-agent  | -              | -     | -          | true        | -         || "other-agent"
      no-folder    | -              | -     | -          | -           | false     || "no-folder"
      selectable   | -              | -     | -          | -           | -         || null

  login_fault_text:
    description: That fault as the shell gate words it.
    columns: { path: registry.path }
    table: |
      row         | login_fault   || text
      broken      | "broken"      || path + ": " + registry.problem + "; fix the file"
      unknown     | "unknown"     || "account " + account + " is not in " + path + "; add it with policygen account add"
      other-agent | "other-agent" || account + " is not a " + program + " account"
      no-folder   | "no-folder"   || path + ": " + account + " needs a folder_variable and a config_dir"
      none        | null          || null

  login_problem: '"spend-cap: " + login_fault_text'

  logins_to_drop: if registered = null then [] else other_logins(registered.provider, registered.login_env)

  login_folder:
    description: The account's folder; null for the agent's default. A relative path starts from the spend-cap folder.
    columns:
      folder: registered.config_dir
      base: substring(registry.path, 1, string length(registry.path) - string length("accounts.json"))
    hit: FIRST
    table: |
      row      | folder                                      || path
      home     | "~"                                         || "~/"
      absolute | starts with(?, "/") or starts with(?, "~/") || folder
      relative | -                                           || base + folder

  login_changes:
    description: The variables to unset (NAME) and to export (NAME=value), so that the account's own login pays.
    expression: |
      if folder_variable = null then []
      else append(logins_to_drop, get or else(folder_variable + "=" + login_folder, folder_variable))
