import { type Cuts, unite } from "../cuts.ts";
import { wideStep } from "../interpret/wide.ts";
import type { Expr } from "../ir/expr.ts";
import { isOrdered, notNull, type Type } from "../ir/type.ts";
import { writtenAs } from "../ir/written.ts";
import type { Sym } from "../solve/symbols.ts";
import {
  commonFactor,
  divideSum,
  type Sum,
  solutions,
  sumKey,
  type Term,
  termOf,
  type Unknown,
} from "../solve/term.ts";

/** Something that a condition can be about. Its value is `factor * sum + constant`, in the unit of its type. */
export interface Subject {
  readonly text: string;
  readonly type: Type;
  readonly factor: bigint;
  readonly constant: bigint;
  /** The values that the sum can have where the policy works it out, if that is known to be fewer than all. */
  readonly reach?: Cuts<bigint> | undefined;
}

/** The term under a truth value that is one opaque step, such as `starts with(name, "A")`. */
function flagTerm({ holds: { form, set } }: Sym & { kind: "flag" }): Term | undefined {
  const isStep = form?.sum.length === 1 && form.domain.join() === "0,2" && set[0] === 1n;
  return isStep ? { sum: form.sum, constant: 0n } : undefined;
}

/** The policy's own expressions, by the sums that the solver has for them. */
export class Subjects {
  private readonly bySum = new Map<string, Subject>();
  private readonly meanings = new Map<string, Set<string>>();

  readonly note = (expr: Expr, sym: Sym): void => {
    const written = writtenAs(expr);
    const term =
      written === undefined ? undefined : sym.kind === "flag" ? flagTerm(sym) : sym.kind === "scalar" && sym.term;
    const lead = term ? term.sum[0] : undefined;
    if (!written || !term || !lead) return;
    // An `if` would take in whatever a condition puts after it.
    const text = written.replace(/\s*\n\s*/g, " ").replace(/^(if|some|every)[ (].*/, "($&)");
    const factor = commonFactor(term.sum) * (lead[1] < 0n ? -1n : 1n);
    const key = sumKey(divideSum(term.sum, factor));
    const type = notNull(expr.type);
    const scale = type.kind === "number" ? type.scale : 0;
    this.meanings.set(
      text,
      (this.meanings.get(text) ?? new Set<string>()).add(`${factor} ${key} ${term.constant} ${scale}`),
    );
    const known = this.bySum.get(key);
    const own = isOrdered(type)
      ? solutions(factor, term.constant, [BigInt(type.min), BigInt(type.max) + 1n])
      : undefined;
    const reach = known ? known.reach && own && unite(known.reach, own) : own;
    this.bySum.set(key, { text, type, factor, constant: term.constant, ...known, reach });
  };

  /** Undefined if the policy has no expression for it, or one that means something else in the other version. */
  of(sum: Sum): Subject | undefined {
    const subject = this.bySum.get(sumKey(sum));
    return subject && this.meanings.get(subject.text)?.size === 1 ? subject : undefined;
  }

  /** An input, or an expression that is the unknown and no more. */
  ofUnknown(unknown: Unknown): Pick<Subject, "text" | "type"> | undefined {
    const { input } = unknown;
    if (input) return { text: input.path, type: input.type };
    const subject = this.of(termOf(unknown).sum);
    const unit = subject?.type.kind === "wide" ? wideStep(subject.type.scale) : 1n;
    return subject?.factor === unit && subject.constant === 0n ? subject : undefined;
  }
}
