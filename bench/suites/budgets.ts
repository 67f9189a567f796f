import assert from "node:assert/strict";
import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import Sqlite from "libsql";
import pg from "pg";
import { decide } from "../../runtime/budgets/admission/admission.ts";
import { periodsAt } from "../../runtime/budgets/admission/situation.ts";
import type { Harness } from "../../runtime/budgets/config/config.ts";
import { loadConfig } from "../../runtime/budgets/config/load.ts";
import { ask } from "../../runtime/budgets/control/client.ts";
import { openLedger } from "../../runtime/budgets/ledger/ledger.ts";
import { POSTGRES_BIN, startPostgres } from "../../test/support/postgres.ts";
import { CLI, execute, median, printTable, scratchFolder, sideBySide } from "../measure.ts";

const ROWS = 1_000_000;
const BATCH = 100;
const IDLE_S = 12;

interface Site {
  readonly configPath: string;
  readonly state: string;
  readonly env: NodeJS.ProcessEnv;
}

/** Statements straight to the database's driver, with the ledger's durability. */
interface Bare {
  exec(text: string): Promise<unknown>;
  insert(values: (string | number)[]): unknown;
  close(): unknown;
}

type Row = Record<string, string | number>;

function site(toml: string): Site {
  const folder = scratchFolder();
  const [configPath, state] = [join(folder, "harness.toml"), join(folder, "policygen")];
  mkdirSync(state);
  writeFileSync(configPath, toml);
  return { configPath, state, env: { ...process.env, XDG_STATE_HOME: folder, SPEND_CAP_DIR: folder } };
}

const CAPS = 'cmd = "true"\ntriggers = ["manual"]\nmax_runs_per_day = 1000000\ndaily_cost_usd = 1000\n';
const fleetOf = (count: number, keys: (index: number) => string): string =>
  Array.from({ length: count }, (_, index) => `[harness.h${index}]\n${keys(index)}\n`).join("");

const RUN = `insert into runs (id, key, harness, host, "trigger", outcome, override, slot, started_at, ended_at, day, runs_today, counted_at)`;
/** The row that an admission writes, so that the two differ only in the reading and deciding. */
const BARE_INSERT = `${RUN} values ($1, $2, $3, 'bench', 'manual', 'running', 0, 1, $4, null, $5, 1, $6)`;

async function bare(url: string | null, state: string): Promise<Bare> {
  if (url === null) {
    const file = new Sqlite(join(state, "ledger.db"));
    file.exec("pragma synchronous = full");
    const insert = file.prepare(BARE_INSERT.replace(/\$\d/g, "?"));
    return { exec: async (text) => file.exec(text), insert: (values) => insert.run(values), close: () => file.close() };
  }
  const client = new pg.Client(url);
  await client.connect();
  return {
    exec: (text) => client.query(text),
    insert: (values) => client.query({ name: "bare", text: BARE_INSERT, values }),
    close: () => client.end(),
  };
}

/** A year of runs of 20 harnesses, with their daily totals. */
async function fill(database: Bare, nowMs: number): Promise<void> {
  const at = `(${nowMs - 2 * 86_400_000} - cast(${ROWS} - i as bigint) * 31000)`;
  await database.exec(`with recursive n(i) as (select 1 union all select i + 1 from n where i < ${ROWS}) ${RUN}
    select i, 'key' || i, 'h' || (i % 20), 'local', 'schedule', 'success', 0, 1, ${at}, ${at}, ${at} / 86400000 * 86400000, 1, ${at} from n`);
  await database.exec(
    `insert into spend select harness, day, max(started_at), count(*), count(*) from runs group by harness, day`,
  );
  await database.exec(
    `insert into spend select '', day, max(last_at), sum(runs), sum(cost_micros) from spend group by day`,
  );
}

/** A ledger, and batches of admissions and of bare inserts into it. */
async function contender(
  url: string | null,
  isFull: boolean,
): Promise<Site & Record<"admit" | "insert" | "close", () => Promise<number>>> {
  const place = site(
    `${url ? `[daemon]\ndatabase_url = "${url}"\n` : ""}[budget]\nmax_concurrent = 4\nmonthly_cost_usd = 1000\n${fleetOf(20, () => CAPS)}`,
  );
  const config = loadConfig(place.configPath);
  const ledger = await openLedger({ url, host: "bench", folder: place.state });
  const database = await bare(url, place.state);
  if (isFull) await fill(database, Date.now());
  let lastId = isFull ? ROWS : 0;
  /** The median microseconds in which `timed` opens a run. Each is then closed, as a real one is. */
  async function batch(timed: () => unknown): Promise<number> {
    const samples: number[] = [];
    for (let i = 0; i < BATCH; i++) {
      const start = performance.now();
      await timed();
      samples.push((performance.now() - start) * 1000);
      await ledger.write((writer) => writer.close(lastId, { outcome: "success", reason: null, atMs: Date.now() }));
    }
    return median(samples);
  }
  async function admit(): Promise<void> {
    const [harness, nowMs] = [config.harnesses.get(`h${++lastId % 20}`) as Harness, Date.now()];
    const facts = await ledger.facts([harness.name], periodsAt(config, nowMs));
    const { state } = facts.harness(harness.name);
    assert.equal(
      decide({ config, harness, facts, state, host: ledger.host, nowMs, accounts: [], live: new Map() }).action,
      "admit",
    );
    const record = { key: `k${lastId}`, harness: harness.name, trigger: "manual", atMs: nowMs };
    assert.equal(await ledger.admit(facts, { ...record, override: false, slot: true, group: null }), lastId);
  }
  function insert(): unknown {
    const nowMs = Date.now();
    return database.insert([
      ++lastId,
      `k${lastId}`,
      `h${lastId % 20}`,
      nowMs,
      periodsAt(config, nowMs).day.startMs,
      nowMs,
    ]);
  }
  return {
    ...place,
    admit: () => batch(admit),
    insert: () => batch(insert),
    async close(): Promise<number> {
      assert.equal((await ledger.runs({ limit: 1 }))[0]?.id, lastId);
      await Promise.all([ledger.close(), database.close()]);
      return lastId;
    },
  };
}

async function boot({ configPath, env }: Site): Promise<ChildProcess> {
  const daemon = spawn(process.execPath, [CLI, "daemon", "--config", configPath], {
    env,
    stdio: ["ignore", "pipe", "inherit"],
  });
  assert.match(String((await once(daemon.stdout, "data"))[0]), /daemon\.started/);
  return daemon;
}

async function end(daemon: ChildProcess): Promise<void> {
  daemon.kill();
  assert.deepEqual(await once(daemon, "exit"), [0, null]);
}

const versus = (what: string, ours: number, against: string, theirs: number, target: string): Row => ({
  what,
  measured: ours,
  against,
  its: theirs,
  ratio: ours / theirs,
  target,
});

async function ledgerRows(kind: string, urls: readonly (string | null)[]): Promise<Row[]> {
  const [empty, full] = [await contender(urls[0] ?? null, false), await contender(urls[1] ?? null, true)];
  const samples = { bare: [] as number[], empty: [] as number[], full: [] as number[] };
  for (let round = 0; round < 15; round++) {
    samples.empty.push(await empty.admit());
    samples.bare.push(await empty.insert());
    samples.full.push(await full.admit());
  }
  await Promise.all([empty.close(), full.close()]);
  const list = ({ configPath, env }: Site): void =>
    assert.equal(
      JSON.parse(execute(process.execPath, [CLI, "list", "--json", "--config", configPath], { env })).length,
      20,
    );
  const times = await sideBySide(
    {
      bootEmpty: async () => end(await boot(empty)),
      bootFull: async () => end(await boot(full)),
      listEmpty: () => list(empty),
      listFull: () => list(full),
    },
    3,
  );
  return [
    versus(
      `${kind}: admission, µs`,
      median(samples.empty),
      "a bare committed insert of the same row into `runs`",
      median(samples.bare),
      "2",
    ),
    versus(`${kind}, a million rows: admission, µs`, median(samples.full), "a new ledger", median(samples.empty), "1"),
    versus(`${kind}, a million rows: boot, ms`, times.bootFull, "a new ledger", times.bootEmpty, "2"),
    versus(`${kind}, a million rows: list, ms`, times.listFull, "a new ledger", times.listEmpty, "2"),
  ];
}

/** From the usage line that passes a cap to the signal, by the agent's own clock. */
async function stopLatency(): Promise<Row> {
  const agent = `const at = Date.now();
    process.on("SIGTERM", () => { require("fs").appendFileSync("took", Date.now() - at + "\\n"); process.exit(); });
    console.log('{"type":"usage","input_tokens":11}'); setInterval(() => {}, 1000);`;
  const place = site(
    `[harness.job]\ncmd = ${JSON.stringify(process.execPath)}\nargs = ["-e", ${JSON.stringify(agent)}]\ntriggers = ["manual"]\nmax_tokens = 10`,
  );
  const daemon = await boot(place);
  for (let i = 0; i < 5; i++) {
    await ask(undefined, "trigger", { harness: "job" }, place.state);
    while ((await ask(undefined, "runs", { limit: 1 }, place.state))[0]?.outcome !== "budget_exceeded") await delay(50);
  }
  await end(daemon);
  const took = readFileSync(join(place.state, "../took"), "utf8").trim().split("\n").map(Number);
  return versus("stop after the usage line, worst of 5, ms", Math.max(...took), "the limit", 1000, "1");
}

/** From the removal of the cap that stopped a job to the first act of its next attempt. */
async function releaseLatency(): Promise<Row> {
  const place = site(
    `[harness.job]\ncmd = "sh"\nargs = ["-c", "echo >>starts; exec sleep 600"]\ntriggers = ["manual"]\naccount = "a"`,
  );
  const folder = join(place.state, "..");
  const write = (name: string, value: object): void => {
    writeFileSync(join(folder, "next"), JSON.stringify(value));
    renameSync(join(folder, "next"), join(folder, name));
  };
  const setCap = (left: number): void => write("routing_rules.json", { account_caps: { a: { "7d": left } } });
  const starts = (): number => readFileSync(join(folder, "starts")).length;
  const nowS = Date.now() / 1000;
  write("health_cache.json", { a: { secondary_used_pct: 85, secondary_reset_at: nowS + 86_400, checked_at: nowS } });
  writeFileSync(join(folder, "starts"), "");
  setCap(10);
  const daemon = await boot(place);
  await ask(undefined, "trigger", { harness: "job" }, place.state);
  const took: number[] = [];
  for (let round = 1; round <= 5; round++) {
    while (starts() < round) await delay(50);
    setCap(20);
    while ((await ask(undefined, "runs", { limit: 1 }, place.state))[0]?.outcome !== "spend_capped") await delay(50);
    await delay(300);
    const start = performance.now();
    setCap(10);
    while (starts() === round) await delay(1);
    took.push(performance.now() - start);
  }
  await end(daemon);
  return versus("a held job runs again after its release, worst of 5, ms", Math.max(...took), "the limit", 1000, "1");
}

/** Linux only, as it reads /proc. */
async function idleFleet(): Promise<Row[]> {
  const kinds = [
    () => CAPS,
    (index: number) => `cmd = "true"\nschedule = "TZ=Europe/Paris ${index % 60} 3 29 2 *"`,
    (index: number) => `${CAPS}operating_hours = "TZ=Asia/Tokyo Mon-Fri 09:${10 + (index % 50)}-17:00"`,
    () => 'cmd = "sleep"\nargs = ["600"]\ndaily_cost_usd = 5',
  ];
  const place = site(fleetOf(200, (index) => kinds[index % kinds.length]?.(index) ?? ""));
  const daemon = await boot(place);
  const running = async (): Promise<number> =>
    (await ask(undefined, "report", {}, place.state)).harnesses.filter((one) => one.run?.pid).length;
  while ((await running()) < 50) await delay(500);
  await delay(2000);
  const proc = (file: string): string => readFileSync(`/proc/${daemon.pid}/${file}`, "utf8");
  const ticks = (): number =>
    proc("stat")
      .split(" ")
      .slice(13, 15)
      .reduce((sum, field) => sum + Number(field), 0);
  const before = ticks();
  await delay(IDLE_S * 1000);
  // A tick is a hundredth of a second, so ticks a second are a percentage.
  const [percent, peakMb] = [(ticks() - before) / IDLE_S, Number(/VmHWM:\s*(\d+)/.exec(proc("status"))?.[1]) / 1024];
  await end(daemon);
  return [
    versus("200 idle harnesses, 50 of them live: peak MB", peakMb, "the limit", 150, "1"),
    versus("200 idle harnesses, 50 of them live: % of a core", percent, "the limit", 1, "1"),
  ];
}

export async function run(): Promise<void> {
  const rows = await ledgerRows("SQLite", []);
  if (POSTGRES_BIN) {
    const server = await startPostgres();
    try {
      rows.push(...(await ledgerRows("PostgreSQL", [await server.database(), await server.database()])));
    } finally {
      server.remove();
    }
  } else console.log("PostgreSQL is not installed, and is left out.\n");
  rows.push(await stopLatency(), await releaseLatency());
  printTable([...rows, ...(process.platform === "linux" ? await idleFleet() : [])]);
}
