import type { Decision, Entry, Func, Policy } from "../ir/policy.ts";
import { notNull, shapeOf, type Type } from "../ir/type.ts";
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

/** What a policy's parts are called. Public names are identifiers; the rest are words for a target to spell. */
export class Vocabulary {
  readonly publicNames = new Map<Decision | Entry, string>();
  private readonly recordNames = new Map<string, string>();
  private readonly asked: ReadonlySet<Func>;
  private readonly functionNames = new Set<string>();

  constructor(policy: Policy, names: Names, spell: (name: string) => string, language: string) {
    const { decisions, bindings } = policy;
    for (const owner of [...bindings.entries.filter(({ value }) => value), ...decisions]) {
      this.publicNames.set(owner, names.claim(spell(owner.name), owner, language));
    }
    this.asked = new Set(decisions.map(({ func }) => func));
    for (const { type, content, name } of bindings.documents.toReversed()) {
      this.recordNames.set(shapeOf(type), `${content.name ?? name} document`);
    }
  }

  publicName(owner: Decision | Entry): string {
    return this.publicNames.get(owner) as string;
  }

  /** A decision that uses others is two functions: its own rule, and one that works those others out first. */
  functionWords(func: Func): string {
    const second = this.functionNames.has(func.name) && this.asked.has(func);
    this.functionNames.add(func.name);
    return second ? `${func.name} from inputs` : func.name;
  }

  /** A type's own name, else what it plainly is, else `hint`: the name of the first value that has it. */
  typeWords(type: Type, hint: string): string {
    if (type.name) return type.name;
    switch (type.kind) {
      case "record":
        if (type.zoning) return type.zoning.unit;
        return this.recordNames.get(shapeOf(notNull(type))) ?? hint;
      case "list":
      case "map":
        return `${this.typeWords(type.item, hint)} ${type.kind}`;
      case "temporal":
        return type.unit;
      default:
        return type.kind === "boolean" || (type.kind === "text" && !type.values && !type.rules) ? type.kind : hint;
    }
  }

  /** The same for the check of an input, which differs by whether it takes null. */
  checkWords(type: Type, hint: string): string {
    const words = this.typeWords(type, hint);
    const saysSo = words === hint || (type.name !== undefined && type.kind !== "record");
    return type.nullable && !saysSo ? `${words} or null` : words;
  }
}
