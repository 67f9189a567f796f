import { Names } from "../../emit/names.ts";
import type { Entry, Policy } from "../../ir/policy.ts";
import { snakeCase } from "../../words.ts";

export type ShellEntry = Entry & { readonly shell: NonNullable<Entry["shell"]> };

/** A function of one of these names would not parse, or would stand in for what the library or its runner calls. */
const RESERVED =
  `alias bg bind break builtin caller case cd command continue coproc declare do done echo elif else enable
  esac eval exec exit export false fc fg fi for function getopts hash if in jobs kill let local printf pwd read readonly
  return select set shift shopt source test then time times trap true type typeset ulimit umask unalias unset until wait
  while awk cat dirname mkdir mktemp rm touch ask_decision call_entry check_decisions check_entries read_field run_awk
  set_scene`.split(/\s+/);

export interface ShellNames {
  /** The start of every private function's and variable's name. */
  readonly own: string;
  readonly evalName: string;
  readonly hashName: string;
  readonly entries: ReadonlyMap<ShellEntry, string>;
}

export function shellNames(policy: Policy): ShellNames {
  const evalName = `${snakeCase(policy.name)}_eval`;
  const hashName = `${snakeCase(policy.name)}_hash`;
  const names = new Names([...RESERVED, evalName, hashName]);
  const entries = policy.bindings.entries.filter((entry): entry is ShellEntry => entry.shell !== undefined);
  const wanted = (name: string): string => (/^[a-zA-Z]\w*$/.test(name) ? name : snakeCase(name));
  return {
    own: `_${snakeCase(policy.name)}`,
    evalName,
    hashName,
    entries: new Map(entries.map((entry) => [entry, names.claim(wanted(entry.name), entry, "the shell")])),
  };
}
