import { existsSync } from "node:fs";
import { defaultConfigPath } from "../../budgets/config/places.ts";
import { ask, NoDaemon } from "../../budgets/control/client.ts";
import { readReport, readRuns, readSpend } from "../../budgets/views/read.ts";
import type { BudgetReport, RunRecord } from "../../budgets/views/types.ts";
import { type BudgetsState, localZone, SPEND_DAYS } from "./state.ts";

/** A harness's last run is among its latest records, as firings may have been skipped since. */
const LATEST_RECORDS = 20;

/** The harness.toml that the page is about: the one named, or else the last that a daemon was seen to run. */
export class Followed {
  readonly #named: string | undefined;
  #seen: string | undefined;

  constructor(named: string | undefined) {
    this.#named = named;
  }

  /** Undefined for the default file. */
  get path(): string | undefined {
    return this.#named ?? this.#seen;
  }

  /** The daemon's report, if one runs. */
  async ask(): Promise<BudgetReport | undefined> {
    try {
      const report = await ask(this.#named, "report", {});
      this.#seen = report.config;
      return report;
    } catch (error) {
      if (error instanceof NoDaemon) return undefined;
      throw error;
    }
  }
}

async function failuresIn({ config, harnesses }: BudgetReport): Promise<RunRecord[]> {
  const failures: RunRecord[] = [];
  for (const { name, state, last_run } of harnesses) {
    if (state !== "failed") continue;
    const records = await readRuns(config, { harness: name, limit: LATEST_RECORDS });
    failures.push(
      ...records.filter(({ id, outcome }) => outcome !== "skipped" && id <= (last_run?.id ?? id)).slice(-1),
    );
  }
  return failures;
}

export async function budgetsState(config: Followed): Promise<BudgetsState> {
  const live = await config.ask();
  if (config.path === undefined && !existsSync(defaultConfigPath())) return { missing: defaultConfigPath() };
  const report = live ?? (await readReport(config.path));
  return {
    report,
    spend: await readSpend(config.path, SPEND_DAYS),
    failures: await failuresIn(report),
    zone: localZone(),
  };
}
