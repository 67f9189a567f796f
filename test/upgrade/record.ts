/**
 * Has a release write its files, and keeps them with what that release said of them.
 * Usage: npx tsx test/upgrade/record.ts COMMIT PATH/TO/ITS/dist/cli/main.cjs
 */
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { freePort, POSTGRES_BIN, startPostgres } from "../support/postgres.ts";
import { configuration, deliver, environment, RECORDINGS } from "./release.ts";

const [commit, cli] = process.argv.slice(2);
const SETTLE_MS = 4000;

async function record(kind: string, url: string | null) {
  const home = mkdtempSync("/tmp/policygen-");
  const [env, port] = [environment(home), await freePort()];
  const run = (...args: string[]) =>
    execFileSync(process.execPath, [cli, ...args], { cwd: home, env, encoding: "utf8" });
  const json = (...args: string[]) => JSON.parse(run(...args, "--json"));
  for (const folder of ["config/policygen", "work", "spare"]) mkdirSync(join(home, folder), { recursive: true });
  const configPath = join(home, "config/policygen/harness.toml");
  writeFileSync(configPath, configuration(port, url));
  run("account", "add", "work", "--provider", "claude", "--config-dir", join(home, "work"));
  run("account", "add", "spare", "--provider", "codex", "--config-dir", join(home, "spare"));
  run("limits", "set", "spare", "7d", "10");
  run("limits", "set", "spare", "5h", "25");
  run("run", "--account", "work", "--", "true");

  const daemon = spawn(process.execPath, [cli, "daemon"], { cwd: home, env, stdio: "ignore" });
  process.once("exit", () => daemon.kill());
  await sleep(SETTLE_MS);
  for (const name of ["paid", "parked", "grouped", "in-flight"]) run("trigger", name);
  run("stop", "switched-off");
  await deliver(port, "first");
  await sleep(SETTLE_MS);
  await deliver(port, "second");
  await sleep(SETTLE_MS);
  const said = {
    at: Date.now(),
    runs: json("runs"),
    list: json("list"),
    status: json("status"),
    report: json("report"),
  };
  daemon.kill("SIGKILL");
  await once(daemon, "exit");

  writeFileSync(join(home, "said.json"), JSON.stringify(said));
  if (url) {
    const dump = ["--inserts", "--no-owner", "--file", join(home, "ledger.sql"), url];
    execFileSync(join(POSTGRES_BIN ?? "", "pg_dump"), dump);
  }
  rmSync(configPath);
  const archive = join(RECORDINGS, `${commit}-${kind}.tar.gz`);
  execFileSync("tar", ["-czf", archive, "--owner=0", "--group=0", "--exclude=*.sock", "-C", home, "."]);
  rmSync(home, { recursive: true });
}

mkdirSync(RECORDINGS, { recursive: true });
await record("SQLite", null);
const postgres = await startPostgres();
await record("PostgreSQL", await postgres.database()).finally(postgres.remove);
