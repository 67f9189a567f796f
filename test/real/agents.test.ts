/** What the runtime relies on from each agent. When a new version fails here, its module needs another look. */
import { describe, expect, test } from "vitest";
import { until } from "../support/processes.ts";
import { FOLDER_VARIABLE } from "./sandbox/logins.ts";
import {
  AGENTS,
  conversation,
  conversationFiles,
  describeReal,
  HEADLESS,
  jsonLines,
  sandbox,
  THIRTY_THREE_CENTS,
} from "./support.ts";

const RESUME = { claude: [...HEADLESS.claude, "--resume"], codex: [...HEADLESS.codex, "resume"] };
const CLAUDE = [...HEADLESS.claude, "go"];
const CODEX = [...HEADLESS.codex, "go"];

const last = ({ stdout }: { stdout: string }) => jsonLines(stdout).at(-1);
const idOf = ({ stdout }: { stdout: string }) => jsonLines(stdout)[0].session_id ?? jsonLines(stdout)[0].thread_id;

describeReal("the real agents", () => {
  describe.each(AGENTS)("%s", (agent) => {
    test("stopped in mid-task, goes on from that step in another folder, given its one file and a prompt on stdin", async () => {
      const box = await sandbox(agent);
      box.provider.fail(2, "silent", 1);
      const job = box.start(HEADLESS[agent], { input: "begin" });
      await box.provider.until((call) => call.step === 2);
      job.kill("SIGINT");
      const stopped = await job.ended;
      expect(stopped.code).toBe({ claude: 0, codex: 1 }[agent]);

      const env = { [FOLDER_VARIABLE[agent]]: box.login(agent, "spare", "spare") };
      const resume = () => box.run([...RESUME[agent], idOf(stopped)], { env, input: "go on" });
      expect(await resume()).toMatchObject({
        code: 1,
        stderr: expect.stringMatching(/No conversation found|no rollout found/),
      });
      const [file] = conversationFiles(box, agent);
      box.write({ [`spare/${file}`]: box.read(`.${agent}/${file}`) });
      const resumed = await resume();
      expect([resumed.code, idOf(resumed)]).toEqual([0, idOf(stopped)]);
      const calls = box.provider.calls;
      expect(calls.map(({ account, step }) => `${account} ${step}`).join()).toBe(
        "work 0,work 1,work 2,spare 2,spare 3",
      );
      expect(calls.at(-1)?.prompts).toEqual(expect.arrayContaining(["begin", "go on"]));
      // Its closing totals include the earlier process.
      expect(last(resumed)).toMatchObject(
        { claude: { total_cost_usd: expect.closeTo(0.024) }, codex: { usage: { input_tokens: 4000 } } }[agent],
      );

      box.provider.account("spare").refusesHistory = true;
      expect(await resume()).toMatchObject({
        code: 1,
        stdout: expect.stringMatching(/API Error: 400|invalid_encrypted/),
      });
    });

    test.each([
      ["quota", { claude: "You've hit your weekly limit · resets", codex: "You’ve hit your usage limit" }],
      ["overloaded", { claude: "API Error: 529", codex: "unexpected status 529" }],
      ["dropped", { claude: "Connection to the API was lost", codex: "stream disconnected before completion" }],
      ["unauthorized", { claude: "Failed to authenticate", codex: "Please log out and sign in again" }],
    ] as const)("exits 1 and says why in its last line: %s", async (fault, words) => {
      const box = await sandbox(agent);
      if (fault === "quota") box.provider.account("work").set("7d", 100);
      else box.provider.fail(0, fault);
      const ending = await box.run([...HEADLESS[agent], "go"]);
      const said = expect.stringContaining(words[agent]);
      expect(ending.code).toBe(1);
      expect(last(ending)).toMatchObject(
        { claude: { is_error: true, result: said }, codex: { type: "turn.failed", error: { message: said } } }[agent],
      );
    });
  });

  test.each([
    ["claude", "ANTHROPIC_API_KEY", "other"],
    ["claude", "ANTHROPIC_AUTH_TOKEN", "other"],
    ["claude", "CLAUDE_CODE_OAUTH_TOKEN", "other"],
    ["codex", "CODEX_API_KEY", "other"],
    ["codex", "OPENAI_API_KEY", "work"],
  ] as const)("%s with another login in %s bills %s", async (agent, variable, billed) => {
    const box = await sandbox(agent);
    box.provider.script({ steps: 0 });
    await box.run([...HEADLESS[agent], "go"], { env: { [variable]: "made-up-other" } });
    expect(box.provider.calls.map((call) => call.account)).toEqual([billed]);
  });

  describe("Claude Code", () => {
    test("prints a share only when it moves, and leaves the output count to its transcript", async () => {
      const box = await sandbox("claude");
      box.provider.account("work").set("7d", 80).rise = 0.1;
      const lines = jsonLines((await box.run(CLAUDE)).stdout);
      expect(lines.map((line) => line.type).join(" ")).toBe(
        "system assistant rate_limit_event user assistant user assistant user assistant result",
      );
      expect(lines[2].rate_limit_info.unifiedWindows.seven_day.utilization).toBeCloseTo(0.801, 4);
      const outputs = (records: typeof lines) =>
        records.filter((line) => line.type === "assistant").map((line) => line.message.usage.output_tokens);
      expect(outputs(lines)).toEqual([1, 1, 1, 1]);
      expect(outputs(conversation(box, "claude"))).toEqual([100, 100, 100, 100]);
    });

    test.each([
      ["SIGINT", 0, { type: "result", terminal_reason: "aborted_streaming", total_cost_usd: 0.33 }],
      ["SIGTERM", 143, { type: "user" }],
    ] as const)("on %s exits %i, and leaves its cost in the transcript", async (signal, code, lastLine) => {
      const box = await sandbox("claude");
      box.provider.script({ tokens: THIRTY_THREE_CENTS });
      box.provider.fail(1, "silent");
      const job = box.start(CLAUDE);
      await box.provider.until((call) => call.step === 1);
      job.kill(signal);
      const ending = await job.ended;
      expect([ending.code, last(ending)]).toMatchObject([code, lastLine]);
      expect(conversation(box, "claude").findLast((record) => record.type === "cost-state").totalCostUSD).toBe(0.33);
    });

    test("stops at the response that reaches its last --max-budget-usd, which counts afresh after a resume", async () => {
      const box = await sandbox("claude");
      box.provider.script({ steps: 12, tokens: THIRTY_THREE_CENTS });
      const first = await box.run([...CLAUDE, "--max-budget-usd", "0.1", "--max-budget-usd", "1"]);
      expect([first.code, last(first)]).toMatchObject([1, { subtype: "error_max_budget_usd", total_cost_usd: 1.32 }]);
      const second = await box.run([...RESUME.claude, idOf(first), "--max-budget-usd", "0.5", "go on"]);
      expect(last(second).total_cost_usd).toBeCloseTo(1.98);
      expect((await box.run([...CLAUDE, "--max-budget-usd", "0"])).stderr).toContain("greater than 0");
      expect(box.provider.totals().calls).toBe(6);
    });

    test("exits 0, as a success with no turn, when a hook refuses the prompt", async () => {
      const box = await sandbox("claude");
      const UserPromptSubmit = [{ hooks: [{ type: "command", command: "echo at the cap >&2; exit 2" }] }];
      box.write({ ".claude/settings.json": { hooks: { UserPromptSubmit } } });
      const ending = await box.run(CLAUDE);
      expect([ending.code, last(ending)]).toMatchObject([0, { subtype: "success", is_error: false, num_turns: 0 }]);
      expect(box.provider.calls).toEqual([]);
    });
  });

  describe("Codex", () => {
    test("writes a response's usage before its tool runs, and its share only afterwards, to the rollout alone", async () => {
      const box = await sandbox("codex");
      const command = "until [ -e ../go ]; do sleep 0.05; done";
      box.provider.script({ steps: 1, command, tokens: { cacheRead: 50, cacheWrite: 7 } });
      box.provider.account("work").set("7d", 80).rise = 2;
      const job = box.start([...CODEX, "--sandbox", "danger-full-access"]);
      const shares = () =>
        conversation(box, "codex").flatMap(({ payload }) => payload.rate_limits?.secondary.used_percent ?? []);
      await until(() => job.stdout.includes("item.started"));
      const record = await until(() => conversation(box, "codex").find(({ type }) => type === "token_usage_record"));
      expect(record.payload.usage).toMatchObject({
        input_tokens: 1057,
        cached_input_tokens: 50,
        cache_write_input_tokens: 7,
        output_tokens: 100,
      });
      expect(shares()).toEqual([]);
      box.write({ go: "" });
      expect((await job.ended).stdout).not.toContain("percent");
      expect(shares()).toEqual([82, 84]);
    });

    test("writes no rollout with --ephemeral, and refuses to start outside a Git repository", async () => {
      const box = await sandbox("codex");
      box.provider.script({ steps: 0 });
      expect((await box.run([...CODEX, "--ephemeral"])).code).toBe(0);
      expect(conversationFiles(box, "codex")).toEqual([]);
      expect(await box.run(CODEX, { cwd: "." })).toMatchObject({
        code: 1,
        stderr: expect.stringContaining("--skip-git-repo-check"),
      });
    });

    test("gives its shares through the app server, at no cost", async () => {
      const box = await sandbox("codex");
      box.provider.account("work").set("5h", 30).set("7d", 82);
      await box.policygen("account", "add", "work", "--provider", "codex");
      expect(await box.policygen("usage", "refresh")).toMatch(/5h 30% used.*7d 82% used/);
      expect(box.provider.calls).toEqual([]);
    });
  });
});
