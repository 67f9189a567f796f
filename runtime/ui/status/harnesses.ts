import { existsSync } from "node:fs";
import { join } from "node:path";
import { SOCKET_NAME } from "../../budgets/control/address.ts";
import type { BudgetReport, HarnessView } from "../../budgets/views/types.ts";
import { configFolder, stateFolder } from "../../system/paths.ts";

/** A harness that waits for its account. */
export interface HeldHarness {
  readonly name: string;
  readonly accounts: readonly string[];
  /** When its account is due to release it, as ISO 8601. */
  readonly until: string | null;
}

/** `status` is asked often, and must not hang on a daemon that is stuck. */
const PATIENCE_MS = 2000;

function heldIn({ name, enabled, accounts, holds }: HarnessView): HeldHarness[] {
  const hold = holds.find(({ reason }) => reason === "account");
  return enabled && hold ? [{ name, accounts, until: hold.until }] : [];
}

/** The running daemon's report, or else one from the ledger, if there is a harness.toml. */
async function report(): Promise<BudgetReport | undefined> {
  if (existsSync(join(stateFolder(), SOCKET_NAME))) {
    const { ask, NoDaemon } = await import("../../budgets/control/client.ts");
    try {
      return await ask(undefined, "report", {}, stateFolder(), PATIENCE_MS);
    } catch (error) {
      if (!(error instanceof NoDaemon)) throw error;
    }
  }
  if (!existsSync(join(configFolder(), "harness.toml"))) return undefined;
  return (await import("../../budgets/views/offline.ts")).readLedger(undefined, "report", {});
}

/** The harnesses that are held on an account. Where there are no run budgets, this costs two looks at a folder. */
export async function heldHarnesses(onFailure: (message: string) => void): Promise<HeldHarness[]> {
  try {
    return (await report())?.harnesses.flatMap(heldIn) ?? [];
  } catch (error) {
    onFailure(`policygen: held harnesses are not shown: ${(error as Error).message.split("\n")[0]}`);
    return [];
  }
}

/** The harnesses that have work on an account, under way or waiting for it. */
export async function harnessesAtWork(account: string): Promise<string[]> {
  // Run budgets that cannot be read start nothing.
  const harnesses = (await report().catch(() => undefined))?.harnesses ?? [];
  return harnesses
    .filter(({ accounts }) => accounts.includes(account))
    .filter((view) => view.run || view.pending.length > 0 || (view.kind === "resident" && heldIn(view).length > 0))
    .map(({ name }) => name);
}
