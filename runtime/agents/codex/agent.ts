import { basename, resolve } from "node:path";
import type { Agent, Command, Measure, Place, Problem, Task } from "../agent.ts";
import { type Argument, flagValue, has, isNamed, optionWords, without } from "../arguments.ts";
import { CONTINUE_PROMPT, copyBetween } from "../conversations.ts";
import { repositoryOf } from "../files.ts";
import { loginOf } from "../logins.ts";
import { codexArguments } from "./arguments.ts";
import { codexHome, historyOf } from "./home.ts";

const isHeadless = (parsed: readonly Argument[]): boolean => has(parsed, "exec", "e");

function command({ program, prompt, model, args }: Task): Command {
  const flags = [...(model === null ? [] : ["--model", model]), ...args];
  return prompt === null
    ? { program, args: flags }
    : { program, args: ["exec", "--json", ...flags, "--", "-"], input: prompt };
}

function resume({ program, args }: Command, id: string): Command | undefined {
  const parsed = codexArguments(args, program);
  // A review runs in a thread of its own, and a cloud task elsewhere.
  if (!isHeadless(parsed) || has(parsed, "--ephemeral", "review", "--cloud")) return undefined;
  // Every flag goes before `resume`, where all of them are taken. The images are in the history already.
  const flags = optionWords(without(parsed, "resume", "fork", "--last", "--all", "-i", "--image"));
  return { program, args: [...flags, "resume", id, "-"], input: CONTINUE_PROMPT };
}

function copy(id: string, from: Place, to: Place): void {
  const home = codexHome(from);
  const paths = historyOf(home, id);
  if (paths.length === 0) throw new Error(`conversation ${id} is not in ${home}`);
  copyBetween(home, codexHome(to), paths);
}

function modelOf({ args }: Command): string | undefined {
  const parsed = codexArguments(args);
  const configured = parsed
    .filter((argument) => isNamed(argument, ["-c", "--config"]))
    .map(({ value }) => /^model\s*=\s*["']?([^"']+)/.exec(value ?? "")?.[1]);
  return flagValue(parsed, "--model", "-m") ?? configured.findLast(Boolean);
}

function unmeasurable({ args }: Command, _place: Place, measure: Measure): Problem | undefined {
  if (!has(codexArguments(args), "--ephemeral")) return undefined;
  const unseen = measure === "shares" ? "the account's usage" : "its tokens";
  return {
    problem: `with --ephemeral Codex does not record ${unseen} as it goes, so no cap could stop it`,
    remedy: "remove --ephemeral",
  };
}

function cannotStart({ program, args }: Command, { cwd }: Place): Problem | undefined {
  const parsed = codexArguments(args);
  const unchecked = has(parsed, "--skip-git-repo-check", "--dangerously-bypass-approvals-and-sandbox", "--yolo");
  if (basename(program) !== codex.program || !isHeadless(parsed) || unchecked) return undefined;
  const folder = resolve(cwd, flagValue(parsed, "--cd", "-C") ?? ".");
  if (repositoryOf(folder) !== undefined) return undefined;
  return {
    problem: `Codex does not run in ${folder}, which is not in a Git repository`,
    remedy: "run it in one, or add --skip-git-repo-check to its arguments",
  };
}

export const codex: Agent = {
  name: "codex",
  title: "Codex",
  program: "codex",
  stopSignal: "SIGTERM",
  approvesEverything: false,
  recordsCost: null,
  takesMaxTurns: false,
  login: {
    ...loginOf("codex"),
    homeFolder: ".codex",
    unsetsDefaultFolder: false,
    hooks: { file: "hooks.json", promptEvent: "UserPromptSubmit", approval: "approve it under /hooks in Codex" },
    ask: async (env, signal) => (await import("./app-server.ts")).askAppServer(env, signal),
  },
  conversations: { resume, restart: (given) => given, copy },
  command,
  modelOf,
  unmeasurable,
  cannotStart,
};
