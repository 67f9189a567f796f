/** The settings with which an agent passes over a hook without a word. Only `doctor` loads this. */
import { join } from "node:path";
import { getStaticTOMLValue, parseTOML } from "toml-eslint-parser";
import { asObject } from "../system/lines.ts";
import { readText } from "../system/store/file.ts";
import { readJson, withoutBom } from "../system/store/read.ts";
import type { Problem } from "./agent.ts";
import { claude } from "./claude/agent.ts";
import { codex } from "./codex/agent.ts";
import { agentOfProvider } from "./index.ts";

interface Hook {
  readonly event: string;
  /** Its group's place in the event's list, and its own in the group. */
  readonly position: readonly [number, number];
}

function claudeSwitch(folder: string): Problem | undefined {
  const path = join(folder, "settings.json");
  if (readJson(path)?.disableAllHooks !== true) return undefined;
  return { problem: "disableAllHooks turns its hooks off", remedy: `remove it from ${path}` };
}

/** Codex runs a hook only once the user has approved it, which it notes by the hook's file and position. */
function codexSwitch(folder: string, hooks: readonly Hook[]): Problem | undefined {
  const path = join(folder, "config.toml");
  const config = asObject(getStaticTOMLValue(parseTOML(withoutBom(readText(path)?.text ?? ""))));
  if (asObject(config?.features)?.hooks === false) {
    return { problem: "features.hooks = false turns its hooks off", remedy: `remove it from ${path}` };
  }
  const states = Object.entries(asObject(asObject(config?.hooks)?.state) ?? {});
  const isApproved = ({ event, position }: Hook): boolean => {
    const place = `${join(folder, "hooks.json")}:${event.replace(/\B(?=[A-Z])/g, "_").toLowerCase()}:${position.join(":")}`;
    const state = asObject(states.find(([key]) => key === place)?.[1]);
    return typeof state?.trusted_hash === "string" && state.enabled !== false;
  };
  if (hooks.every(isApproved)) return undefined;
  return { problem: "Codex skips its hooks, as they are not approved", remedy: "approve them under /hooks in Codex" };
}

/** What keeps an agent from running these hooks in its folder, if anything. Throws if its settings are broken. */
export function hookSwitchedOff(provider: string, folder: string, hooks: readonly Hook[]): Problem | undefined {
  const agent = agentOfProvider(provider);
  if (agent === codex) return codexSwitch(folder, hooks);
  return agent === claude ? claudeSwitch(folder) : undefined;
}
