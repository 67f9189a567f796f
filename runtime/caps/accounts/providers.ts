/** What differs between the agents' vendors. */
export const PROVIDERS = {
  codex: {
    title: "Codex",
    rulesFile: "routing_rules.json",
    configVariable: "CODEX_HOME",
    homeFolder: ".codex",
    refresh: "app-server",
  },
  claude: {
    title: "Claude Code",
    rulesFile: "claude_routing_rules.json",
    configVariable: "CLAUDE_CONFIG_DIR",
    homeFolder: ".claude",
    refresh: "probe",
  },
} as const;

export type Provider = keyof typeof PROVIDERS;

export const PROVIDER_NAMES = Object.keys(PROVIDERS) as Provider[];
