import type { Document, Func } from "./policy.ts";
import type { RecordType, Type, Value } from "./type.ts";
import type { WideOp } from "./wide.ts";

/** Known by identity. `name` is the user's text or a hint. It is not safe to print, and unique only once lowered. */
export interface Variable {
  readonly name: string;
  readonly type: Type;
  /** The policy itself gives the value this name, so generated code keeps it. */
  readonly declared?: boolean;
}

/**
 * The primitives. Each is total on the operands that the type checker lets through: none takes null unless it
 * says so, no divisor is 0, no index is out of range, and every integer result lies within 2^53.
 * Scales are already aligned, so arithmetic is on plain integers, whether they hold decimals or times.
 */
export type Op =
  | WideOp
  | "add"
  | "subtract"
  | "multiply"
  | "negate"
  | "abs"
  /** The smaller and the larger of two integers. */
  | "least"
  | "greatest"
  /** Division rounded toward minus infinity, and its remainder, which has the divisor's sign. */
  | "floorDivide"
  | "modulo"
  /** (a, b, c): a * b / c, exactly, rounded half to even. a * b may be as large as 2^106. */
  | "mulDiv"
  | "not"
  /** Takes a nullable value. */
  | "isNull"
  /** From T to nullable T. */
  | "wrap"
  /** From a nullable T that is known not to be null to T. */
  | "unwrap"
  /** Joins two or more texts. */
  | "concat"
  /** In code points. */
  | "textLength"
  /** (text, start, count) in code points from 0; start and count are >= 0 and may run past the end. */
  | "slice"
  | "startsWith"
  | "endsWith"
  | "contains"
  /** A text's code points, and back. */
  | "codePoints"
  | "fromCodePoints"
  /** (text, separator that is not empty): the pieces around each separator, of which there is at least one. */
  | "split"
  /** The 32-bit MurmurHash3 of a text's UTF-8, with seed 0 and no sign. */
  | "hash"
  /** (list of text, separator) */
  | "join"
  /** Text as a JSON string, spelled as JSON.stringify does. */
  | "quote"
  /** A number or temporal as text, by its operand's type: plain decimal with no trailing zeros, or ISO 8601. */
  | "format"
  /** Text as a date, time or duration of the result's type, or null where an input of that type would be refused. */
  | "parse"
  /** Days since the epoch as `year * 10000 + month * 100 + day`. The year may be negative. */
  | "civilDate"
  /** (year, month from 1 to 12, day) as days since the epoch. A day past the month's end runs into the next. */
  | "epochDay"
  /** (zone, instant): its offset in seconds. The zone is one that its type lists. Lowering spells this in the others. */
  | "zoneOffset"
  /** The number of items in a list. */
  | "size"
  /** (list, index from 0) */
  | "at"
  /** The integers from 0 up to a count, which is left out. */
  | "upTo"
  /** (keys, as many items): a map. Of equal keys, the last wins. */
  | "toMap"
  /** A list of integers, ascending. The operand is left as it was. */
  | "sortIntegers"
  /** (map, key): the item, or null. The result's type is the item's, made nullable. */
  | "lookup"
  /** A map's keys, in code point order. */
  | "keys";

/** On two non-null scalars of one shape. Text is ordered by code point; booleans take only `=` and `!=`. */
export type Comparison = "<" | "<=" | ">" | ">=" | "=" | "!=";

interface Typed {
  readonly type: Type;
}

export interface Literal extends Typed {
  readonly kind: "literal";
  readonly value: Value;
  /** The schema constant that the value is, if any. */
  readonly name?: string | undefined;
  /** The value is that constant's with its sign turned. */
  readonly isOpposite?: boolean;
}

export interface Read extends Typed {
  readonly kind: "variable";
  readonly variable: Variable;
}

/** A field of a non-null record, by position. */
export interface GetField<E> extends Typed {
  readonly kind: "field";
  readonly of: E;
  readonly index: number;
}

export interface MakeRecord<E> {
  readonly kind: "record";
  readonly type: RecordType;
  readonly args: readonly E[];
}

export interface MakeList<E> extends Typed {
  readonly kind: "list";
  readonly args: readonly E[];
}

export interface Call<E> extends Typed {
  readonly kind: "call";
  readonly func: Func;
  readonly args: readonly E[];
  /** Texts that are worth trying as inputs, such as one that a pattern matches. */
  readonly samples?: readonly string[];
}

export interface Apply<E> extends Typed {
  readonly kind: "op";
  readonly op: Op;
  readonly args: readonly E[];
}

export interface Compare<E> extends Typed {
  readonly kind: "compare";
  readonly op: Comparison;
  readonly left: E;
  readonly right: E;
}

/** Two or more non-null booleans, left to right. Later ones may rely on the short circuit. */
export interface Logic<E> extends Typed {
  readonly kind: "and" | "or";
  readonly args: readonly E[];
}

/** Only the branch that is taken may be evaluated. */
export interface Choice<E> extends Typed {
  readonly kind: "if";
  readonly test: E;
  readonly yes: E;
  readonly no: E;
}

/**
 * Reads a document. It stands only in the body of an entry point's function.
 * `args` is the text key if the document has an `entry`, and else empty.
 */
export interface ReadDocument<E> extends Typed {
  readonly kind: "document";
  readonly document: Document;
  readonly args: readonly E[];
}

export interface Let extends Typed {
  readonly kind: "let";
  readonly variable: Variable;
  readonly value: Expr;
  readonly body: Expr;
}

/** Runs over a non-null list. `index` counts from 0. */
export interface Loop extends Typed {
  readonly item: Variable;
  readonly index: Variable | undefined;
  readonly list: Expr;
}

/** One step of building a list: if `when` holds, add `value`, or with `spread` each of its items. */
export interface Part {
  readonly when: Expr | undefined;
  readonly value: Expr;
  readonly spread: boolean;
}

export interface Collect extends Loop {
  readonly kind: "collect";
  readonly part: Part;
}

export interface Gather extends Typed {
  readonly kind: "gather";
  readonly parts: readonly Part[];
}

export interface Some extends Loop {
  readonly kind: "some";
  readonly test: Expr;
}

export interface Fold extends Loop {
  readonly kind: "fold";
  readonly total: Variable;
  readonly initial: Expr;
  readonly step: Expr;
  /** It gives the list of the totals after each item, and not just the last. */
  readonly running?: boolean;
}

/** `value`, with the name of the row that it came from, for a comment. */
export interface Labelled extends Typed {
  readonly kind: "label";
  readonly label: string;
  readonly value: Expr;
}

/** A pure, total expression. FEEL's rules for null and for decimals are already spelled out in it. */
export type Expr =
  | Literal
  | Read
  | GetField<Expr>
  | MakeRecord<Expr>
  | MakeList<Expr>
  | Call<Expr>
  | Apply<Expr>
  | Compare<Expr>
  | Logic<Expr>
  | Choice<Expr>
  | ReadDocument<Expr>
  | Let
  | Collect
  | Gather
  | Some
  | Fold
  | Labelled;
