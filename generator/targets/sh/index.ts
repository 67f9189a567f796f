import runnerAwk from "../../../templates/sh/awk/runner.hbs";
import bats from "../../../templates/sh/bats.hbs";
import library from "../../../templates/sh/library.hbs";
import runner from "../../../templates/sh/runner.hbs";
import { banner } from "../../emit/banner.ts";
import type { OutputFile, Target } from "../../emit/target.ts";
import type { Bindings, Policy } from "../../ir/policy.ts";
import type { Program } from "../../lower/program.ts";
import { filesOf } from "./documents.ts";
import { link, type User } from "./link.ts";
import { asker, enterer } from "./mains.ts";
import { Module } from "./module.ts";
import { type ShellEntry, type ShellNames, shellNames } from "./names.ts";
import { Procedures } from "./procedures.ts";
import { comment, shellWord } from "./syntax.ts";

/** Linux takes 128 KiB in one argument. */
const MAX_PROGRAM_BYTES = 120_000;

/** In an entry's reply, the variables follow stdout, stderr and the return code. */
const FIRST_VARIABLE = 4;

/** A shell function, with the last piece of its awk program. */
type Caller = User & { readonly main: string };

/** A byte that no UTF-8 text holds stands for null. */
const begin = (call = ""): string => shellWord(`\nBEGIN { NULL = "\\377"${call && `; ${call}()`} }`);

const loaderOf = (own: string, name: string): string => `${own}_load_${name}`;

function entryView({ arguments: args, description, shell }: ShellEntry, name: string, own: string): object {
  const least = args.findLastIndex(({ fallback }) => fallback === undefined) + 1;
  const shown = args.map((field, index) => (index < least ? ` <${field.name}>` : ` [${field.name}]`));
  return {
    name,
    description: comment(description),
    variables: shell.variables.map((variable, index) => ({
      name: variable,
      value: `"\${${FIRST_VARIABLE + index}-}"`,
    })),
    changes: shell.changesEnvironment && `"\${@:${FIRST_VARIABLE + shell.variables.length}}"`,
    loader: loaderOf(own, name),
    wrongCount: least === args.length ? `$# -ne ${least}` : `$# -lt ${least} || $# -gt ${args.length}`,
    usage: shellWord(`usage: ${name}${shown.join("")}`),
  };
}

function folderView(bindings: Bindings, own: string): object | undefined {
  const { folder, documents } = bindings;
  if (!folder || documents.length === 0) return undefined;
  const [, home = "", rest = ""] = /^(~(?:\/|$))?(.*)$/s.exec(folder.default) ?? [];
  return {
    default: home + (home && !rest ? "" : shellWord(rest)),
    chosen: `\${${folder.variable}:-$${own}_folder}`,
    files: filesOf(bindings).map(shellWord),
  };
}

function programsView({ definitions }: Module, entries: readonly Caller[], asking: Caller, own: string): object {
  const linked = entries.length > 0 ? link(definitions, entries, [asking]) : link(definitions, [asking]);
  const parts = linked.parts.map((part, index) => ({ ...part, name: `${own}_part${index + 1}` }));
  const loaders = [...entries, asking].map((caller) => {
    const needed = parts.filter(({ users }) => users.includes(caller));
    const bytes = needed.reduce((sum, { text }) => sum + Buffer.byteLength(text), Buffer.byteLength(linked.shared));
    return {
      name: loaderOf(own, caller.name),
      parts: needed.map(({ name }) => name),
      main: caller.main,
      launcher: bytes > MAX_PROGRAM_BYTES ? `${own}_exec_long` : "exec",
    };
  });
  return {
    loaders,
    long: loaders.some(({ launcher }) => launcher !== "exec"),
    shared: shellWord(linked.shared),
    parts: parts.map(({ name, users, text }) => ({
      name,
      users: users.map((user) => user.name).join(", "),
      text: shellWord(text),
    })),
  };
}

function libraryText(program: Program, { own, evalName, entries }: ShellNames): string {
  const { policy } = program;
  const { bindings, decisions } = policy;
  const module = new Module();
  const funcs = [...[...entries.keys()].map(({ shell }) => shell), ...decisions].map(({ func }) => func);
  const procedures = new Procedures(module, program, funcs);
  const callers = [...entries].map(([entry, name]): Caller => {
    const main = enterer(procedures, entry);
    return { name, roots: [main], main: begin(main) };
  });
  const askers = decisions.map((decision) => ({ word: shellWord(decision.name), asker: asker(procedures, decision) }));
  const asking = { name: evalName, roots: ["answer", "json_parse", ...askers.map((one) => one.asker)], main: begin() };
  const known = decisions.map(({ name }) => name).join(", ");
  return library({
    banner: banner(policy),
    policy: policy.name,
    description: policy.description ? ["#", ...comment(policy.description)] : [],
    own,
    entries: [...entries].map(([entry, name]) => entryView(entry, name, own)),
    evalName,
    evalLoader: loaderOf(own, evalName),
    evalUsage: shellWord(`usage: ${evalName} <decision>, which is one of: ${known}`),
    decisions: askers,
    folder: folderView(bindings, own),
    clock: bindings.clock && `\${${bindings.clock.variable}-}`,
    stamps: bindings.documents.some(({ modifiedField }) => modifiedField !== undefined),
    ...programsView(module, callers, asking, own),
  });
}

let runnerHelpers: string | undefined;

function runnerText(policy: Policy, { evalName, entries }: ShellNames): string {
  const roots = ["plan_decision", "plan_entry", "compare_answers"];
  runnerHelpers ??= shellWord(link([runnerAwk({})], [{ name: "runner", roots }]).shared);
  return runner({
    banner: banner(policy),
    policy: policy.name,
    helpers: runnerHelpers,
    evalName,
    entries: [...entries].map(([entry, name]) => ({ word: shellWord(entry.name), name })),
    folder: policy.bindings.folder?.variable,
    clock: policy.bindings.clock?.variable,
  });
}

export const shell: Target = {
  conditionals: true,
  emit(program: Program): OutputFile[] {
    const { policy } = program;
    const names = shellNames(policy);
    const external = [...names.entries.keys()].some((entry) => entry.external);
    return [
      { path: `sh/${policy.name}.sh`, text: libraryText(program, names) },
      { path: `sh/${policy.name}.test.sh`, text: runnerText(policy, names) },
      {
        path: `sh/${policy.name}.bats`,
        text: bats({ banner: banner(policy), policy: policy.name, external, decides: policy.decisions.length > 0 }),
      },
    ];
  },
};
