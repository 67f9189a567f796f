/** The agents that policygen knows. Hooks and `status` import this, so nothing heavy may be behind it. */
import { basename } from "node:path";
import type { Agent } from "./agent.ts";
import { claude } from "./claude/agent.ts";
import { codex } from "./codex/agent.ts";
import { crush } from "./crush/agent.ts";

export const AGENTS: readonly Agent[] = [claude, codex, crush];

export const agentNamed = (name: string | null | undefined): Agent | undefined =>
  AGENTS.find((agent) => agent.name === name);

export const agentOfProgram = (pathOrName: string): Agent | undefined =>
  AGENTS.find((agent) => agent.program === basename(pathOrName));

export const agentOfProvider = (provider: string): Agent | undefined =>
  AGENTS.find((agent) => agent.login?.provider === provider);

/** Whether a limit on a family of models, such as "opus", applies to a model given by its name or an alias. */
export const isOfFamily = (modelName: string, family: string): boolean =>
  modelName.toLowerCase().includes(family.toLowerCase());
