/** Files that a release really wrote, with its daemon killed in mid-run, open whole. record.ts makes them. */
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import pg from "pg";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { ask } from "../../runtime/budgets/control/client.ts";
import { startDaemon } from "../../runtime/budgets/daemon/daemon.ts";
import { DAY, eventually, ledgers } from "../budget/support.ts";
import { policygen, scratch } from "../support/cli.ts";
import { freePort } from "../support/postgres.ts";
import { configuration, deliver, environment, RECORDINGS } from "./release.ts";

const COMMITS = [...new Set(readdirSync(RECORDINGS).map((name) => name.split("-")[0]))];

async function restore(dump: string, url: string) {
  const client = new pg.Client(url);
  await client.connect();
  // The lines that start with a backslash are psql's own. The killed daemon's lease has long run out.
  await client.query(`${dump.replace(/^\\.*/gm, "")}; update public.hosts set expires_at = 0`);
  await client.end();
}

async function unpack(archive: string, url: string | null) {
  const home = scratch();
  execFileSync("tar", ["-xzf", join(RECORDINGS, archive), "--no-same-owner", "-C", home]);
  const read = (name: string) => readFileSync(join(home, name), "utf8");
  // The accounts' folders moved with the rest.
  writeFileSync(join(home, "caps/accounts.json"), read("caps/accounts.json").replace(/\/tmp\/policygen-\w+/g, home));
  if (url) await restore(read("ledger.sql"), url);
  const [port, configPath] = [await freePort(), join(home, "config/policygen/harness.toml")];
  writeFileSync(configPath, configuration(port, url));
  const env = environment(home);
  const json = (...args: string[]) => JSON.parse(policygen([...args, "--json"], { env }).stdout);
  return { home, read, port, configPath, env, json, said: JSON.parse(read("said.json")) };
}

describe.each(ledgers().each)("on $kind", ({ kind, url }) => {
  describe.each(COMMITS)("what %s stored", (commit) => {
    const open = async () => unpack(`${commit}-${kind}.tar.gz`, await url());

    test("is read with no daemon", async () => {
      const { json, said } = await open();
      expect(json("runs")).toMatchObject(said.runs);
      const { totals, jobs } = json("report", "--since", "36500d");
      expect(totals.cost_usd).toBe(1.25);
      // The first release had no report.
      const finished = said.report?.jobs.filter(({ state }) => state === "finished") ?? [];
      expect(jobs).toEqual(expect.arrayContaining(finished));
      const caps = (accounts) => accounts.map(({ account, provider, status }) => [account, provider, status]);
      expect(caps(json("status"))).toEqual(caps(said.status));
      const { usage } = said.status[1];
      expect(json("status")[1].usage.slice(0, usage.length)).toMatchObject(usage);
    });

    test("keeps its spending, parks, switches, deliveries and waiting work", async () => {
      const { home, read, port, configPath, env, said } = await open();
      const journal = read("state/policygen/journal.jsonl");
      for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
      onTestFinished(() => void vi.unstubAllEnvs());
      let now = said.at + 1000;
      const folder = join(home, "state/policygen");
      const daemon = await startDaemon({ configPath, folder, now: () => now });
      onTestFinished(() => daemon.close());

      const { harnesses } = await ask(configPath, "report", {}, folder);
      for (const { name, state, enabled, held_by, runs_today, cost, park } of said.list) {
        const same = { enabled, held_by, runs_today, cost, park: park && { until: park.until, rule: park.rule } };
        const view = harnesses.find((one) => one.name === name);
        expect(view, name).toMatchObject(state === "running" ? same : { ...same, state });
      }
      const closed = (run) => (run.ended_at ? run : { id: run.id, outcome: "interrupted" });
      expect(await ask(configPath, "runs", { limit: 100 }, folder)).toMatchObject(said.runs.map(closed));
      expect(await deliver(port, "first")).toBe(200);

      now += DAY;
      await daemon.supervisor.pass();
      await eventually(() => expect(read("config/policygen/received")).toBe("firstsecond"));
      expect(read("state/policygen/journal.jsonl").startsWith(journal)).toBe(true);
    });
  });
});
