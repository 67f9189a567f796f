import { chmodSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { readReport } from "../../runtime/budgets/views/read.ts";
import { CLI, policygen } from "../support/cli.ts";
import { alive, until } from "../support/processes.ts";
import { asProcess, echo, FAR_DAY_START, IDLE, message, oneShot, sh } from "./support.ts";

test("a day with the daemon, in a state folder too long for a socket's address", async () => {
  const toml = oneShot("job", "true", "max_runs_per_day = 1\ncatch_up = false") + sh("agent", IDLE);
  const fleet = asProcess(toml, { budget: FAR_DAY_START, stateHome: "long".repeat(40) });
  expect(fleet.cli("trigger", "job")).toMatchObject({ code: 2, stderr: expect.stringContaining("policygen daemon") });
  const daemon = await fleet.boot();
  const mode = (name: string) => statSync(join(fleet.state, name)).mode & 0o777;
  expect([".", "control.sock", "ledger.db", "ledger.db-wal"].map(mode)).toEqual([0o700, 0o600, 0o600, 0o600]);
  expect(await fleet.spawn().ended).toMatchObject({ code: 2, stderr: expect.stringContaining("already running") });

  expect(fleet.cli("trigger", "job")).toMatchObject({ code: 0 });
  await fleet.recorded("job", "success");
  expect(fleet.cli("trigger", "job")).toMatchObject({
    code: 75,
    stdout: "",
    stderr: expect.stringContaining("1/1 runs today"),
  });
  expect(fleet.cli("list").stdout).toMatch(
    /job +one-shot +over-budget +1\/1 +\$0\.00 +budget resets \d\d:\d\d\nagent +resident +running/,
  );
  expect(fleet.cli("describe", "job").stdout).toMatch(/held by +budget: 1\/1 runs today/);
  expect(JSON.parse(fleet.cli("start", "job", "--over-budget", "--json").stdout)).toMatchObject({ result: "started" });
  expect(fleet.cli("trigger", "jbo")).toMatchObject({ code: 2, stderr: expect.stringContaining("job, agent") });
  expect(fleet.cli("start", "job", "--for", "soon")).toMatchObject({ code: 2 });
  await fleet.recorded("job", "success", "skipped", "success");

  fleet.configure("[harness.job");
  daemon.child.kill("SIGHUP");
  await until(() => daemon.output.stdout.includes("config.refused"));
  expect(fleet.cli("list")).toMatchObject({ code: 0, stderr: expect.stringContaining("old configuration") });
  fleet.configure(toml);

  const pid = (await fleet.view("agent")).run?.pid as number;
  daemon.child.kill("SIGTERM");
  expect(await daemon.ended).toMatchObject({ code: 0, stderr: "" });
  expect(alive(pid)).toBe(false);
  expect(JSON.parse(fleet.cli("runs", "--json").stdout)).toMatchObject([
    { harness: "agent", outcome: "stopped", reason: "shutdown" },
    { harness: "job", outcome: "success", reason: null },
    { harness: "job", outcome: "skipped", reason: "budget" },
    { harness: "job", outcome: "success", override: true },
  ]);
  expect(JSON.parse(fleet.cli("list", "--json").stdout)).toMatchObject([
    { state: "over-budget" },
    { state: "stopped" },
  ]);
});

test("an agent cannot lift its own budget with the command line", async () => {
  const fleet = asProcess(
    oneShot("job", `"${process.execPath}" "${CLI}" trigger job --over-budget 2> said`, "max_runs_per_day = 1"),
  );
  await fleet.boot();
  await fleet.trigger("job");
  await fleet.recorded("job", "failed");
  expect(fleet.read("said")).toContain("cannot start or stop a harness or override a hold");
});

test("a missing prompt file affects one harness, and doctor names each cap that cannot be measured", async () => {
  const toml = `[budget.prices.old]\ninput_per_mtok = 1\noutput_per_mtok = 1
[harness.review]\nharness = "claude-code"\ncmd = "./claude"\nprompt_file = "review.md"\ntriggers = ["webhook.pr"]
${oneShot("mute", "true", "max_tokens = 5")}${oneShot("unpriced", echo(message("a", 1, "new")), "daily_cost_usd = 1")}
${oneShot("refused", "echo insufficient_quota; exit 1")}`;
  const fleet = asProcess(toml, { files: { claude: "#!/bin/sh\ncat > asked" } });
  chmodSync(join(fleet.folder, "claude"), 0o755);
  await fleet.boot();
  expect(fleet.cli("trigger", "review")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("review.md does not exist"),
  });
  expect(fleet.cli("list").stdout).toMatch(/review\.md does not exist\n +webhook pr is not defined/);
  await fleet.trigger("unpriced");
  await fleet.trigger("refused");
  await fleet.becomes("unpriced", { state: "unmeasurable" });
  await fleet.becomes("refused", { state: "parked" });

  const { code, stdout } = fleet.cli("doctor");
  expect(code).toBe(1);
  for (const line of [
    /misconfigured: review: prompt_file/,
    /unmeasurable: mute: it has a token cap/,
    /add \[budget\.prices\."new"\]/,
    /parked: refused: until .* by the rule/,
    /unused prices: old/,
    /models seen without a price: new/,
    /budget day: from 00:00 UTC/,
  ]) {
    expect(stdout).toMatch(line);
  }
  fleet.write("review.md", "Review it.");
  await fleet.trigger("review");
  await fleet.recorded("review", "success");
  expect(fleet.read("asked")).toContain("Review it.");
});

test("a faulty configuration starts no daemon, and names the line", () => {
  const fleet = asProcess(sh("agent", IDLE, "max_tokens = 5"));
  const { code, stderr } = policygen(["daemon", "--config", fleet.configPath], { env: fleet.env });
  expect({ code, stderr }).toEqual({ code: 2, stderr: expect.stringMatching(/harness\.toml:10.*max_tokens/) });
});

test.runIf(process.platform === "linux")(
  "polling with no daemon leaks no descriptors, and sees what a later one records",
  async () => {
    const fleet = asProcess(oneShot("job", "true"), { budget: FAR_DAY_START });
    vi.stubEnv("XDG_STATE_HOME", fleet.env.XDG_STATE_HOME);
    onTestFinished(() => void vi.unstubAllEnvs());
    const runsToday = async () => (await readReport(fleet.configPath)).harnesses[0].runs_today;
    for (const runs of [0, 1]) {
      expect(await runsToday()).toBe(runs);
      const daemon = await fleet.boot();
      await fleet.trigger("job");
      daemon.child.kill();
      await daemon.ended;
    }
    const before = readdirSync("/proc/self/fd").length;
    for (let i = 0; i < 30; i++) expect(await runsToday()).toBe(2);
    expect(readdirSync("/proc/self/fd").length).toBeLessThan(before + 5);
  },
);
