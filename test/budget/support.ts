import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, onTestFinished, vi } from "vitest";
import { ask } from "../../runtime/budgets/control/client.ts";
import type { StartRequest } from "../../runtime/budgets/control/protocol.ts";
import { startDaemon } from "../../runtime/budgets/daemon/daemon.ts";
import type { LifecycleEvent } from "../../runtime/budgets/daemon/events.ts";
import type { HarnessView, RunRecord } from "../../runtime/budgets/views/types.ts";
import { available, CLI, policygen, scratch } from "../support/cli.ts";
import { POSTGRES_BIN, type Postgres, startPostgres } from "../support/postgres.ts";
import { startNode, until } from "../support/processes.ts";

export const MINUTE = 60_000;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;
/** A Tuesday. */
export const NOON = Date.parse("2026-09-22T12:00:00Z");

/** For tests on the real clock: the budget day does not end while they run. */
export const FAR_DAY_START = `day_starts = "TZ=UTC ${new Date(Date.now() + 12 * HOUR).toISOString().slice(11, 16)}"`;

export const eventually = <T>(check: () => Promise<T> | T) => vi.waitFor(check, { timeout: 40_000, interval: 20 });

/** A harness that runs a shell script in the test's folder. */
export const sh = (name: string, script: string, keys = "") =>
  `[harness.${name}]\ncmd = "sh"\nargs = ["-c", ${JSON.stringify(script)}]\n${keys}\n`;
export const oneShot = (name: string, script: string, keys = "") => sh(name, script, `triggers = ["manual"]\n${keys}`);

/** Scripts' parts. `RELAY` prints whatever the test appends to `<harness>.say`. */
export const IDLE = "exec sleep 600";
export const RELAY = ': > "$POLICYGEN_HARNESS.say"; exec tail -s 0.05 -n +1 -f "$POLICYGEN_HARNESS.say"';
export const awaitFile = (name: string) => `until [ -e ${name} ]; do sleep 0.05; done`;
export const echo = (line: unknown) => `printf '%s\\n' '${JSON.stringify(line)}'`;

/** Lines of Claude Code's stream-json. */
export const message = (id: string, input_tokens: number, model = "m") => ({
  type: "assistant",
  message: { id, model, usage: { input_tokens, output_tokens: 0 } },
});
export const apiError = (text: string) => ({
  type: "assistant",
  error: "rate_limit",
  message: { id: crypto.randomUUID(), model: "<synthetic>", content: [{ type: "text", text }] },
});
/** A token costs a dollar. */
export const PRICES = "[budget.prices.m]\ninput_per_mtok = 1000000\noutput_per_mtok = 1000000\n";

/** Starts a PostgreSQL for the test file, and lists the ledgers that its tests run on. */
export function ledgers() {
  const hasPostgres = available("PostgreSQL", POSTGRES_BIN !== undefined);
  let server: Postgres;
  if (hasPostgres) {
    beforeAll(async () => {
      server = await startPostgres();
    });
    afterAll(() => server?.remove());
  }
  const sqlite = { kind: "SQLite", url: async (): Promise<string | null> => null };
  const postgres = { kind: "PostgreSQL", url: () => server.database() };
  return { each: hasPostgres ? [sqlite, postgres] : [sqlite], hasPostgres, server: () => server };
}

interface Options {
  url?: string | null;
  /** More keys for `[budget]` and `[daemon]`. */
  budget?: string;
  daemon?: string;
  files?: Record<string, unknown>;
}

function configText(toml: string, { url, budget = "", daemon = "" }: Options) {
  const day = budget.includes("day_starts") ? "" : 'day_starts = "TZ=UTC 00:00"';
  return `[daemon]\n${url ? `database_url = "${url}"` : ""}\n${daemon}\n[budget]\n${day}\n${budget}\n${toml}`;
}

/** A folder with a configuration, and requests to whichever daemon runs it. */
function site(toml: string, options: Options, stateHome = "state") {
  const folder = scratch({ ...options.files, "harness.toml": configText(toml, options) });
  const configPath = join(folder, "harness.toml");
  const state = join(folder, stateHome, "policygen");
  const request = (operation: "start" | "trigger" | "stop") => (harness: string, more?: Partial<StartRequest>) =>
    ask(configPath, operation, { harness, ...more }, state);
  const report = () => ask(configPath, "report", {}, state);
  const runs = (harness?: string) => ask(configPath, "runs", { harness, limit: 100_000 }, state);
  const view = async (name: string) => (await report()).harnesses.find((one) => one.name === name) as HarnessView;
  const read = (name: string) => (existsSync(join(folder, name)) ? readFileSync(join(folder, name), "utf8") : "");
  return {
    folder,
    configPath,
    state,
    report,
    runs,
    view,
    read,
    start: request("start"),
    trigger: request("trigger"),
    stop: request("stop"),
    lines: (name: string) => read(name).split("\n").filter(Boolean),
    write: (name: string, text = "") => writeFileSync(join(folder, name), text),
    configure: (text: string, more: Options = {}) =>
      writeFileSync(configPath, configText(text, { ...options, ...more })),
    /** Has a harness that runs `RELAY` print these lines. */
    async say(name: string, ...lines: unknown[]) {
      await until(() => existsSync(join(folder, `${name}.say`)));
      writeFileSync(join(folder, `${name}.say`), lines.map((line) => `${JSON.stringify(line)}\n`).join(""), {
        flag: "a",
      });
    },
    /** Waits for a harness's records to read like this, as "outcome" or "outcome:reason". */
    async recorded(name: string, ...expected: string[]) {
      let records: RunRecord[] = [];
      await eventually(async () => {
        records = await runs(name);
        const words = records.map(({ outcome, reason }, at) =>
          expected[at]?.includes(":") ? `${outcome}:${reason}` : outcome,
        );
        expect(words).toEqual(expected);
      });
      return records;
    },
    /** Waits for a harness to look like this. */
    async becomes(name: string, expected: object) {
      await eventually(async () => expect(await view(name)).toMatchObject(expected));
      return view(name);
    },
  };
}

/** The real daemon in this process, on a clock that stands still until the test moves it. */
export async function onFakeClock(toml: string, options: Options & { at?: number } = {}) {
  const place = site(toml, options);
  const events: LifecycleEvent[] = [];
  let nowMs = options.at ?? NOON;
  const boot = () =>
    startDaemon({
      configPath: place.configPath,
      folder: place.state,
      now: () => nowMs,
      onEvent: (event) => events.push(event),
    });
  let daemon = await boot();
  onTestFinished(async () => {
    const closed = daemon.close();
    daemon.hurry();
    await closed.catch(() => {});
  });
  return {
    ...place,
    events,
    daemon: () => daemon,
    now: () => nowMs,
    /** Sets the clock and leaves the daemon to notice. */
    setClock(ms: number) {
      nowMs = ms;
    },
    /** Sets the clock and waits for a gate tick. */
    async tickAt(ms: number) {
      nowMs = ms;
      await daemon.supervisor.pass();
    },
    async restart(atMs = nowMs) {
      await daemon.close();
      nowMs = atMs;
      daemon = await boot();
    },
  };
}

/** The command line's daemon, in a process of its own. */
export function asProcess(toml: string, options: Options & { stateHome?: string } = {}) {
  const place = site(toml, options, options.stateHome);
  const env = {
    XDG_STATE_HOME: join(place.state, ".."),
    XDG_CONFIG_HOME: join(place.folder, "config"),
    SPEND_CAP_DIR: join(place.folder, "caps"),
    TZ: "UTC",
  };
  const spawn = () => startNode([CLI, "daemon", "--config", place.configPath], { env });
  return {
    ...place,
    env,
    spawn,
    cli: (...args: string[]) => policygen([...args, "--config", place.configPath], { env }),
    async boot() {
      const daemon = spawn();
      await until(() => daemon.output.stdout.includes("daemon.started") || daemon.output.stderr);
      expect(daemon.output.stderr).toBe("");
      return daemon;
    },
  };
}
