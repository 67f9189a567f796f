import type { SourceFile, Span } from "../diagnostic.ts";
import type { Expr, Literal, Variable } from "./expr.ts";
import type { Node } from "./tree.ts";
import type { Field, Json, RecordType, Type, Value } from "./type.ts";

/** All of a policy's files as data that fits the meta-schemas, before any expression is read. */
export interface MergedSources {
  readonly name: string;
  readonly schemaFile: SourceFile;
  readonly decisionsFile: SourceFile;
  /** The path of every file that was read, starting with those two. */
  readonly files: readonly string[];
  /** One schema, which refers to no other file. */
  readonly schema: Node;
  /** One decisions file, which includes none. A sheet stands in it as the text of a table. */
  readonly decisions: Node;
}

/** A type-checked policy: what the prover, the interpreter and the lowering start from. */
export interface Policy {
  /** Lower-case words joined by hyphens. */
  readonly name: string;
  readonly description: string | undefined;
  readonly schemaFile: SourceFile;
  readonly decisionsFile: SourceFile;
  /** What it was checked from. */
  readonly data: MergedSources;
  /** The decisions as they are written, for what shows the policy to people or other tools. */
  readonly source: Node;
  /** The public names, under "all" or a target's id. Undefined if everything is public. */
  readonly exports: ReadonlyMap<string, ReadonlySet<string>> | undefined;
  /** The schema's `$defs`. */
  readonly types: ReadonlyMap<string, Type>;
  /** The time zones that it names, in order. */
  readonly zones: readonly string[];
  readonly inputs: readonly Field[];
  readonly constants: readonly (Literal & { readonly name: string })[];
  /** Every table, wherever it stands. A table in a function with untyped parameters is here once per use. */
  readonly tables: readonly TableFunc[];
  /** Every decision, and every function whose parameters all have types. */
  readonly decisions: readonly Decision[];
  /** Under `trace: true`, each decision's variant that also gives the rows that fired. No analysis sees these. */
  readonly traces?: ReadonlyMap<Decision, Decision> | undefined;
  readonly bindings: Bindings;
  readonly examples: readonly Example[];
  readonly invariants: readonly Invariant[];
  /** Some operator or built-in in it can give null. */
  readonly hasNullSteps: boolean;
}

/** Known by identity; never recursive. Its body reads no variable but its parameters. */
export interface Func {
  readonly name: string;
  readonly description: string | undefined;
  readonly params: readonly Variable[];
  readonly result: Type;
  readonly body: Expr | Table;
  /**
   * Set on a built-in's own function, which holds no table, and equal only on those that do the same. The ranges
   * inside it are not proven, so no analysis looks into it.
   */
  readonly routine?: string;
  /** Set where it is the whole body of one of the policy's own definitions. */
  readonly defines?: "decision" | "function" | undefined;
  readonly span: Span;
}

export interface TableFunc extends Func {
  readonly body: Table;
}

/** Something that can be asked from outside. `func` takes one parameter per input, in order. */
export interface Decision {
  readonly name: string;
  readonly description: string | undefined;
  /** The inputs that it uses, directly or through other decisions. */
  readonly inputs: readonly Field[];
  /** For a traced variant: the decision whose type of inputs it shares. */
  readonly variantOf?: string;
  /** If the schema's root refuses other keys: the names of all the policy's inputs. */
  readonly onlyKeys?: readonly string[] | undefined;
  readonly func: Func;
  readonly span: Span;
}

/** It gives a non-null boolean, which has to be true for all inputs. */
export interface Invariant extends Decision {
  /** The build passes without a proof, if no input that it tries breaks the claim. */
  readonly onlyTested: boolean;
}

export type HitPolicy =
  | "UNIQUE"
  | "FIRST"
  | "ANY"
  | "PRIORITY"
  | "RULE ORDER"
  | "OUTPUT ORDER"
  | "COLLECT"
  | "COLLECT SUM"
  | "COLLECT MIN"
  | "COLLECT MAX"
  | "COLLECT COUNT";

/**
 * A single-hit table gives the `value` of its matching row; the prover sees to it that there is one.
 * A multi-hit table binds `hits` to the list of the matching rows' values and gives `aggregate`.
 */
export interface Table {
  readonly kind: "table";
  readonly hit: HitPolicy;
  readonly columns: readonly Column[];
  readonly outputs: readonly Output[];
  /** As written, without `otherwise`. */
  readonly rows: readonly Row[];
  /** The same rows in the order in which they win or are listed: by priority under PRIORITY and OUTPUT ORDER. */
  readonly ranked: readonly Row[];
  /** Fires when no other row matches. */
  readonly otherwise: Row | undefined;
  readonly multi: { readonly hits: Variable; readonly aggregate: Expr } | undefined;
  /** The header line. */
  readonly span: Span;
}

/** `value` is over the function's parameters. Cells and outputs read it as `variable`. */
export interface Column {
  readonly label: string;
  readonly variable: Variable;
  readonly value: Expr;
  /** The wide number, if `value` is only a key that stands for it among the cells' constants. */
  readonly exact?: Expr;
  readonly span: Span;
}

export interface Output {
  readonly name: string;
  readonly type: Type;
  /** Highest first. */
  readonly priority: readonly Value[] | undefined;
}

export interface Row {
  readonly name: string;
  /** One per column. */
  readonly cells: readonly Cell[];
  /** One per output, of its shape, or none if `otherwise` is a lone null. They may rely on the row having fired. */
  readonly results: readonly { readonly text: string; readonly value: Expr; readonly span: Span }[];
  /** The only result, or the record of them all. */
  readonly value: Expr;
  /** The table lists this row under `unreachable`: it is known never to fire. */
  readonly unreachable: boolean;
  /** The `//` comment at the end of the line. */
  readonly note: string | undefined;
  readonly span: Span;
}

export interface Cell {
  readonly text: string;
  /** A non-null boolean over the column's variable and the function's parameters. */
  readonly test: Expr;
  /** The same test as a set, if it compares a scalar with constants alone. `-` has none: see `any`. */
  readonly set: ValueSet | undefined;
  /** The cell is `-`. */
  readonly any: boolean;
  readonly span: Span;
}

export type ValueSet =
  /** Sorted, disjoint, inclusive ranges within the column's own, in its unit. False is 0 and true is 1. */
  | { readonly kind: "ranges"; readonly withNull: boolean; readonly ranges: readonly (readonly [number, number])[] }
  /** These texts or, with `except`, all others. A set over an enumeration never has `except`. */
  | { readonly kind: "texts"; readonly withNull: boolean; readonly texts: readonly string[]; readonly except: boolean };

export interface Bindings {
  /** The folder is the call's own, else the variable's value unless empty, else the default (`~` is the home). */
  readonly folder: { readonly variable: string; readonly default: string } | undefined;
  /** The time is the call's own, else the variable's value unless empty, else the system's. In epoch seconds. */
  readonly clock: { readonly variable: string; readonly input: Field } | undefined;
  readonly documents: readonly Document[];
  readonly entries: readonly Entry[];
}

/** A JSON file in the policy's folder. docs/bindings.md says how it is read. */
export interface Document {
  readonly name: string;
  readonly file: string;
  /** The file is an object, and only the value under one key is read. */
  readonly keyed: boolean;
  /** If there are any, the file is read whole instead, but of these fields, which are maps, only the entry under a key. */
  readonly within: readonly string[];
  /** What the file, or the value under the key, must be. */
  readonly content: Type;
  /** The index of the content's field that takes the file's modification time when it is null. */
  readonly modifiedField: number | undefined;
  /** What reading gives: `state` ("ok", "missing" or "invalid"), `value` (null unless ok), `path` and `problem`. */
  readonly type: RecordType;
}

/** A function with positional arguments, for people to call. */
export interface Entry {
  readonly name: string;
  readonly description: string | undefined;
  readonly arguments: readonly Field[];
  /** It reads documents or the clock, so callers may pass a folder and a time after the arguments. */
  readonly external: boolean;
  /** For TypeScript, Python and Go. Its parameters are the arguments and then, if external with a clock, the time. */
  readonly value: Func | undefined;
  /** The result is a list of text that Python returns as a frozenset. */
  readonly asSet: boolean;
  /**
   * For the shell, with the same parameters. It gives a record of `print` and `stderr` (nullable text: a line, or
   * nothing), `code` (0 to 255) and then a text for each of `variables`. With `changesEnvironment` a list follows,
   * of `NAME=value` to export and `NAME` to unset.
   */
  readonly shell:
    | { readonly func: Func; readonly variables: readonly string[]; readonly changesEnvironment: boolean }
    | undefined;
  readonly span: Span;
}

export interface Example {
  readonly name: string;
  readonly decision: Decision;
  /** One per input of the decision. */
  readonly args: readonly Value[];
  /** What `eval` has to print. */
  readonly expected: Json;
  readonly span: Span;
}
