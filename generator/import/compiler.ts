import { compileSources } from "../compile.ts";
import { type Diagnostic, Fault, PolicyError, refusal, type Span } from "../diagnostic.ts";
import { tracedSpan } from "../foreign/feel.ts";
import type { Policy, TableFunc } from "../ir/policy.ts";
import type { Type } from "../ir/type.ts";
import { MAX_FILE_BYTES } from "../limits.ts";
import { DECISIONS_FILE, SCHEMA_FILE } from "../load/policy.ts";
import { conditionsFor } from "./declared.ts";
import { addNote, type Draft, type DraftTable } from "./draft.ts";
import { type Obligation, type Written, writeDecisions, writeSchema } from "./write.ts";

/** Where a piece of a written file came from. */
export function sourceSpan(span: Span): Span {
  return tracedSpan((span.file as Partial<Written>).origins ?? [], span);
}

export function sourceTable({ body: { span } }: TableFunc): DraftTable {
  return (span.file as Written).tables.get(span.start) as DraftTable;
}

/** The same diagnostic, pointing into the imported file. */
export function atSource(diagnostic: Diagnostic): Diagnostic {
  const related = diagnostic.related?.map((other) => ({ ...other, span: sourceSpan(other.span) })) ?? [];
  return { ...diagnostic, span: sourceSpan(diagnostic.span), related };
}

/** Compiles a draft in memory, as it would be written, and holds its values to their declared types. */
export class DraftCompiler {
  private readonly draft: Draft;
  private readonly isLoose: boolean;
  private readonly excused = new Set<Span>();
  private last: Policy | undefined;

  constructor(draft: Draft, isLoose: boolean) {
    this.draft = draft;
    this.isLoose = isLoose;
  }

  /** Throws PolicyError at positions in the imported file. */
  compile(): Policy {
    for (;;) {
      const schemaFile = writeSchema(this.draft, SCHEMA_FILE);
      const decisionsFile = writeDecisions(this.draft, DECISIONS_FILE);
      const { last } = this;
      if (last?.schemaFile.text === schemaFile.text && last.decisionsFile.text === decisionsFile.text) return last;
      let isGuarded = false;
      const onType = ({ start }: Span, type: Type): void => {
        const obligation = decisionsFile.obligations.get(decisionsFile.text.lastIndexOf("\n", start) + 1);
        if (obligation && this.guard(obligation, type)) isGuarded = true;
      };
      for (const file of [schemaFile, decisionsFile]) checkSize(file);
      try {
        this.last = compileSources({ name: "imported", schemaFile, decisionsFile }, onType);
      } catch (error) {
        throw error instanceof PolicyError ? new PolicyError(error.diagnostics.map(atSource)) : error;
      }
      if (!isGuarded) return this.last;
    }
  }

  /** Adds the conditions under which a value is as declared. Says whether any is new. */
  private guard({ declared, feel, body }: Obligation, type: Type): boolean {
    try {
      const added = conditionsFor(type, declared, feel).filter((one) => !body.guards?.conditions.has(one));
      if (added.length === 0) return false;
      body.guards = { conditions: new Set([...(body.guards?.conditions ?? []), ...added]), span: declared.span };
      addNote(
        this.draft,
        declared.span,
        `${declared.what} may leave the values of ${declared.name}; the result is then null, as in DMN`,
      );
      return true;
    } catch (error) {
      if (!(error instanceof Fault) || !this.isLoose) throw error;
      if (!this.excused.has(error.span)) addNote(this.draft, error.span, `${error.message}; it is taken as it is`);
      this.excused.add(error.span);
      return false;
    }
  }
}

function checkSize({ text, origins: [first] }: Written): void {
  if (first && Buffer.byteLength(text) > MAX_FILE_BYTES)
    throw refusal(first.span, `the policy would be larger than ${MAX_FILE_BYTES >> 20} MiB`, "split the source");
}
