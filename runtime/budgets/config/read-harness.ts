import { AGENTS, agentNamed, agentOfProgram } from "../../agents/index.ts";
import { HOUR_MS, MINUTE_MS, SECOND_MS } from "../../system/duration.ts";
import type { CostCaps, Harness } from "./config.ts";
import { BadValue, type Problem, type Reader, type Table } from "./table.ts";
import { parseHours, parseSchedule } from "./time-syntax.ts";
import { anyText, count, duration, flag, list, nameFault, oneOf, parsed, path, text, usd } from "./values.ts";

const AGENT_NAMES = AGENTS.map(({ name }) => name);
const MAX_TOKENS = 1e12;

/** What `[budget]` sets for every harness, and a harness may set for itself. */
export type Inherited = Pick<Harness, "predictiveAdmission" | "unknownCost">;

export interface HarnessContext {
  /** Where relative paths start. */
  readonly folder: string;
  readonly inherited: Inherited;
  readonly warnings: Problem[];
}

export function readInherited(table: Table, defaults: Inherited): Inherited {
  return {
    predictiveAdmission: table.read("predictive_admission", flag) ?? defaults.predictiveAdmission,
    unknownCost: table.read("unknown_cost", oneOf(["hold", "allow"])) ?? defaults.unknownCost,
  };
}

export function readCostCaps(table: Table): CostCaps {
  return {
    dailyCostUsd: table.read("daily_cost_usd", usd),
    weeklyCostUsd: table.read("weekly_cost_usd", usd),
    monthlyCostUsd: table.read("monthly_cost_usd", usd),
  };
}

/** The webhooks that a trigger names: one, or none. */
function parseTrigger(trigger: string): string[] {
  if (trigger === "manual") return [];
  if (/^webhook\../.test(trigger)) return [trigger.slice("webhook.".length)];
  throw new BadValue(`"${trigger}" is neither "manual" nor "webhook.NAME"; a cron schedule goes in the key schedule`);
}

const accountNames: Reader<string[]> = (node) => {
  const names = node.type === "TOMLArray" ? list(text)(node) : [text(node)];
  if (names.length === 0) throw new BadValue("names no account; give one or remove the key");
  return names;
};

function readEnv(table: Table): Record<string, string> {
  for (const name of table.keys().filter((key) => !/^[^=\0]+$/.test(key))) {
    table.fail(name, `${JSON.stringify(name)} cannot be the name of a variable`);
  }
  return Object.fromEntries(table.keys().map((name) => [name, table.read(name, anyText) ?? ""]));
}

/** A first delay and its ceiling. One that is left out yields to the one that is given. */
function readBackoff(table: Table, key: string, firstMs: number, ceilingMs: number): [number, number] {
  const [first, ceiling] = [table.read(key, duration()), table.read(`${key}_max`, duration())];
  if (first && ceiling && first > ceiling) table.fail(`${key}_max`, `${key}_max is shorter than ${key}`);
  return [first ?? Math.min(firstMs, ceiling ?? firstMs), ceiling ?? Math.max(ceilingMs, first ?? 0)];
}

function checkCombinations(table: Table, harness: Harness, warnings: Problem[]): void {
  const given = (...keys: string[]): string[] => keys.filter((key) => table.has(key));
  const inert = (keys: string[], why: string): void => {
    for (const key of keys) warnings.push({ at: table.position(key), message: `${key} has no effect ${why}` });
  };
  const prompts = given("prompt", "prompt_file");
  if (given("cmd", "harness").length === 0) {
    table.fail("cmd", `${table.title} runs nothing: give it cmd, or harness = "${AGENT_NAMES.join('" | "')}"`);
  }
  if (prompts.length > 1) table.fail("prompt_file", "give prompt or prompt_file, not both");
  if (harness.kind === "resident") {
    for (const key of given("max_tokens", "max_cost_usd")) {
      const remedy = "use daily_cost_usd, or make it a one-shot with a prompt, schedule or triggers";
      table.fail(key, `${key} caps one run, but ${table.title} is a resident; ${remedy}`);
    }
    inert(given("on_overlap", "catch_up"), "on a resident");
  } else {
    inert(given("restart", "restart_backoff", "restart_backoff_max", "give_up_after", "stable_after"), "on a one-shot");
  }
  if (!harness.preset?.takesMaxTurns || prompts.length === 0) {
    const takers = AGENTS.flatMap(({ name, takesMaxTurns }) => (takesMaxTurns ? [`"${name}"`] : []));
    inert(given("max_turns"), `without harness = ${takers.join(" or ")} and a prompt`);
  }
}

export function readHarness(table: Table, name: string, { folder, inherited, warnings }: HarnessContext): Harness {
  const fault = nameFault(name);
  if (fault) table.fail("", fault);
  const agentAt = (key: string): Harness["agent"] => agentNamed(table.read(key, oneOf(AGENT_NAMES)) ?? "") ?? null;
  const preset = agentAt("harness");
  // A bare name is looked up on PATH; anything else is a path, and a relative one starts at the working folder.
  const workdir = table.read("workdir", path(folder)) ?? folder;
  const cmd = table.read("cmd", (node) => (text(node).includes("/") ? path(workdir)(node) : text(node)));
  const [restartBackoffMs, restartBackoffMaxMs] = readBackoff(table, "restart_backoff", SECOND_MS, 5 * MINUTE_MS);
  const [quotaBackoffMs, quotaBackoffMaxMs] = readBackoff(table, "quota_backoff", 15 * MINUTE_MS, 6 * HOUR_MS);
  const harness: Harness = {
    name,
    kind: ["prompt", "prompt_file", "schedule", "triggers"].some((key) => table.has(key)) ? "one-shot" : "resident",
    preset,
    agent: agentAt("agent") ?? preset ?? agentOfProgram(cmd ?? "") ?? null,
    cmd: cmd ?? preset?.program ?? "",
    args: table.read("args", list(anyText)) ?? [],
    env: readEnv(table.table("env")),
    workdir,
    hasWorkdir: table.has("workdir"),
    prompt: table.read("prompt", text),
    promptFile: table.read("prompt_file", path(folder)),
    model: table.read("model", text),
    maxTurns: table.read("max_turns", count(1)),
    resume: table.read("resume", flag) ?? true,
    allowAllTools: table.read("allow_all_tools", flag) ?? false,

    enabled: table.read("enabled", flag) ?? true,
    schedule: table.read("schedule", parsed(parseSchedule, "0 9 * * Mon-Fri")),
    webhooks: [...new Set(table.read("triggers", list(parsed(parseTrigger, "manual")))?.flat())],
    onOverlap: table.read("on_overlap", oneOf(["queue", "each", "skip", "replace"])) ?? "queue",
    catchUp: table.read("catch_up", flag) ?? true,
    timeoutMs: table.read("timeout", duration()),
    stopGraceMs: table.read("stop_grace", duration(0)) ?? 10 * SECOND_MS,
    restart: table.read("restart", oneOf(["always", "on-failure", "never"])) ?? "always",
    restartBackoffMs,
    restartBackoffMaxMs,
    giveUpAfter: table.read("give_up_after", count(1)) ?? 10,
    stableAfterMs: table.read("stable_after", duration()) ?? 10 * MINUTE_MS,
    operatingHours: table.read("operating_hours", parsed(parseHours, "Mon-Fri 09:00-17:00")),
    hoursShutdown: table.read("hours_shutdown", oneOf(["graceful", "immediate"])) ?? "graceful",
    hoursShutdownTimeoutMs: table.read("hours_shutdown_timeout", duration(0)) ?? 15 * MINUTE_MS,

    maxRunsPerDay: table.read("max_runs_per_day", count(0)),
    maxTokens: table.read("max_tokens", count(1, MAX_TOKENS)),
    maxCostUsd: table.read("max_cost_usd", usd),
    ...readCostCaps(table),
    ...readInherited(table, inherited),
    accounts: [...new Set(table.read("account", accountNames))],
    quotaGroup: table.read("quota_group", text),
    quotaBackoffMs,
    quotaBackoffMaxMs,
  };
  checkCombinations(table, harness, warnings);
  return harness;
}
