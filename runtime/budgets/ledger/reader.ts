import { statSync } from "node:fs";
import { stateFolder } from "../../system/paths.ts";
import type { Config } from "../config/config.ts";
import { ledgerFile } from "../config/places.ts";
import { type Ledger, openLedger } from "./ledger.ts";

type Place = Pick<Config, "databaseUrl" | "hostName">;

let embedded: { readonly file: string; readonly ledger: Promise<Ledger> } | undefined;

/** The embedded ledger is opened once: libsql frees a closed one's descriptors only when it is garbage collected. */
function readerOf({ databaseUrl: url, hostName: host }: Place): Promise<Ledger> {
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

/** Lends the ledger to a process that is not the daemon. */
export async function withReader<T>(place: Place, work: (ledger: Ledger) => Promise<T>): Promise<T> {
  const ledger = await readerOf(place);
  try {
    return await work(ledger);
  } finally {
    if (ledger.kind === "postgres") await ledger.close();
  }
}
