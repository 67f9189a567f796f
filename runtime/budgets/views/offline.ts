import { stateFolder } from "../../system/paths.ts";
import { AccountHolds } from "../admission/accounts.ts";
import { periodsAt } from "../admission/situation.ts";
import { loadConfig } from "../config/load.ts";
import type { Handlers, Request, Result } from "../control/protocol.ts";
import type { Ledger } from "../ledger/ledger.ts";
import { withReader } from "../ledger/reader.ts";
import type { ReadOperation } from "./read.ts";
import { buildReport } from "./report.ts";

/** Answers a read as the daemon would, when none runs. */
export async function readLedger<O extends ReadOperation>(
  configPath: string | undefined,
  operation: O,
  request: Request<O>,
): Promise<Result<O>> {
  const config = loadConfig(configPath);
  const nowMs = Date.now();
  const accounts = new AccountHolds();
  const handlersOf = (ledger: Ledger): Pick<Handlers, ReadOperation> => ({
    runs: (filter) => ledger.runs(filter),
    spend: ({ days }) => ledger.spend(days, nowMs),
    report: async () =>
      buildReport({
        config,
        nowMs,
        folder: stateFolder(),
        facts: await ledger.facts([...config.harnesses.keys()], periodsAt(config, nowMs)),
        host: ledger.host,
        ledger: ledger.kind,
        daemon: null,
        accounts,
      }),
  });
  return withReader(config, async (ledger) => (await handlersOf(ledger)[operation](request as never)) as Result<O>);
}
