import runnerAwk from "../../../templates/sh/awk/runner.hbs";
import bats from "../../../templates/sh/bats.hbs";
import library from "../../../templates/sh/library.hbs";
import runner from "../../../templates/sh/runner.hbs";
import { banner } from "../../emit/banner.ts";
import type { OutputFile, Target } from "../../emit/target.ts";
import type { Bindings, Policy } from "../../ir/policy.ts";
import type { Program } from "../../lower/program.ts";
import { link } from "./link.ts";
import { asker, enterer } from "./mains.ts";
import { Module } from "./module.ts";
import { type ShellEntry, type ShellNames, shellNames } from "./names.ts";
import { Procedures } from "./procedures.ts";
import { comment, shellWord } from "./syntax.ts";

/** Linux takes 128 KiB in one argument. */
const MAX_ARGUMENT_BYTES = 120_000;

/** A byte that no UTF-8 text holds stands for null. */
const begin = (call = ""): string => shellWord(`BEGIN { NULL = "\\377"${call && `; ${call}()`} }`);

function usageView({ arguments: args }: ShellEntry, name: string): object {
  const least = args.findLastIndex(({ fallback }) => fallback === undefined) + 1;
  const shown = args.map((field, index) => (index < least ? ` <${field.name}>` : ` [${field.name}]`));
  return {
    wrongCount:
      least === args.length ? `[ "$#" -ne ${least} ]` : `[ "$#" -lt ${least} ] || [ "$#" -gt ${args.length} ]`,
    usage: shellWord(`usage: ${name}${shown.join("")}`),
  };
}

function folderView({ folder, documents }: Bindings, own: string): object | undefined {
  if (!folder || documents.length === 0) return undefined;
  const [, home = "", rest = ""] = /^(~(?:\/|$))?(.*)$/s.exec(folder.default) ?? [];
  return {
    default: home + (home && !rest ? "" : shellWord(rest)),
    chosen: `\${${folder.variable}:-$${own}_folder}`,
    files: documents.map(({ file }) => shellWord(file)),
  };
}

function libraryText(program: Program, names: ShellNames): string {
  const { policy } = program;
  const { bindings, decisions } = policy;
  const { own, evalName } = names;
  const module = new Module();
  const funcs = [...decisions, ...[...names.entries.keys()].map(({ shell }) => shell)].map(({ func }) => func);
  const procedures = new Procedures(module, program, funcs);
  const askers = decisions.map((decision) => ({ word: shellWord(decision.name), asker: asker(procedures, decision) }));
  const evalUser = {
    name: evalName,
    roots: ["answer", "json_parse", ...askers.map((one) => one.asker)],
    main: begin(),
  };
  const entries = [...names.entries].map(([entry, name]) => {
    const main = enterer(procedures, entry);
    return { entry, name, roots: [main], main: begin(main) };
  });
  const users = [...entries, evalUser];
  const parts = link(module.definitions, users).map((part, index) => ({ ...part, name: `${own}_part${index + 1}` }));
  const partsOf = (user: (typeof users)[number]): typeof parts => parts.filter((part) => part.users.includes(user));
  const bytesOf = (some: typeof parts): number => some.reduce((sum, { text }) => sum + Buffer.byteLength(text), 0);
  const loaderOf = ({ name }: { name: string }): string => `${own}_load_${name}`;
  return library({
    banner: banner(policy),
    policy: policy.name,
    description: policy.description ? ["#", ...comment(policy.description)] : [],
    own,
    open: "${",
    entries: entries.map((user) => ({
      name: user.name,
      description: comment(user.entry.description),
      variables: user.entry.shell.variables,
      loader: loaderOf(user),
      ...usageView(user.entry, user.name),
    })),
    evalName,
    evalLoader: loaderOf(evalUser),
    evalUsage: shellWord(
      `usage: ${evalName} <decision>, which is one of: ${decisions.map(({ name }) => name).join(", ")}`,
    ),
    decisions: askers,
    folder: folderView(bindings, own),
    clock: bindings.clock && `\${${bindings.clock.variable}-}`,
    stamps: bindings.documents.some(({ modifiedField }) => modifiedField !== undefined),
    large: users.some((user) => bytesOf(partsOf(user)) > MAX_ARGUMENT_BYTES),
    loaders: users.map((user) => ({
      name: loaderOf(user),
      parts: partsOf(user).map(({ name }) => name),
      main: user.main,
    })),
    parts: parts.map((part) => ({
      name: part.name,
      users: part.users.map(({ name }) => name).join(", "),
      text: shellWord(part.text),
    })),
  });
}

let runnerHelpers: string | undefined;

function runnerText(policy: Policy, { evalName, entries }: ShellNames): string {
  const roots = ["plan_decision", "plan_entry", "compare_answers"];
  runnerHelpers ??= shellWord(link([runnerAwk({})], [{ name: "runner", roots }])[0]?.text ?? "");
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
      { path: `sh/${policy.name}.bats`, text: bats({ banner: banner(policy), policy: policy.name, external }) },
    ];
  },
};
