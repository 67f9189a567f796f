import runnerAwk from "../../../templates/sh/awk/runner.awk?raw";
import bats from "../../../templates/sh/bats.hbs";
import library from "../../../templates/sh/library.hbs";
import runner from "../../../templates/sh/runner.hbs";
import runnerBody from "../../../templates/sh/runner.sh?raw";
import { banner } from "../../emit/banner.ts";
import { HASH_COMMENT, policyHash } from "../../emit/hash.ts";
import { Names } from "../../emit/names.ts";
import type { OutputFile, Target } from "../../emit/target.ts";
import type { Bindings, Policy } from "../../ir/policy.ts";
import type { Program } from "../../lower/program.ts";
import { filesOf } from "./documents.ts";
import { awkLibrary, launchers, withoutDirectives } from "./library.ts";
import { link } from "./link.ts";
import { answering, entering } from "./mains.ts";
import { type ShellEntry, type ShellNames, shellNames } from "./names.ts";
import { Procedures } from "./procedures.ts";
import { comment, shellWord } from "./syntax.ts";
import { wrapped } from "./wrap.ts";

/** Where awk finds the two halves of its program. */
const SHARED_DESCRIPTOR = 3;
const OWN_DESCRIPTOR = 4;

function entryView({ arguments: args, description, shell }: ShellEntry, name: string, opener: string): object {
  const least = args.findLastIndex(({ fallback }) => fallback === undefined) + 1;
  const shown = args.map((field, index) => (index < least ? ` <${field.name}>` : ` [${field.name}]`));
  return {
    name,
    description: comment(description),
    variables: shell.variables,
    opener,
    rightCount: least === args.length ? `$# -eq ${least}` : `$# -ge ${least} && $# -le ${args.length}`,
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

function libraryText(program: Program, { own, evalName, hashName, entries }: ShellNames): string {
  const { policy } = program;
  const { bindings, decisions } = policy;
  const funcs = [...[...entries.keys()].map(({ shell }) => shell), ...decisions].map(({ func }) => func);
  const procedures = new Procedures(program, funcs);
  const mains = [...entries.keys()].map((entry) => entering(procedures, entry));
  mains.push(answering(procedures, decisions, evalName));
  procedures.types.finish();
  const linked = link(procedures.module.definitions, mains);

  const callers = [...entries.values(), evalName];
  const privateNames = new Names();
  const [sharedOpener, ...openers] = ["shared", ...callers].map((name) =>
    privateNames.fresh(`${own}_awk_${name.replace(new RegExp(`^${own.slice(1)}_`), "")}`, "_"),
  );
  const folder = entries.size > 0 ? folderView(bindings, own) : undefined;
  const needed = ["prefer", "run", ...(entries.size > 0 ? ["call"] : []), ...(folder ? ["look_for"] : [])];
  const shared = {
    purpose: "The awk that every call runs.",
    opener: sharedOpener,
    descriptor: SHARED_DESCRIPTOR,
    text: linked.shared,
  };
  const owns = callers.map((name, at) => ({
    purpose: `The awk for ${name} alone.`,
    opener: openers[at],
    descriptor: OWN_DESCRIPTOR,
    text: linked.own[at],
  }));
  return library({
    banner: banner(policy),
    description: policy.description ? ["#", ...comment(policy.description)] : [],
    own,
    entries: [...entries].map(([entry, name], at) => entryView(entry, name, openers[at] as string)),
    evalName,
    hash: { name: hashName, comment: HASH_COMMENT, value: policyHash(policy) },
    evalOpener: openers.at(-1),
    folder,
    clock: bindings.clock && `\${${bindings.clock.variable}-}`,
    helpers: launchers(needed, own),
    // The policy's rules come before the support code.
    programs: entries.size > 0 ? [shared, ...owns] : [...owns, shared],
    unexport: wrapped(`export -fn ${[sharedOpener, ...openers].join(" ")}`).join("\n"),
  });
}

let runnerHelpers: string | undefined;

function runnerText(policy: Policy, { evalName, entries }: ShellNames): string {
  const { folder, clock } = policy.bindings;
  const roots = ["plan_decision", "plan_entry", "compare_answers"];
  runnerHelpers ??= shellWord(`\n${awkLibrary([runnerAwk.trim()]).select(roots).texts.join("\n\n")}\n`);
  const settings = [...(folder ? [`${folder.variable}=$1`] : []), ...(clock ? [`${clock.variable}=$2`] : [])];
  return runner({
    banner: banner(policy),
    policy: policy.name,
    evalName,
    entries: [...entries].map(([entry, name]) => ({ word: shellWord(entry.name), name })),
    scene: settings.length > 0 ? `export ${settings.join(" ")}` : ":",
    helpers: runnerHelpers,
    body: withoutDirectives(runnerBody),
  });
}

export const shell: Target = {
  conditionals: true,
  emit(program: Program): OutputFile[] {
    const { policy } = program;
    const names = shellNames(policy);
    const [enters, decides] = [names.entries.size > 0, policy.decisions.length > 0];
    return [
      { path: `sh/${policy.name}.sh`, text: libraryText(program, names) },
      { path: `sh/${policy.name}.test.sh`, text: runnerText(policy, names) },
      {
        path: `sh/${policy.name}.bats`,
        text: bats({ banner: banner(policy), policy: policy.name, enters, decides }),
      },
    ];
  },
};
