import { type Diagnostic, PolicyError, type Span } from "../diagnostic.ts";
import type { KnownNames } from "../feel/scanner.ts";
import type { Policy, TableFunc } from "../ir/policy.ts";
import { MAX_FILE_BYTES } from "../limits.ts";
import { compileSources, DECISIONS_FILE, SCHEMA_FILE } from "../load/policy.ts";
import type { Draft, DraftTable, Feel } from "./draft.ts";
import { expressionIn, spanWithin } from "./feel.ts";
import { namesOf } from "./infer/model.ts";
import type { Fitting } from "./ranges.ts";
import { refusal } from "./source.ts";
import { type Origin, type Written, writeDecisions, writeSchema } from "./write.ts";

/** Stands for the places of a product that the import rounds, until they are settled. No FEEL in a draft holds it. */
const PLACES = "\0";

function originOf({ file, start }: Span): Origin | undefined {
  const { origins = [] } = file as Partial<Written>;
  let [low, high] = [0, origins.length];
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if ((origins[middle]?.start ?? 0) <= start) low = middle;
    else high = middle;
  }
  return origins[low];
}

/** Where a piece of a written file came from. */
export function sourceSpan(span: Span): Span {
  const origin = originOf(span);
  return origin ? spanWithin(origin, span.file.text.slice(span.start, span.end)) : span;
}

export function sourceTable({ body: { span } }: TableFunc): DraftTable {
  return (span.file as Written).tables.get(span.start) as DraftTable;
}

/** The same diagnostic, pointing into the imported file. */
export function atSource(diagnostic: Diagnostic): Diagnostic {
  const related = diagnostic.related?.map((other) => ({ ...other, span: sourceSpan(other.span) })) ?? [];
  return { ...diagnostic, span: sourceSpan(diagnostic.span), related };
}

/** Compiles a draft in memory, as it would be written. */
export class DraftCompiler {
  /** The expressions in which a product has been rounded, each with its own text. */
  readonly rounded = new Map<Feel, string>();
  private readonly draft: Draft;
  private readonly name: string;
  private readonly known: KnownNames;
  private last: Policy | undefined;

  constructor(draft: Draft, name: string) {
    this.draft = draft;
    this.name = name;
    this.known = namesOf(draft);
  }

  /** Throws PolicyError at positions in the imported file. */
  compile(fitting: Fitting): Policy {
    const result = this.attempt(fitting);
    if (Array.isArray(result)) throw new PolicyError(result.map(atSource));
    return result;
  }

  /** Whether no step overflows. Any other fault is thrown. */
  fits(fitting: Fitting): boolean {
    const result = this.attempt(fitting);
    const others = Array.isArray(result) ? result.filter(({ code }) => code !== "overflow") : [];
    if (others.length > 0) throw new PolicyError(others.map(atSource));
    return !Array.isArray(result);
  }

  private attempt(fitting: Fitting): Policy | Diagnostic[] {
    for (const [feel, text] of this.rounded) feel.text = text;
    this.rounded.clear();
    for (;;) {
      try {
        return this.once(fitting);
      } catch (error) {
        if (!(error instanceof PolicyError)) throw error;
        if (!fitting.products || !this.roundProducts(error.diagnostics, fitting.products))
          return [...error.diagnostics];
      }
    }
  }

  private once({ fits, products }: Fitting): Policy {
    const schemaFile = writeSchema(this.draft, fits, SCHEMA_FILE);
    const written = writeDecisions(this.draft, fits, DECISIONS_FILE);
    const decisionsFile = { ...written, text: written.text.replaceAll(PLACES, String(products)) };
    for (const { text, origins } of [schemaFile, decisionsFile]) {
      if (origins[0] && Buffer.byteLength(text) > MAX_FILE_BYTES) {
        throw refusal(
          origins[0].span,
          `the policy would be larger than ${MAX_FILE_BYTES >> 20} MiB`,
          "split the source",
        );
      }
    }
    const { last } = this;
    if (last?.schemaFile.text === schemaFile.text && last.decisionsFile.text === decisionsFile.text) return last;
    this.last = compileSources({ name: this.name, schemaFile, decisionsFile });
    return this.last;
  }

  /** Rounds each product that overflows through having more places than `places`. Says whether there was one. */
  private roundProducts(diagnostics: readonly Diagnostic[], places: number): boolean {
    const changed = new Set<Feel>();
    for (const { span, code, places: exact = 0 } of diagnostics) {
      const { feel, start = 0 } = originOf(span) ?? {};
      if (!feel || changed.has(feel) || code !== "overflow" || exact <= places) continue;
      const [before, after] = [feel.text.slice(0, span.start - start), feel.text.slice(span.end - start)];
      const step = span.file.text.slice(span.start, span.end);
      const ast = expressionIn(step, this.known);
      const isProduct = ast?.kind === "arithmetic" && (ast.op === "*" || ast.op === "/");
      if (!isProduct || (/\bdecimal\s*\(\s*$/.test(before) && /^\s*,/.test(after))) continue;
      if (!this.rounded.has(feel)) this.rounded.set(feel, feel.text);
      feel.text = `${before}decimal(${feel.text.slice(before.length, span.end - start)}, ${PLACES})${after}`;
      changed.add(feel);
    }
    return changed.size > 0;
  }
}
