/** The agents' modules and the meter, against the real programs. The provider's own count is the truth. */
import { execFileSync } from "node:child_process";
import { describe, expect, test, vi } from "vitest";
import { agentOfProgram } from "../../runtime/agents/index.ts";
import { createMeter } from "../../runtime/agents/meter/meter.ts";
import { readableLine } from "../../runtime/agents/readable.ts";
import { OWNER } from "../real/sandbox/confinement.ts";
import { AGENTS, describeReal, sandbox, THIRTY_THREE_CENTS } from "../real/support.ts";

const UUID = "0199a213-81c0-4800-8aa1-bbab2a035a53";
const taskOf = (name, args = []) =>
  agentOfProgram(name).command({ program: name, prompt: "begin", model: null, maxTurns: null, args });
const placeOf = (box, env = {}) => ({ cwd: box.path("project"), env: { HOME: box.home, ...env } });
/** What the test copies is its own, and the agent may be another user. */
const handOver = (box, folder) => execFileSync("chown", ["-R", `${OWNER.uid}:${OWNER.gid}`, box.path(folder)]);

/** Runs a command in the sandbox with a meter on it. It is stopped at `stopAt`, a step that is never answered. */
async function metered(box, { program, args, input }, { env = {}, stopAt = -1, signal = undefined } = {}) {
  const agent = agentOfProgram(program);
  const seen = { shares: [], unreported: 0, id: undefined };
  const meter = await createMeter({
    ...placeOf(box, env),
    agent,
    args,
    startedAtMs: Date.now(),
    prices: new Map(),
    onSighting: ({ windows }) => seen.shares.push(windows.get("7d").used_pct),
    onUnreported: () => seen.unreported++,
    onConversation: (id) => Object.assign(seen, { id }),
  });
  if (stopAt >= 0) box.provider.fail(stopAt, "silent", 1);
  const earlier = box.provider.calls.length;
  const job = box.start([program, ...args], { env, input });
  const take = job.take.bind(job);
  vi.spyOn(job, "take").mockImplementation((report) => {
    if (report.kind === "output") meter[report.stream === "stdout" ? "write" : "writeError"](Buffer.from(report.text));
    take(report);
  });
  if (stopAt >= 0) {
    await box.provider.until((call) => call.outcome === "silent" && box.provider.calls.indexOf(call) >= earlier);
    job.kill(signal ?? agent.stopSignal);
  }
  const { code, stdout, stderr } = await job.ended;
  const failure = await meter.close({ code, stdoutTail: stdout, stderrTail: stderr, whole: true });
  const { tokens, recordedUsd } = meter.totals();
  return { ...seen, code, stdout, stderr, failure, tokens, usd: recordedUsd?.toNumber() };
}

describeReal("the real agents", () => {
  describe.each(AGENTS)("%s", (name) => {
    const { conversations, login } = agentOfProgram(name);
    const flags = {
      claude: ["--allowedTools", "Bash", "Read", "--session-id", UUID],
      codex: ["--sandbox", "read-only", "-c", "model=gpt-6.3-astra"],
    }[name];

    test("is resumed, moved and resumed again, and each part is charged for its own responses", async () => {
      const box = await sandbox(name);
      const each = { input: 1000, output: 100, cacheRead: 50, cacheWrite: 7 };
      const times = (count) => Object.fromEntries(Object.entries(each).map(([kind, one]) => [kind, one * count]));
      box.provider.script({ steps: 8, tokens: each });
      box.provider.account("work").set("7d", 50).rise = 2;
      box.provider.account("spare").set("7d", 10).rise = 0;
      const command = taskOf(name, flags);
      const first = await metered(box, command, { stopAt: 2 });
      expect(first).toMatchObject({ tokens: times(2), unreported: 0 });
      expect(first.failure?.kind).toBe({ claude: "interrupted" }[name]);
      expect([...new Set(first.shares)]).toEqual([52, 54]);

      const again = conversations.resume(command, first.id, placeOf(box));
      const second = await metered(box, again, { stopAt: 5, signal: "SIGTERM" });
      expect(second).toMatchObject({ id: first.id, tokens: times(3) });
      expect([...new Set(second.shares)]).toEqual([56, 58, 60]);

      const env = { [login.folderVariable]: box.login(name, "spare", "spare") };
      const moved = () => metered(box, conversations.resume(command, first.id, placeOf(box, env), true), { env });
      expect((await moved()).failure).toMatchObject({ kind: "no-conversation" });
      conversations.copy(first.id, placeOf(box), placeOf(box, env));
      handOver(box, "spare");
      const third = await moved();
      expect(third).toMatchObject({ code: 0, failure: null, tokens: times(4), shares: [10, 10, 10, 10] });
      expect(box.provider.totals()).toMatchObject({ calls: 9, ...times(9) });
      expect(box.provider.calls.at(-1).prompts.filter((prompt) => prompt.trim() === "begin")).toHaveLength(1);
      if (name === "claude")
        expect([second.usd / 3, third.usd / 4]).toEqual(Array(2).fill(expect.closeTo(first.usd / 2, 8)));

      box.provider.account("spare").refusesHistory = true;
      expect((await moved()).failure).toMatchObject({ kind: "history-refused" });
      const afresh = await metered(box, conversations.restart(command), { stopAt: 1 });
      expect(afresh.tokens).toEqual(times(1));
      expect(afresh.id).not.toBe(first.id);
    });

    test("a fork is charged for its own responses, and goes on under another login", async () => {
      const box = await sandbox(name);
      const { id } = await metered(box, taskOf(name), { stopAt: 1 });
      const fork = { claude: ["-c", "--fork-session", "again"], codex: ["fork", id, "again"] }[name];
      const command = { program: name, args: [...taskOf(name).args.filter((arg) => !/^--?$/.test(arg)), ...fork] };
      const forked = await metered(box, command, { stopAt: 2 });
      expect(forked).toMatchObject({ tokens: { input: 1000, output: 100 }, usd: { claude: 0.006 }[name] });
      expect(forked.id).not.toBe(id);
      const env = { [login.folderVariable]: box.login(name, "spare", "spare") };
      conversations.copy(forked.id, placeOf(box), placeOf(box, env));
      handOver(box, "spare");
      const ended = await metered(box, conversations.resume(command, forked.id, placeOf(box, env), true), { env });
      expect(ended).toMatchObject({ code: 0, id: forked.id, tokens: { input: 2000, output: 200 } });
    });

    test.each([
      ["quota", "quota"],
      ["overloaded", "transport"],
      ["unauthorized", "auth"],
    ])("%s is its own %s failure", async (fault, kind) => {
      const box = await sandbox(name);
      const account = box.provider.account("work");
      if (fault === "quota") account.set("7d", 100);
      else box.provider.fail(0, fault);
      const { failure, shares, unreported, stdout } = await metered(box, taskOf(name));
      expect([failure, unreported]).toMatchObject([{ kind, own: true, model: null }, 0]);
      expect(readableLine(stdout.trim().split("\n").at(-1))).toMatch(/^-- failed/);
      if (fault !== "quota") return;
      expect(shares).toEqual([100]);
      // Codex cuts the seconds off.
      expect(Math.abs(account.spent().resetAt * 1000 - failure.resetAtMs)).toBeLessThan(60_000);
    });

    test("is found out once if it reports no share, and its events can be read", async () => {
      const box = await sandbox(name);
      box.provider.script({ steps: 1, command: "echo hello" });
      box.provider.account("work").dropWindows();
      const { unreported, shares, stdout } = await metered(
        box,
        taskOf(name, { claude: ["--allowedTools=Bash"] }[name]),
      );
      expect([unreported, shares]).toEqual([1, []]);
      expect(stdout.split("\n").map(readableLine).filter(Boolean).join("\n")).toMatch(
        /^-- conversation .*\n(-- warning.*\n)?> .*echo hello.*\n.*\nDone\.\n-- finished.*$/,
      );
    });

    test("a hook's refusal is no success, in a new conversation or a resumed one", async () => {
      const box = await sandbox(name);
      const command = taskOf(name, { codex: ["--dangerously-bypass-hook-trust"] }[name]);
      const { id } = await metered(box, command, { stopAt: 1 });
      const hooks = { [login.hooks.promptEvent]: [{ hooks: [{ type: "command", command: "echo no >&2; exit 2" }] }] };
      box.write({ [`${login.homeFolder}/${login.hooks.file}`]: { hooks } });
      for (const refused of [command, conversations.resume(command, id, placeOf(box))]) {
        const { code, failure, tokens } = await metered(box, refused);
        expect([code, failure?.kind, tokens.input]).toEqual([0, "hook-refused", 0]);
      }
    });
  });

  test("Claude Code, resumed after SIGKILL, is charged for its new responses alone", async () => {
    const box = await sandbox("claude");
    box.provider.script({ steps: 4, delayMs: 150 });
    const command = taskOf("claude");
    const { id } = await metered(box, command, { stopAt: 1 });
    const again = agentOfProgram("claude").conversations.resume(command, id, placeOf(box));
    const killed = await metered(box, again, { stopAt: 3, signal: "SIGKILL" });
    expect(killed).toMatchObject({ tokens: { input: 2000 }, usd: undefined });
    const before = box.provider.totals().calls;
    const { tokens, usd } = await metered(box, again);
    const calls = box.provider.totals().calls - before;
    expect([tokens.input, usd]).toEqual([1000 * calls, expect.closeTo(0.006 * calls, 8)]);
  });

  test("Claude Code ends itself at the least of its own budget and the one it is given", async () => {
    const box = await sandbox("claude");
    box.provider.script({ steps: 8, tokens: THIRTY_THREE_CENTS });
    const command = { program: "claude", args: ["--max-budget-usd=5", "begin", ...taskOf("claude").args] };
    const ended = await metered(box, agentOfProgram("claude").withBudget(command, 0.5));
    expect(ended).toMatchObject({ usd: 0.66, failure: { kind: "own-budget" }, tokens: { output: 20_000 } });
  });
});
