import { statSync, unwatchFile, watchFile } from "node:fs";
import { ensurePrivateFolder, stateFolder } from "../../system/paths.ts";
import { withhold } from "../../system/secrets.ts";
import type { Config } from "../config/config.ts";
import { loadConfig } from "../config/load.ts";
import { ledgerFile } from "../config/places.ts";
import type { Handlers } from "../control/protocol.ts";
import { serveControl } from "../control/server.ts";
import { openLedger } from "../ledger/ledger.ts";
import type { LifecycleEvent } from "./events.ts";
import { takeLock, watchHome } from "./home.ts";
import { start, stop } from "./operator.ts";
import { Supervisor } from "./supervisor.ts";

export interface DaemonOptions {
  readonly configPath?: string;
  /** The state folder; by default the user's. */
  readonly folder?: string;
  /** The wall clock, in whole epoch milliseconds. */
  readonly now?: () => number;
  readonly onEvent?: (event: LifecycleEvent) => void;
}

export interface Daemon {
  readonly supervisor: Supervisor;
  /** The port of webhooks and metrics, if they are served. */
  readonly port: number | null;
  /** Says why, if the state folder stops being this daemon's. Its runs are then being stopped, and it has to be closed. */
  readonly evicted: Promise<Error>;
  /** Reads the configuration again. A bad file keeps the old one. */
  reload(): Promise<void>;
  close(): Promise<void>;
  /** Kills the runs that `close` is waiting for. */
  hurry(): void;
}

const WATCH_EVERY_MS = 1000;
/** An edited file is read once it has been left alone this long, not while it is half written. */
const SETTLE_MS = 1200;

function handlersOf(supervisor: Supervisor): Handlers {
  const { fleet } = supervisor;
  return {
    report: () => supervisor.report(),
    runs: (filter) => fleet.ledger.runs(filter),
    spend: ({ days }) => fleet.ledger.spend(days, fleet.now()),
    period: (filter) => fleet.ledger.period(filter),
    unfinished: async () => ({ ...(await fleet.ledger.unfinished(true)), prices: [...fleet.config.budget.prices] }),
    start: (request) => start(fleet, "start", request),
    trigger: (request) => start(fleet, "trigger", request),
    stop: ({ harness, fromAgent }) => stop(fleet, harness, fromAgent),
  };
}

const fixedPart = ({ listen, databaseUrl, hostName }: Config): string =>
  JSON.stringify([listen, databaseUrl, hostName]);

async function reload(supervisor: Supervisor): Promise<void> {
  const { config: old, events } = supervisor.fleet;
  let config: Config;
  try {
    // An editor may have emptied it on the way to saving it, and that must not stop every harness.
    if (statSync(old.path).size === 0) throw new Error(`${old.path} is empty; to run nothing, leave a comment in it`);
    config = loadConfig(old.path);
    if (fixedPart(config) !== fixedPart(old)) {
      throw new Error(`${old.path}: listen, database_url and host_name change only when the daemon is restarted`);
    }
  } catch (error) {
    supervisor.configProblem = `the old configuration is kept: ${(error as Error).message}`;
    events.emit("config.refused", supervisor.configProblem);
    return;
  }
  supervisor.configProblem = null;
  withhold(config.secretVariables);
  await supervisor.reconfigure(config);
  events.emit("config.reloaded", `reloaded ${config.path}`);
}

function watchConfig(path: string, onChange: () => void): () => void {
  let settling: NodeJS.Timeout | undefined;
  const listener = (): void => {
    clearTimeout(settling);
    settling = setTimeout(onChange, SETTLE_MS);
  };
  // By its status, which also follows an editor's rename and a replaced link.
  watchFile(path, { interval: WATCH_EVERY_MS, persistent: false }, listener);
  return () => {
    clearTimeout(settling);
    unwatchFile(path, listener);
  };
}

export async function startDaemon({
  configPath,
  now = Date.now,
  onEvent = () => {},
  ...options
}: DaemonOptions = {}): Promise<Daemon> {
  const config = loadConfig(configPath);
  withhold(config.secretVariables);
  const folder = ensurePrivateFolder(options.folder ?? stateFolder());
  const cleanUps: (() => unknown)[] = [takeLock(folder)];
  let closed: Promise<void> | undefined;
  async function cleanUp(): Promise<void> {
    const step = cleanUps.pop();
    if (step) await (async () => step())().finally(cleanUp);
  }
  try {
    const isNew = config.databaseUrl === null && !statSync(ledgerFile(folder), { throwIfNoEntry: false })?.size;
    const ledger = await openLedger({ url: config.databaseUrl, host: config.hostName, folder });
    cleanUps.push(() => ledger.close());
    const whyNotOurs = watchHome(folder, ledger.kind === "sqlite");
    let evict: (error: Error) => void;
    const evicted = new Promise<Error>((resolve) => {
      evict = resolve;
    });
    const checkHome = (): void => {
      const why = supervisor.fleet.closing ? undefined : whyNotOurs();
      if (why === undefined) return;
      supervisor.fleet.closing = true;
      supervisor.stopRuns();
      evict(new Error(`${why}; this daemon has stopped its runs, and ends`));
    };
    const supervisor = new Supervisor({ config, ledger, folder, now, onEvent, checkHome });
    // Requests that arrive early wait for the boot, which takes the first turn.
    const recovered = supervisor.recover();
    recovered.catch(() => {});
    cleanUps.push(await serveControl(folder, config.path, handlersOf(supervisor)));
    const http = config.listen && (await (await import("./http.ts")).serveHttp(supervisor, config.listen));
    cleanUps.push(() => supervisor.close());
    if (http) cleanUps.push(http.close);
    cleanUps.push(watchConfig(config.path, () => void reload(supervisor)));
    await recovered;
    const where = `${http ? `, listening on port ${http.port}` : ""}${isNew ? ", with a new ledger: every counter starts from 0" : ""}`;
    const fields = { pid: process.pid, host: ledger.host, port: http?.port ?? null };
    supervisor.fleet.events.emit("daemon.started", `supervising ${config.path}${where}`, fields);
    await supervisor.begin();
    return {
      supervisor,
      port: http?.port ?? null,
      reload: () => reload(supervisor),
      evicted,
      hurry: () => supervisor.stopRuns(0),
      close: () => (closed ??= cleanUp()),
    };
  } catch (error) {
    await cleanUp().catch(() => {});
    throw error;
  }
}
