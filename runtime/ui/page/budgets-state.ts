import { existsSync } from "node:fs";
import { defaultConfigPath } from "../../budgets/config/places.ts";
import { readReport, readSpend } from "../../budgets/views/read.ts";
import { type BudgetsState, SPEND_DAYS } from "./state.ts";

export async function budgetsState(configPath: string | undefined): Promise<BudgetsState> {
  try {
    return { report: await readReport(configPath), spend: await readSpend(configPath, SPEND_DAYS) };
  } catch (error) {
    // Asked only now, as a daemon may be running a configuration from elsewhere.
    if (configPath === undefined && !existsSync(defaultConfigPath())) return { missing: defaultConfigPath() };
    throw error;
  }
}
