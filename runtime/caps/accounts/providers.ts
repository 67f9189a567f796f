import { agentOfProvider } from "../../agents/index.ts";

/** Whose account it is: the vendor of an agent that policygen knows, or any other name. */
export type Provider = string;

/** The providers that have a rules file of their own. Any other's caps are in the first. */
export const RULES_FILES = { codex: "routing_rules.json", claude: "claude_routing_rules.json" } as const;

export type RulesOwner = keyof typeof RULES_FILES;

export const RULES_OWNERS = Object.keys(RULES_FILES) as RulesOwner[];

export const rulesOwner = (provider: Provider): RulesOwner => RULES_OWNERS.find((name) => name === provider) ?? "codex";

export const providerTitle = (provider: Provider): string => agentOfProvider(provider)?.title ?? provider;

export const isProviderName = (name: unknown): name is Provider =>
  typeof name === "string" && /^[a-z][\w.-]{0,39}$/.test(name);
