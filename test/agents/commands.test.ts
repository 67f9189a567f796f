import { mkdirSync, readdirSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { joinArguments, operandsOf } from "../../runtime/agents/arguments.ts";
import { claudeArguments, resumesSession } from "../../runtime/agents/claude/arguments.ts";
import { codexArguments, resumesThread } from "../../runtime/agents/codex/arguments.ts";
import { AGENTS, agentOfProgram, isOfFamily } from "../../runtime/agents/index.ts";
import { readableLine } from "../../runtime/agents/readable.ts";
import { scratch } from "../support/cli.ts";

const PLACE = { cwd: "/", env: { HOME: "/nonexistent" } };

/** The agent and its command, from a line with one space between words. */
function typed(line) {
  const [program, ...args] = line.split(" ");
  return [agentOfProgram(/claude|codex/.exec(line)[0]), { program, args }];
}

function folderWith(files) {
  const folder = scratch();
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  return folder;
}

test.each(AGENTS)("$title gets a task's prompt on stdin, and never in its arguments", (agent) => {
  const command = agent.command({ program: agent.program, prompt: "secret", model: "m", maxTurns: null, args: [] });
  expect([command.input, command.args.includes("secret"), agent.modelOf(command)]).toEqual(["secret", false, "m"]);
  expect(agent.unmeasurable(command, PLACE, "shares")).toBeUndefined();
});

test.each([
  ["claude -p go --model opus", "-p --model opus --resume ID"],
  ["/bin/claude --print --session-id=u --allowedTools A B -- --go", "--print --allowedTools A B --resume ID"],
  ["claude -pc go", "-p --resume ID"],
  ["claude -p -r old --fork-session --session-id u go", "-p --resume ID"],
  ["claude --resume -p go --append-system-prompt -c", "-p --append-system-prompt -c --resume ID"],
  ["claude -p --new-flag value go", "-p --new-flag value --resume ID"],
  ["timeout -k 5 1h claude -p go", "-k 5 1h claude -p --resume ID"],
  ["npx @anthropic-ai/claude-code -p go", "@anthropic-ai/claude-code -p --resume ID"],
  ["docker exec -i box codex exec go", "exec -i box codex exec resume ID -"],
  ["time -p claude go", undefined],
  ["claude go", undefined],
  ["claude -p --no-session-persistence go", undefined],
  ["claude -p --input-format stream-json", undefined],
  ["codex exec --json -s read-only go", "exec --json -s read-only resume ID -"],
  ["codex -c a=b e -C exec -i a.png b.png -- resume", "-c a=b e -C exec resume ID -"],
  ["codex exec resume --last --json -mgpt go", "exec --json -mgpt resume ID -"],
  ["codex exec --new-flag fork old go", "exec --new-flag resume ID -"],
  ["codex exec --ephemeral go", undefined],
  ["codex exec review --base main", undefined],
  ["codex go", undefined],
])("%s is resumed as %s", (line, expected) => {
  const [agent, command] = typed(line);
  const resumed = agent.conversations.resume({ ...command, input: "the first prompt" }, "ID", PLACE);
  expect(resumed).toEqual(expected && { ...command, args: expected.split(" "), input: expect.stringMatching(/Go on/) });
});

test("-c resumes Claude Code, and configures Codex", () => {
  expect([resumesSession(["-p", "-c"]), resumesSession(["-c", "echo a shell script"])]).toEqual([true, false]);
  expect([resumesThread(["exec", "-c", "resume"]), resumesThread(["exec", "resume"])]).toEqual([false, true]);
  const [codex, command] = typed('codex exec -c model="gpt-x" -c model_provider=y');
  expect(codex.modelOf(command)).toBe("gpt-x");
});

test("Claude Code is told of a move only if it has noted an owner, as older builds lack the flag", () => {
  const HOME = folderWith({
    ".claude/projects/p/new.jsonl": '{"type":"session-owner"}\n',
    ".claude/projects/p/old.jsonl": "",
  });
  const [{ conversations }, command] = typed("claude -p");
  const told = (id, moved) =>
    conversations.resume(command, id, { cwd: "/", env: { HOME } }, moved).args.includes("--allow-account-switch");
  expect([told("new", true), told("new", false), told("old", true)]).toEqual([true, false, false]);
});

test.each([
  ["claude -p go", 1.5, "-p --max-budget-usd 1.5 -- go"],
  ["claude -p --max-budget-usd 0.1 --max-budget-usd=20", 10, "-p --max-budget-usd 10"],
  ["claude -p --max-budget-usd 0.5 go", 1, "-p --max-budget-usd 0.5 go"],
  ["wrapper.sh work claude -p go", 1, "work claude -p --max-budget-usd 1 -- go"],
  ["claude -p", 0, "-p --max-budget-usd 0.000001"],
  ["claude go", 1, undefined],
])("%s with a budget of %d is %s", (line, usd, expected) => {
  const [agent, command] = typed(line);
  expect(agent.withBudget(command, usd)?.args.join(" ")).toBe(expected);
});

test.each([
  ["claude -p go", ["shares"]],
  ["claude -p --no-session-persistence -- --output-format=stream-json", ["shares", "usage"]],
  ["claude -p --no-session-persistence --output-format=stream-json", []],
  ["codex exec --ephemeral go", ["shares", "usage"]],
  ["codex exec -- --ephemeral", []],
])("%s never reports %j", (line, measures) => {
  const [agent, command] = typed(line);
  expect(["shares", "usage"].filter((measure) => agent.unmeasurable(command, PLACE, measure))).toEqual(measures);
});

test("Codex cannot start outside a Git repository, unless it is told to", () => {
  const cwd = folderWith({ "repo/.git": "gitdir: elsewhere", "repo/app/README": "" });
  const problem = (flags) => agentOfProgram("codex").cannotStart(typed(`codex exec ${flags}`)[1], { cwd, env: {} });
  expect(problem("go").problem).toContain(`${cwd}, which is not in a Git repository`);
  expect(["-C repo/app", "--skip-git-repo-check"].map(problem)).toEqual([undefined, undefined]);
});

test.each([
  [
    "claude",
    ["projects/p/a.jsonl", "projects/p/a/subagents/agent-1.jsonl"],
    ["projects/p/ab.jsonl", ".credentials.json"],
  ],
  [
    "codex",
    ["sessions/1/2/3/rollout-0-a.jsonl.zst", "sessions/1/2/4/rollout-1-a_r.jsonl"],
    ["sessions/1/2/3/rollout-0-ab.jsonl", "auth.json"],
  ],
])("a conversation of %s is copied privately, and nothing else", (name, own, others) => {
  const { login, conversations } = agentOfProgram(name);
  const [from, to] = [folderWith(Object.fromEntries([...own, ...others].map((path) => [path, ""]))), scratch()];
  const places = [from, to].map((folder) => ({ cwd: "/", env: { [login.folderVariable]: folder } }));
  conversations.copy("a", ...places);
  expect(
    readdirSync(to, { recursive: true })
      .filter((path) => path.includes("."))
      .sort(),
  ).toEqual(own);
  expect(statSync(join(to, own[0].split("/")[0])).mode & 0o077).toBe(0);
  expect(() => conversations.copy("z", ...places)).toThrow(`conversation z is not in ${from}`);
});

test("a command line that is put together again has the same flags and operands", () => {
  const word = fc.constantFrom(..."-p -pc -c -mx -- - --tools -i --new --new=1 exec resume go a=b".split(" "), "");
  fc.assert(
    fc.property(fc.constantFrom(claudeArguments, codexArguments), fc.array(word), (parse, args) => {
      // The last word keeps a flag from lacking its value.
      const parsed = parse([...args, "last"]);
      const again = parse(joinArguments(parsed));
      const flags = (all) => all.filter(({ kind }) => kind !== "operand");
      expect([flags(again), operandsOf(again)]).toEqual([flags(parsed), operandsOf(parsed)]);
    }),
    { seed: 1, numRuns: 2000 },
  );
});

test("a family holds its models under any spelling", () => {
  const models = ["claude-opus-5-6", "Opus", "opusplan", "sonnet[1m]"];
  expect(models.map((model) => isOfFamily(model, "opus"))).toEqual([true, true, true, false]);
});

test("other output stays as it is, and no event throws or brings a control character to the terminal", () => {
  for (const line of ["plain", '{"type":"mine"}', "{cut"]) expect(readableLine(line)).toBe(line);
  const types = ["system", "assistant", "user", "result", "item.completed", "turn.failed", "thread.started"];
  const keys = "type subtype message content text input command item changes error errors result is_error".split(" ");
  const leaf = fc.constantFrom(
    null,
    true,
    1,
    "\x1b[2Ja\nb",
    "init",
    "text",
    "tool_use",
    "tool_result",
    "agent_message",
  );
  const object = (value) => fc.dictionary(fc.constantFrom(...keys), value, { minKeys: 6, maxKeys: 12 });
  const fields = object(
    fc.oneof(leaf, object(fc.oneof(leaf, fc.array(fc.oneof(leaf, object(leaf)), { maxLength: 2 })))),
  );
  fc.assert(
    fc.property(fc.constantFrom(...types), fields, (type, event) => {
      expect(readableLine(JSON.stringify({ ...event, type })) ?? "").not.toContain("\x1b");
    }),
    { seed: 1, numRuns: 500 },
  );
});
