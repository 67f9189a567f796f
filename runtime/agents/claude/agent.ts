import { readFileSync } from "node:fs";
import { basename } from "node:path";
import type { Agent, Command, Measure, Place, Problem, Task } from "../agent.ts";
import { type Argument, flagValue, has, joinArguments, optionWords, without } from "../arguments.ts";
import { CONTINUE_PROMPT, copyBetween } from "../conversations.ts";
import { attempt } from "../files.ts";
import { loginOf } from "../logins.ts";
import { claudeArguments, prints, RESUME_FLAGS } from "./arguments.ts";
import { homesOf, sessionFiles } from "./home.ts";

const STREAM_FLAGS = ["--output-format", "stream-json", "--verbose"];
const SWITCH_FLAG = "--allow-account-switch";
const BUDGET_FLAG = "--max-budget-usd";

const streams = (parsed: readonly Argument[]): boolean => flagValue(parsed, "--output-format") === "stream-json";

function keepsNoSession(parsed: readonly Argument[], { env }: Place): boolean {
  return (
    has(parsed, "--no-session-persistence") || /^(?:1|true|yes|on)$/i.test(env.CLAUDE_CODE_SKIP_PROMPT_HISTORY ?? "")
  );
}

function command({ program, prompt, model, maxTurns, args }: Task): Command {
  const modelFlags = model === null ? [] : ["--model", model];
  if (prompt === null) return { program, args: [...modelFlags, ...args] };
  const turnFlags = maxTurns === null ? [] : ["--max-turns", String(maxTurns)];
  // Without partial messages a response's output is counted only in the transcript, a tenth of a second later.
  const headless = ["-p", ...STREAM_FLAGS, "--include-partial-messages"];
  return { program, args: [...headless, ...modelFlags, ...turnFlags, ...args], input: prompt };
}

function withBudget(given: Command, usd: number): Command | undefined {
  const parsed = claudeArguments(given.args, given.program);
  if (!prints(parsed)) return undefined;
  if (Number(flagValue(parsed, BUDGET_FLAG)) <= usd) return given;
  // It refuses a budget of zero.
  const budget = Math.max(usd, 1e-6)
    .toFixed(6)
    .replace(/\.?0+$/, "");
  return { ...given, args: joinArguments(without(parsed, BUDGET_FLAG), BUDGET_FLAG, budget) };
}

/** A build that notes whose session it is goes on under another login only when told to. Older ones lack the flag. */
function hasOwner(id: string, place: Place): boolean {
  const [transcript] = homesOf(place).flatMap((home) => sessionFiles(home, id, place.cwd));
  return attempt(() => readFileSync(transcript ?? "").includes('{"type":"session-owner"')) ?? false;
}

function resume({ program, args }: Command, id: string, place: Place, moved = false): Command | undefined {
  const parsed = claudeArguments(args, program);
  // A caller that streams messages in has more to say than one prompt.
  if (!prints(parsed) || keepsNoSession(parsed, place) || flagValue(parsed, "--input-format") === "stream-json") {
    return undefined;
  }
  const flags = optionWords(without(parsed, ...RESUME_FLAGS, "--session-id", "--fork-session"));
  const consent = moved && !has(parsed, SWITCH_FLAG) && hasOwner(id, place) ? [SWITCH_FLAG] : [];
  return { program, args: [...flags, ...consent, "--resume", id], input: CONTINUE_PROMPT };
}

function restart(given: Command): Command {
  const parsed = claudeArguments(given.args, given.program);
  return has(parsed, "--session-id") ? { ...given, args: joinArguments(without(parsed, "--session-id")) } : given;
}

function copy(id: string, from: Place, to: Place): void {
  const found = homesOf(from)
    .map((home) => ({ home, paths: sessionFiles(home, id, from.cwd) }))
    .find(({ paths }) => paths.length > 0);
  if (!found) throw new Error(`conversation ${id} is not in ${homesOf(from)[0]}`);
  copyBetween(found.home, homesOf(to)[0], found.paths);
}

function unmeasurable({ program, args }: Command, place: Place, measure: Measure): Problem | undefined {
  const parsed = claudeArguments(args);
  // A wrapper script may add the flags itself.
  if (basename(program) !== claude.program || streams(parsed)) return undefined;
  const add = `add -p ${STREAM_FLAGS.join(" ")}`;
  const problem = "this claude command would never report its usage, so no cap could stop it";
  if (measure === "shares") return { problem, remedy: `${add}, or open a session with policygen exec` };
  return keepsNoSession(parsed, place) ? { problem, remedy: `${add}, or let it save its session` } : undefined;
}

function cannotStart({ program, args }: Command): Problem | undefined {
  const parsed = claudeArguments(args);
  if (basename(program) !== claude.program) return undefined;
  if (!has(parsed, "--session-id") || !has(parsed, ...RESUME_FLAGS) || has(parsed, "--fork-session")) return undefined;
  return {
    problem: "Claude Code refuses --session-id beside --resume or --continue",
    remedy: "remove one of them, or add --fork-session",
  };
}

export const claude: Agent = {
  name: "claude-code",
  title: "Claude Code",
  program: "claude",
  stopSignal: "SIGINT",
  approvesEverything: false,
  recordsCost: "at-end",
  takesMaxTurns: true,
  login: {
    ...loginOf("claude"),
    homeFolder: ".claude",
    // Once it is set, ~/.claude.json with the account's identity, trust and MCP servers is no longer read.
    unsetsDefaultFolder: true,
    hooks: { file: "settings.json", promptEvent: "UserPromptSubmit" },
  },
  conversations: { resume, restart, copy },
  command,
  withBudget,
  modelOf: ({ args }) => flagValue(claudeArguments(args), "--model"),
  unmeasurable,
  cannotStart,
};
