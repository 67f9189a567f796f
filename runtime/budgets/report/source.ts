/** Where a report finds the harnesses' records: with the daemon, in the configured ledger, or in the embedded one. */
import { existsSync } from "node:fs";
import type { Price } from "../../agents/meter/totals.ts";
import { stateFolder } from "../../system/paths.ts";
import type { Config } from "../config/config.ts";
import { defaultConfigPath, ledgerFile } from "../config/places.ts";
import { ask, NoDaemon } from "../control/client.ts";
import { readReport } from "../views/read.ts";
import type { HarnessView } from "../views/types.ts";
import type { LedgerReader } from "./harness-jobs.ts";

export interface Source {
  /** Throws if the ledger cannot be read. `work` is not called if there is none. */
  read(work: (ledger: LedgerReader) => Promise<void>): Promise<void>;
  readonly prices: ReadonlyMap<string, Price>;
  harnesses(): Promise<readonly HarnessView[]>;
}

async function fromDaemon(path: string | undefined): Promise<Source> {
  const { prices, ...unfinished } = await ask(path, "unfinished", {});
  return {
    read: (work) => work({ period: (filter) => ask(path, "period", filter), unfinished: async () => unfinished }),
    prices: new Map(prices),
    harnesses: async () => (await ask(path, "report", {})).harnesses,
  };
}

function fromFiles(config: Config | undefined): Source {
  const folder = stateFolder();
  return {
    async read(work): Promise<void> {
      if (!config?.databaseUrl && !existsSync(ledgerFile(folder))) return;
      const { withReader } = await import("../ledger/reader.ts");
      await withReader(config ?? { databaseUrl: null, hostName: null }, (ledger) =>
        work({ period: (filter) => ledger.period(filter), unfinished: () => ledger.unfinished(false) }),
      );
    },
    prices: config?.budget.prices ?? new Map(),
    harnesses: async () => (config ? (await readReport(config.path)).harnesses : []),
  };
}

/** Only a configuration that was named has to be usable. Anything else that is wrong goes to `problems`. */
export async function findSource(path: string | undefined, problems: string[]): Promise<Source> {
  try {
    return await fromDaemon(path);
  } catch (error) {
    if (!(error instanceof NoDaemon)) problems.push((error as Error).message);
  }
  if (path === undefined && !existsSync(defaultConfigPath())) return fromFiles(undefined);
  try {
    return fromFiles((await import("../config/load.ts")).loadConfig(path));
  } catch (error) {
    if (path !== undefined) throw error;
    problems.push(`only the embedded ledger is read, and no prices: ${(error as Error).message}`);
    return fromFiles(undefined);
  }
}
