import { statSync } from "node:fs";
import { stateFolder } from "../../system/paths.ts";
import { AccountHolds } from "../admission/accounts.ts";
import { periodsAt } from "../admission/situation.ts";
import type { Config } from "../config/config.ts";
import { loadConfig } from "../config/load.ts";
import type { Handlers, Request, Result } from "../control/protocol.ts";
import { type Ledger, ledgerFile, openLedger } from "../ledger/ledger.ts";
import type { ReadOperation } from "./read.ts";
import { buildReport } from "./report.ts";

let embedded: { readonly file: string; readonly ledger: Promise<Ledger> } | undefined;

/** The embedded ledger is opened once: libsql frees a closed one's descriptors only when it is garbage collected. */
function readerOf({ databaseUrl: url, hostName: host }: Config): Promise<Ledger> {
  const folder = stateFolder();
  const open = (): Promise<Ledger> => openLedger({ url, host, folder, reader: true });
  if (url) return open();
  const file = `${folder} ${statSync(ledgerFile(folder), { throwIfNoEntry: false })?.ino}`;
  if (embedded?.file !== file) {
    embedded = { file, ledger: open() };
    embedded.ledger.catch(() => {
      embedded = undefined;
    });
  }
  return embedded.ledger;
}

/** Answers a read as the daemon would, when none runs. */
export async function readLedger<O extends ReadOperation>(
  configPath: string | undefined,
  operation: O,
  request: Request<O>,
): Promise<Result<O>> {
  const config = loadConfig(configPath);
  const nowMs = Date.now();
  const ledger = await readerOf(config);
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
        accounts,
      }),
  };
  try {
    return (await handlers[operation](request as never)) as Result<O>;
  } finally {
    if (ledger.kind === "postgres") await ledger.close();
  }
}
