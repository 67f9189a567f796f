/** What differs between the agents' vendors. `rulesDocument` is the document's name in the spend-cap policy. */
export const PROVIDERS = {
  codex: {
    title: "Codex",
    rulesFile: "routing_rules.json",
    rulesDocument: "codex_rules",
    configVariable: "CODEX_HOME",
    homeFolder: ".codex",
    refresh: "app-server",
  },
  claude: {
    title: "Claude Code",
    rulesFile: "claude_routing_rules.json",
    rulesDocument: "claude_rules",
    configVariable: "CLAUDE_CONFIG_DIR",
    homeFolder: ".claude",
    refresh: "probe",
  },
} as const;

export type Provider = keyof typeof PROVIDERS;

export const PROVIDER_NAMES = Object.keys(PROVIDERS) as Provider[];
