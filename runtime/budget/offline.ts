import type { Handlers, Request, Result } from "../control/protocol.ts";
import { loadConfig } from "../harness/load.ts";
import { openLedger } from "../ledger/ledger.ts";
import { stateFolder } from "../paths.ts";
import { AccountHolds } from "./accounts.ts";
import { periodsAt } from "./admission.ts";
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
  const ledger = await openLedger({
    url: config.databaseUrl,
    host: config.hostName,
    folder: stateFolder(),
    reader: true,
  });
  const accounts = new AccountHolds();
  const handlers: Pick<Handlers, ReadOperation> = {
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
        accountHold: (harness) => accounts.holdOf(harness),
      }),
  };
  try {
    return (await handlers[operation](request as never)) as Result<O>;
  } finally {
    await ledger.close();
  }
}
