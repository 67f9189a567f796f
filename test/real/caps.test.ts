/** Caps on the real agents, with nothing set beyond the README's examples. The provider's count is the truth. */
import { existsSync } from "node:fs";
import { describe, expect, test, vi } from "vitest";
import { AGENTS, breachAt, capAtNinety, startDaemon, startRun } from "./guard.ts";
import type { Sandbox } from "./sandbox/index.ts";
import { describeReal, sandbox, THIRTY_THREE_CENTS } from "./support.ts";

const PATIENTLY = { timeout: 30_000, interval: 100 };

const json = async (box: Sandbox, ...args: string[]) => JSON.parse(await box.policygen(...args, "--json"));

const agentGone = (box: Sandbox) =>
  vi.waitFor(async () => {
    expect((await box.run(["sh", "-c", "cat /proc/[0-9]*/comm"])).stdout).not.toMatch(/^(claude|codex)$/m);
  }, PATIENTLY);

/** Fires the harness, and gives that run's record once it has ended. */
async function fire(box: Sandbox) {
  const earlier = (await json(box, "runs")).length;
  await box.policygen("trigger", "review");
  return vi.waitFor(async () => {
    const record = (await json(box, "runs"))[earlier];
    expect(record.outcome).not.toBe("running");
    return record;
  }, PATIENTLY);
}

/** The response that breaches was begun, and at most one more. Where its input alone breaches, it may be cut off. */
function expectStopAt(box: Sandbox, nth: number) {
  expect(box.provider.calls.length).toBeGreaterThanOrEqual(nth);
  expect(box.provider.calls.length).toBeLessThanOrEqual(nth + 1);
}

describeReal("caps on the real agents", () => {
  describe.each(AGENTS)("%s", (agent) => {
    test.each(["run", "daemon"])("stops within one response of a share cap under %s", async (runner) => {
      const box = await sandbox(agent);
      const work = box.provider.account("work").set("7d", 84);
      work.rise = 2;
      const breach = breachAt(box, 3);
      await capAtNinety(box, agent);
      if (runner === "run") startRun(box, agent);
      else {
        await startDaemon(box, agent);
        expect(await fire(box)).toMatchObject({ outcome: "spend_capped" });
      }
      await breach;
      await agentGone(box);
      // The signal does not wait for the reading to be stored.
      await expect.poll(() => json(box, "status", "work")).toMatchObject({ status: "capped" });
      expect(work.used("7d")).toBeOneOf([90, 92]);
    });

    test("stops within one response of max_tokens, and is booked at the provider's count", async () => {
      const box = await sandbox(agent);
      box.provider.script({ tokens: { input: 100_000, output: 50_000, cacheRead: 3000, cacheWrite: 500 } });
      breachAt(box, 3);
      await startDaemon(box, agent, "max_tokens = 400000");
      const record = await fire(box);
      expect(record).toMatchObject({ outcome: "budget_exceeded", reason: "max_tokens" });
      expectStopAt(box, 3);
      // Claude Code also counts what it was told at the start of a response that was cut off.
      const { cut, input, output, cacheRead, cacheWrite } = box.provider.totals();
      const whole = { input, output, cache_read: cacheRead, cache_write: cacheWrite };
      const begun = {
        input: input + 100_000,
        output: output + 1,
        cache_read: cacheRead + 3000,
        cache_write: cacheWrite + 500,
      };
      // Its input alone passes the cap, so the stop can come before it has read the output of the third.
      const unread = { ...whole, output: output - 50_000 + 1 };
      expect(record.tokens).toBeOneOf(agent === "claude" ? [whole, cut ? begun : unread] : [whole]);
      if (agent === "claude") expect(record.cost_source).toBe("recorded");
    });

    test.each(["run", "daemon"])(
      "bills the account that was checked under %s, whatever login is inherited",
      async (runner) => {
        const box = await sandbox(agent);
        box.provider.script({ steps: 0 });
        await capAtNinety(box, agent);
        const variables = { claude: ["ANTHROPIC_API_KEY", "CLAUDE_CODE_OAUTH_TOKEN"], codex: ["CODEX_API_KEY"] }[agent];
        const env = Object.fromEntries(variables.map((name) => [name, "made-up-other"]));
        const job = runner === "run" ? startRun(box, agent, { env }) : await startDaemon(box, agent, "", { env });
        if (runner === "run") expect((await job.ended).code).toBe(0);
        else expect(await fire(box)).toMatchObject({ outcome: "success" });
        expect(box.provider.calls.map((call) => call.account)).toEqual(["work"]);
        for (const name of variables) expect(job.stdout + job.stderr).toContain(name);
        expect(job.stdout + job.stderr).not.toContain("made-up");
      },
    );
  });

  describe("Claude Code", () => {
    test.each(["max_cost_usd", "daily_cost_usd"])("ends at $1.32 under %s = 1, with no prices", async (cap) => {
      const box = await sandbox("claude");
      box.provider.script({ steps: 12, tokens: THIRTY_THREE_CENTS });
      await startDaemon(box, "claude", `${cap} = 1`);
      const record = await fire(box);
      expect(box.provider.calls).toHaveLength(4);
      expect(record).toMatchObject({ outcome: "budget_exceeded", reason: cap, cost_source: "recorded" });
      expect(Number(record.cost_usd)).toBe(1.32);
    });

    test("stopped by its timeout has its cost recorded, and its harness is not held", async () => {
      const box = await sandbox("claude");
      box.provider.script({ steps: 1, tokens: THIRTY_THREE_CENTS });
      box.provider.fail(1, "silent", 1);
      await startDaemon(box, "claude", 'timeout = "4s"\ndaily_cost_usd = 5');
      const record = await fire(box);
      expect(record).toMatchObject({ outcome: "timeout", cost_source: "recorded" });
      expect(Number(record.cost_usd)).toBe(0.33);
      expect(await fire(box)).toMatchObject({ outcome: "success" });
    });

    test("keeps its account fresh while its share holds steady", async () => {
      const box = await sandbox("claude");
      box.provider.account("work").set("7d", 50);
      box.provider.script({ steps: 200, delayMs: 250 });
      box.write({ ".systray-ai/claude_routing_rules.json": { stale_after_s: 3 } });
      await capAtNinety(box, "claude");
      const job = startRun(box, "claude");
      await box.provider.until((call) => call.step === 14);
      expect(await json(box, "status", "work")).toMatchObject({ status: "clear" });
      expect(job.stdout.match(/"rate_limit_event"/g)).toHaveLength(1);
    });

    test("that reports no share is found out at its first response, and not told to add flags", async () => {
      const box = await sandbox("claude");
      box.provider.account("work").dropWindows();
      const first = breachAt(box, 1);
      await capAtNinety(box, "claude");
      const job = startRun(box, "claude");
      await first;
      await agentGone(box);
      expectStopAt(box, 1);
      await expect.poll(() => job.stderr).toMatch(/without a usage share/);
      expect(job.stderr).not.toContain("--output-format");
    });

    test("in its usual folder keeps its usual ~/.claude.json", async () => {
      const box = await sandbox("claude");
      box.provider.script({ steps: 0 });
      await capAtNinety(box, "claude");
      expect((await startRun(box, "claude").ended).code).toBe(0);
      expect([".claude.json", ".claude/.claude.json"].map((file) => existsSync(box.path(file)))).toEqual([true, false]);
    });
  });

  describe("Codex", () => {
    test("under a dollar cap with no prices is stopped at its first tokens, and the price is named", async () => {
      const box = await sandbox("codex");
      const first = breachAt(box, 1);
      const daemon = await startDaemon(box, "codex", "max_cost_usd = 1");
      expect((await fire(box)).outcome).not.toBe("success");
      expectStopAt(box, 1);
      expect(daemon.stdout).toContain((await first).model);
      expect(daemon.stdout).toContain("price");
    });

    test("stops within one response of a dollar cap, given its price", async () => {
      const box = await sandbox("codex");
      box.provider.script({ tokens: THIRTY_THREE_CENTS });
      breachAt(box, 4);
      const price = "[budget.prices.priced-model]\ninput_per_mtok = 4\noutput_per_mtok = 20";
      await startDaemon(box, "codex", `max_cost_usd = 1\nmodel = "priced-model"\n${price}`);
      const record = await fire(box);
      expect(record).toMatchObject({ outcome: "budget_exceeded", reason: "max_cost_usd", cost_source: "priced" });
      expectStopAt(box, 4);
      expect(Number(record.cost_usd)).toBeCloseTo(0.33 * box.provider.totals().calls, 6);
    });

    test("with --ephemeral, which cannot be followed, does not start under a token cap", async () => {
      const box = await sandbox("codex");
      const said = await startDaemon(box, "codex", 'args = ["--ephemeral"]\nmax_tokens = 150000').then(
        async (daemon) => {
          const { stdout, stderr } = await box.run(["policygen", "trigger", "review"]);
          await agentGone(box);
          return daemon.stdout + stdout + stderr;
        },
        String,
      );
      expect(said).toContain("--ephemeral");
      expect(box.provider.calls).toEqual([]);
    });

    test("with no workdir is said at load to need one", async () => {
      const box = await sandbox("codex");
      box.write({ ".config/policygen/harness.toml": '[harness.review]\nharness = "codex"\nprompt = "Review."\n' });
      const daemon = box.start(["policygen", "daemon"]);
      await expect.poll(() => daemon.stdout + daemon.stderr).toContain("workdir");
    });
  });
});
