import type { Decision, Entry, Func, Policy } from "../ir/policy.ts";
import type { Procedure, Program } from "../lower/program.ts";
import type { Names } from "./names.ts";

/** An entry point that returns a value. */
export interface ValueEntry {
  readonly entry: Entry;
  readonly func: Func;
  readonly readsDocuments: boolean;
}

/** What a target that returns values has to print: its entry points, and every procedure that they or decisions need. */
export function outline(program: Program): { entries: ValueEntry[]; procedures: readonly Procedure[] } {
  const { decisions, bindings } = program.policy;
  const bodies = bindings.entries.flatMap((entry) => (entry.value ? [{ entry, func: entry.value }] : []));
  const procedures = program.procedures([...decisions, ...bodies].map(({ func }) => func));
  const reading = new Set(procedures.filter(({ readsDocuments }) => readsDocuments).map(({ func }) => func));
  return { entries: bodies.map((body) => ({ ...body, readsDocuments: reading.has(body.func) })), procedures };
}

/** The identifiers under which callers find a policy's decisions and entry points. */
export class Vocabulary {
  readonly publicNames = new Map<Decision | Entry, string>();

  constructor({ decisions, bindings }: Policy, names: Names, spell: (name: string) => string, language: string) {
    for (const owner of [...bindings.entries.filter(({ value }) => value), ...decisions]) {
      this.publicNames.set(owner, names.claim(spell(owner.name), owner, language));
    }
  }

  publicName(owner: Decision | Entry): string {
    return this.publicNames.get(owner) as string;
  }
}
