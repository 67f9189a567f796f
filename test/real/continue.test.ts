/** Stopped work gets finished, by the real agents. The task is 8 tool calls and an answer: 9 calls in all. */
import { describe, expect, test, vi } from "vitest";
import { AGENTS, capAtNinety, HEADLESS, startDaemon, startRun } from "./guard.ts";
import type { Sandbox } from "./sandbox/index.ts";
import type { Agent } from "./sandbox/logins.ts";
import { describeReal, sandbox, THIRTY_THREE_CENTS } from "./support.ts";

const PATIENTLY = { timeout: 40_000, interval: 200 };
const json = async (box: Sandbox, ...args: string[]) => JSON.parse(await box.policygen(...args, "--json"));

/** Five responses in, the provider goes slow, so that a stop lands in the sixth however busy the machine is. */
async function task(agent: Agent) {
  const box = await sandbox(agent);
  box.provider.script({ steps: 8 });
  const atFive = (async () => {
    await box.provider.until((call) => call.step === 4);
    box.provider.script({ delayMs: 3000 });
    await box.provider.until((call) => call.step === 4 && call.outcome !== "streaming");
  })();
  return { box, atFive, speedUp: () => box.provider.script({ delayMs: 0 }) };
}

const outcomes = (box: Sandbox, ...expected: string[]) =>
  vi.waitFor(async () => {
    const runs = await json(box, "runs");
    expect(runs.map((run) => run.outcome)).toEqual(expected);
    return runs;
  }, PATIENTLY);

function expectPaidOnce(box: Sandbox) {
  const answered = box.provider.calls.filter((call) => call.outcome === "complete").map((call) => call.step);
  expect(new Set(answered)).toEqual(new Set([0, 1, 2, 3, 4, 5, 6, 7, 8]));
  // A response that a stop cuts off, or that the agent has not yet stored, is asked for again.
  expect(answered.length + box.provider.totals().cut).toBeLessThanOrEqual(10);
}

/** Claude Code also counts the input of a response that was cut off, and the provider does not. */
async function expectOneJobReported(box: Sandbox) {
  const { input, output, cut } = box.provider.totals();
  const { jobs } = await json(box, "report");
  expect(jobs).toMatchObject([{ state: "finished", attempts: 2 }]);
  expect(jobs[0].tokens.input).toBeOneOf([input, input + cut * box.provider.task.tokens.input]);
  expect(jobs[0].tokens.output).toBeOneOf([output, output + cut]);
}

async function addSpare(box: Sandbox, agent: Agent) {
  const folder = box.login(agent, "spare", `.${agent}-spare`);
  await box.policygen("account", "add", "spare", "--provider", agent, "--config-dir", folder, "--fallback");
}

describeReal("a stopped task on the real agents", () => {
  describe.each(AGENTS)("%s", (agent) => {
    test("continues under run once the cap is lifted", async () => {
      const { box, atFive, speedUp } = await task(agent);
      box.provider.account("work").set("7d", 80).rise = 2;
      await capAtNinety(box, agent);
      const job = startRun(box, agent);
      await atFive;
      await expect.poll(() => job.stderr).toContain("waiting until");
      speedUp();
      await box.policygen("limits", "clear", "work");
      expect(await job.ended).toMatchObject({ code: 0, stderr: expect.stringContaining("resuming conversation") });
      expectPaidOnce(box);
      await expectOneJobReported(box);
    });

    test("continues under the daemon once the quota resets", async () => {
      const box = await sandbox(agent);
      box.provider.script({ steps: 8 });
      const work = box.provider.account("work").set("7d", 90, 6);
      work.rise = 2;
      await box.policygen("account", "add", "work", "--provider", agent);
      await startDaemon(box, agent, 'quota_backoff = "2s"');
      await box.policygen("trigger", "review");
      await box.provider.until((call) => call.outcome === "quota");
      work.set("7d", 0, 3600);
      const runs = await outcomes(box, "quota_parked", "success");
      expect(runs[1]).toMatchObject({ job: runs[0].job, attempt: 2, account: "work" });
      expectPaidOnce(box);
      await expectOneJobReported(box);
    });

    test.each([
      ["SIGTERM", "stopped"],
      ["SIGKILL", "interrupted"],
    ] as const)("continues after a daemon that got %s is restarted", async (signal, outcome) => {
      const { box, atFive, speedUp } = await task(agent);
      const daemon = await startDaemon(box, agent);
      await box.policygen("trigger", "review");
      await atFive;
      await box.provider.until((call) => call.step === 5);
      daemon.kill(signal);
      await daemon.ended;
      speedUp();
      await startDaemon(box, agent);
      await outcomes(box, outcome, "success");
      expectPaidOnce(box);
      await expectOneJobReported(box);
    });

    test.each(["run", "daemon"])("moves to a second account under %s", async (runner) => {
      const { box, atFive, speedUp } = await task(agent);
      const work = box.provider.account("work").set("7d", 80);
      work.rise = 2;
      await capAtNinety(box, agent);
      await addSpare(box, agent);
      const moved = box.provider.until((call) => call.account === "spare").then(speedUp);
      if (runner === "run") {
        const job = box.start(["policygen", "run", "--provider", agent, "--", ...HEADLESS[agent], "fix the tests"]);
        expect(await job.ended).toMatchObject({
          code: 0,
          stderr: expect.stringContaining("moving to spare: resuming"),
        });
      } else {
        await startDaemon(box, agent, 'account = ["work", "spare"]');
        await box.policygen("trigger", "review");
        expect((await outcomes(box, "spend_capped", "success")).map((run) => run.account)).toEqual(["work", "spare"]);
      }
      await Promise.all([atFive, moved]);
      expect(work.used("7d")).toBeOneOf([90, 92]);
      expectPaidOnce(box);
      await expectOneJobReported(box);
    });

    test("starts afresh on a login that refuses its history", async () => {
      const box = await sandbox(agent);
      box.provider.script({ steps: 3 });
      box.provider.account("work").set("7d", 96).rise = 2;
      box.provider.account("spare").refusesHistory = true;
      await box.policygen("account", "add", "work", "--provider", agent);
      await addSpare(box, agent);
      const accounts = ["--account", "work", "--account", "spare"];
      const { code, stderr } = await box.run(["policygen", "run", ...accounts, "--", ...HEADLESS[agent], "fix it"]);
      expect({ code, stderr }).toEqual({ code: 0, stderr: expect.stringMatching(/refused.*history.*restarting/s) });
      expect(box.provider.totals("spare").calls).toBe(4);
    });

    test("is retried after a 529, and not after an expired login", async () => {
      const box = await sandbox(agent);
      box.provider.script({ steps: 8 });
      box.provider.fail(3, "overloaded", 1);
      box.provider.fail(6, "unauthorized");
      await startDaemon(box, agent);
      await box.policygen("trigger", "review");
      const runs = await outcomes(box, "failed", "failed");
      expect(runs.map((run) => run.reason.split(":")[0])).toEqual(["transport", "auth"]);
      expect(box.provider.totals().calls).toBe(6);
      expect(await json(box, "describe", "review")).toMatchObject({ state: "failed", pending: [] });
    });
  });

  test("Claude Code under a dollar cap is booked at its own cost after a killed daemon, and continues", async () => {
    const { box, atFive, speedUp } = await task("claude");
    box.provider.script({ tokens: THIRTY_THREE_CENTS });
    const daemon = await startDaemon(box, "claude", "max_cost_usd = 5");
    await box.policygen("trigger", "review");
    await atFive;
    await box.provider.until((call) => call.step === 5);
    daemon.kill("SIGKILL");
    await daemon.ended;
    speedUp();
    await startDaemon(box, "claude", "max_cost_usd = 5");
    const runs = await outcomes(box, "interrupted", "success");
    expect(runs.map((run) => run.cost_source)).toEqual(["recorded", "recorded"]);
    expect(runs[0].cost_usd + runs[1].cost_usd).toBeCloseTo(0.33 * box.provider.totals().calls);
    expectPaidOnce(box);
  });

  test("Claude Code with --session-id continues, and max_cost_usd counts the whole job", async () => {
    const { box, atFive, speedUp } = await task("claude");
    box.provider.script({ tokens: THIRTY_THREE_CENTS });
    const keys = `max_cost_usd = 2.25\nargs = ["--session-id", "${crypto.randomUUID()}"]`;
    const daemon = await startDaemon(box, "claude", keys);
    await box.policygen("trigger", "review");
    await atFive;
    await box.provider.until((call) => call.step === 5);
    daemon.kill("SIGTERM");
    await daemon.ended;
    speedUp();
    await startDaemon(box, "claude", keys);
    const runs = await outcomes(box, "stopped", "budget_exceeded");
    expect(runs[1].reason).toBe("max_cost_usd");
    expect(box.provider.totals().calls).toBe(7);
  });
});
