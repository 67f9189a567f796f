import type { Diagnostic, Span } from "../diagnostic.ts";
import type { Feel } from "../foreign/feel.ts";
import type { Rule } from "../foreign/sheet/rules.ts";
import type { HitPolicy } from "../ir/policy.ts";
import type { Json } from "../ir/type.ts";
import { OTHERWISE } from "../load/table-text.ts";
import type { Fit } from "./declared.ts";

/** A policy on its way from another format. Readers fill it in, and later stages amend it until it builds. */
export interface Draft {
  description: string | undefined;
  readonly inputs: Map<string, DraftInput>;
  /** The types that the source names, for `instance of`. */
  typeNamed?: (name: string) => Shape | undefined;
  readonly definitions: Definition[];
  /** The steps whose nulls decide a test without a word, as they do in the source. */
  readonly acceptedNulls: string[];
  /** What was assumed or added, for the user. */
  readonly notes: Diagnostic[];
}

export interface DraftInput {
  readonly shape: Shape;
  readonly span: Span;
  readonly description?: string | undefined;
  readonly required?: boolean;
  /** The source uses it without declaring it. */
  readonly isImplied?: boolean;
  /** It may be no more than a box on a diagram. */
  readonly isLabel?: boolean;
}

export type Keywords = Readonly<Record<string, Json>>;

/** A type as far as the source states it. Without `kind`, it has yet to be inferred. */
export interface Shape {
  kind?: "number" | "integer" | "string" | "boolean" | "array" | "object" | undefined;
  format?: string | undefined;
  /** `enum`, a `pattern` and the bounds of a number. */
  allowed?: Keywords | undefined;
  /** The allowed values as the source writes them, in unary tests. */
  tests?: string | undefined;
  /** What stands for a value that is absent. */
  fallback?: Json | undefined;
  /** Where the source allows values that no schema can state. */
  unstated?: Span | undefined;
  items?: Shape;
  fields?: Map<string, Shape>;
  /** JSON Schema keywords that `export` recorded. They stand as they are. */
  readonly exact?: Keywords | undefined;
}

/** The type that the source gives a result or a parameter. */
export interface Declared {
  readonly shape: Shape;
  /** What has the type, and the type's name, for messages. */
  readonly what: string;
  readonly name: string;
  readonly span: Span;
}

/** A decision or, with `parameters`, a function. */
export interface Definition {
  readonly name: string;
  readonly description: string | undefined;
  readonly parameters: Map<string, Shape> | undefined;
  readonly declaredParameters?: ReadonlyMap<string, Declared | undefined>;
  readonly body: Body;
  /** Other names by which its text knows things, each with what it stands for. */
  readonly aliases: ReadonlyMap<string, Alias>;
  readonly span: Span;
}

export interface Alias {
  readonly name: string;
  readonly field?: string | undefined;
}

export type Body = (
  | { readonly kind: "expression"; readonly feel: Feel }
  | { readonly kind: "context"; readonly entries: ReadonlyMap<string, Body>; readonly result: Body | undefined }
  | { readonly kind: "invoke"; readonly callee: Feel; readonly args: ReadonlyMap<string, Body> }
  | DraftTable
) & {
  /** The type that `export` recorded. */
  type?: Shape | undefined;
  declared?: Declared | undefined;
  /** How the value becomes one of the declared type. */
  fit?: Fit | undefined;
  /** Conditions on the value and the parameters, without which it is null. */
  guards?: { readonly conditions: Set<string>; readonly span: Span } | undefined;
};

export interface DraftTable {
  readonly kind: "table";
  hit: HitPolicy;
  /** The source names no hit policy: it is UNIQUE unless rows overlap. */
  readonly hitAssumed?: boolean;
  readonly columns: readonly DraftColumn[];
  readonly outputs: readonly DraftOutput[];
  readonly rows: Rule[];
  readonly unreachable: Set<string>;
  readonly span: Span;
}

export interface DraftColumn {
  readonly feel: Feel;
  /** What the source says of the column's values. */
  readonly shape: Shape;
  /** The name by which cells know the column's value, beside `?`. */
  readonly variable?: string | undefined;
}

export interface DraftOutput {
  readonly name: string;
  readonly priority?: readonly Json[] | undefined;
  readonly type?: Shape | undefined;
}

export function emptyDraft(): Draft {
  return { description: undefined, inputs: new Map(), definitions: [], acceptedNulls: [], notes: [] };
}

export function addNote(draft: Draft, span: Span, message: string, help?: string): void {
  draft.notes.push({ severity: "note", span, message, help });
}

export function otherwiseRow(columns: number, results: readonly Feel[], span: Span): Rule {
  return { name: OTHERWISE, tests: Array.from({ length: columns }, () => ({ text: "-", span })), results, span };
}

/** A body and every body inside it. */
export function bodiesIn(body: Body): Body[] {
  if (body.kind === "invoke") return [body, ...[...body.args.values()].flatMap(bodiesIn)];
  if (body.kind !== "context") return [body];
  return [body, ...[...body.entries.values(), ...(body.result ? [body.result] : [])].flatMap(bodiesIn)];
}
