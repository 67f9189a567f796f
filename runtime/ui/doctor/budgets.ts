import { existsSync } from "node:fs";
import { priceKey } from "../../agents/meter/totals.ts";
import { capOf, hasCostCap, priceTables, takesBudget } from "../../budgets/admission/cost.ts";
import { harnessNotices } from "../../budgets/admission/problems.ts";
import type { Config, CostCaps, Harness } from "../../budgets/config/config.ts";
import { ConfigError, loadConfig } from "../../budgets/config/load.ts";
import { defaultConfigPath } from "../../budgets/config/places.ts";
import { PERIODS } from "../../budgets/units.ts";
import { readReport, readRuns } from "../../budgets/views/read.ts";
import type { BudgetReport, HarnessView, RunRecord } from "../../budgets/views/types.ts";
import { clockText, dollars } from "../../budgets/words.ts";
import { DAY_MS } from "../../system/duration.ts";
import type { Finding, Section } from "./finding.ts";

const TITLE = "Run budgets";
/** How many of the latest records show which models are in use. */
const RUNS_READ = 2000;

const finding = (subject: string, kind: string, problem: string, remedy: string): Finding => ({
  subject,
  kind,
  problem,
  remedy,
});
const isMetered = (run: RunRecord): boolean => run.cost_source !== "unknown" || run.models.length > 0;

function capsText(caps: CostCaps, others: readonly (string | false)[]): string {
  const costs = PERIODS.map((period) => {
    const cap = capOf(caps, period);
    return cap !== null && `${dollars(cap)} a ${period}`;
  });
  return [...others, ...costs].filter(Boolean).join(", ") || "no caps";
}

function resolvedCaps({ budget, harnesses }: Config): string[] {
  const slots = (limit: number | null): string | false => limit !== null && `${limit} at once`;
  return [
    `all harnesses: ${capsText(budget, [slots(budget.maxConcurrent)])}`,
    ...[...budget.groups].map(([name, group]) => `group ${name}: ${slots(group.maxConcurrent) || "no caps"}`),
    ...[...harnesses.values()].map((harness) => {
      const { maxRunsPerDay: runs, maxTokens: tokens, maxCostUsd: cost } = harness;
      const own = [
        runs !== null && `${runs} runs a day`,
        tokens !== null && `${tokens} tokens a run`,
        cost !== null && `${dollars(cost)} a run`,
      ];
      return `${harness.name}: ${capsText(harness, own)}`;
    }),
  ];
}

/** Why a harness's token or cost cap would do nothing. */
function meterFindings(config: Config, harness: Harness, runs: readonly RunRecord[]): Finding[] {
  const { name, agent, model } = harness;
  const { prices } = config.budget;
  const costCapped = hasCostCap(config, harness);
  const latest = runs.findLast(isMetered);
  const unmeasurable = (problem: string, remedy: string): Finding[] => [finding(name, "unmeasurable", problem, remedy)];
  if (!costCapped && harness.maxTokens === null) return [];
  if (!latest && (agent === null || runs.some((run) => run.outcome === "success"))) {
    return unmeasurable(
      `it has a ${costCapped ? "cost" : "token"} cap, but ${agent === null ? "is no known agent and " : ""}has reported no usage`,
      "have it print usage lines (docs/meter.md), or name the agent that it wraps with agent = ...",
    );
  }
  if (!costCapped || agent?.recordsCost === "live" || takesBudget(harness) || latest?.cost_source === "priced")
    return [];
  const models = latest?.models ?? (model === null ? [] : [model]);
  const unpriced = models.filter((one) => priceKey(prices, one) === undefined);
  if (unpriced.length === 0 && (models.length > 0 || prices.size > 0 || latest)) return [];
  const remedy = `add ${priceTables(unpriced.length > 0 ? unpriced : ["MODEL"])}`;
  const subject = unpriced.length > 0 ? `${unpriced.join(", ")} has no price` : "no model has a price";
  if (latest?.cost_source === "recorded" && agent?.recordsCost !== "at-end") return [];
  const effect = harness.unknownCost === "hold" ? "it is stopped at its first tokens" : "its tokens count as free";
  return unmeasurable(
    `it has a cost cap, but ${subject} and it cannot be given a budget of its own, so ${effect}`,
    remedy,
  );
}

function stateFindings(view: HarnessView, nowMs: number): Finding[] {
  const { name, park, last_run: last } = view;
  const findings = view.problems.map((problem) =>
    finding(name, "misconfigured", problem, "mend it; the other harnesses are not affected"),
  );
  if (park) {
    const problem = `until ${clockText(Date.parse(park.until), nowMs)}, by the rule ${park.rule}${park.group ? `, with group ${park.group}` : ""}`;
    findings.push(finding(name, "parked", problem, `none: it resumes by itself; policygen start ${name} tries now`));
  }
  if (view.state === "failed" && view.kind === "resident") {
    findings.push(
      finding(
        name,
        "failed",
        `it was given up after ${view.crashes} in a row`,
        `see ${view.log}, then policygen start ${name}`,
      ),
    );
  }
  if (last && Date.parse(last.started_at) > nowMs + DAY_MS) {
    const problem = `its last run is dated ${last.started_at}, and counts against every day until then`;
    findings.push(
      finding(
        name,
        "clock",
        problem,
        "check the clock; if it is right now, one run with --over-budget moves the run count back",
      ),
    );
  }
  return findings;
}

function priceNotes({ budget: { prices } }: Config, runs: readonly RunRecord[]): string[] {
  const seen = [...new Set(runs.flatMap((run) => run.models))];
  const used = new Set(seen.map((model) => priceKey(prices, model)));
  const listed = (label: string, names: readonly string[]): string[] =>
    names.length > 0 ? [`${label}: ${names.join(", ")}`] : [];
  return [
    ...listed(
      "unused prices",
      [...prices.keys()].filter((model) => !used.has(model)),
    ),
    ...listed(
      "models seen without a price",
      seen.filter((model) => priceKey(prices, model) === undefined),
    ),
  ];
}

function sectionOf(config: Config, report: BudgetReport, runs: readonly RunRecord[]): Section {
  const { minute, timeZone } = config.budget.dayStarts;
  const starts = new Date(minute * 60_000).toISOString().slice(11, 16);
  const findings = config.warnings.map((warning) =>
    finding(config.path, "no-effect", warning, "remove or mend the setting"),
  );
  if (report.daemon?.problem)
    findings.push(finding("daemon", "degraded", report.daemon.problem, "mend it; the daemon recovers by itself"));
  for (const view of report.harnesses) {
    const harness = config.harnesses.get(view.name);
    const held = view.holds.find((hold) => hold.reason === "unmeasurable");
    findings.push(...stateFindings(view, Date.parse(report.now)));
    if (held) findings.push(finding(view.name, "unmeasurable", "it is held", held.detail));
    else if (harness)
      findings.push(
        ...meterFindings(
          config,
          harness,
          runs.filter((run) => run.harness === view.name),
        ),
      );
  }
  const count = config.harnesses.size;
  return {
    title: TITLE,
    summary: `${count} ${count === 1 ? "harness" : "harnesses"}, ${report.daemon ? "daemon running" : "no daemon running"}`,
    notes: [
      `budget day: from ${starts} ${timeZone}; this one ends at ${report.periods.day.end}`,
      ...resolvedCaps(config),
      ...priceNotes(config, runs),
      ...[...config.harnesses.values()].flatMap((one) => harnessNotices(one).map((notice) => `${one.name}: ${notice}`)),
    ],
    findings,
  };
}

/** Undefined when run budgets are not in use. A configuration that does not load is an error. */
export async function budgetSection(configPath?: string): Promise<Section | undefined> {
  let report: BudgetReport;
  try {
    report = await readReport(configPath);
  } catch (error) {
    if (configPath === undefined && !existsSync(defaultConfigPath())) return undefined;
    if (error instanceof ConfigError) throw error;
    const down = finding("ledger", "unreachable", (error as Error).message, "bring it back; nothing starts until then");
    return { title: TITLE, summary: "no ledger", findings: [down] };
  }
  return sectionOf(loadConfig(report.config), report, await readRuns(configPath, { limit: RUNS_READ }));
}
