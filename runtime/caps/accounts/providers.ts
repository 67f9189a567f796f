/** What differs between the agents' vendors. */
export const PROVIDERS = {
  codex: {
    title: "Codex",
    rulesFile: "routing_rules.json",
    configVariable: "CODEX_HOME",
    homeFolder: ".codex",
    refresh: "app-server",
    loginVariables: ["CODEX_API_KEY", "CODEX_ACCESS_TOKEN"] as string[],
  },
  claude: {
    title: "Claude Code",
    rulesFile: "claude_routing_rules.json",
    configVariable: "CLAUDE_CONFIG_DIR",
    homeFolder: ".claude",
    refresh: "probe",
    loginVariables: [
      "ANTHROPIC_AUTH_TOKEN",
      "ANTHROPIC_API_KEY",
      "CLAUDE_CODE_OAUTH_TOKEN",
      "ANTHROPIC_PROFILE",
    ] as string[],
  },
} as const;

export type Provider = keyof typeof PROVIDERS;

export const PROVIDER_NAMES = Object.keys(PROVIDERS) as Provider[];
