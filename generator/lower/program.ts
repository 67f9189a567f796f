import type {
  Apply,
  Call,
  Choice,
  Compare,
  GetField,
  Literal,
  Logic,
  MakeList,
  MakeRecord,
  Op,
  Read,
  ReadDocument,
  Variable,
} from "../ir/expr.ts";
import type { Func, Policy } from "../ir/policy.ts";
import type { Field, Type, Value } from "../ir/type.ts";

/** A list, map or record that is known at build time. A target makes it once; nothing ever changes it. */
export interface Constant {
  readonly kind: "constant";
  /** No other constant or named literal has these words. */
  readonly name: string;
  /** The name is the policy's or a built-in's own. Otherwise it only says where the value stands. */
  readonly declared: boolean;
  readonly type: Type;
  readonly value: Value;
}

/** A step that each target spells for itself. */
export interface Primitive extends Apply<Term> {
  readonly op: Exclude<Op, "zoneOffset">;
}

/**
 * An expression that every target can write in one piece. A `literal` is a scalar, or the null of any nullable
 * type; its type is nullable only if it is null. An `if` appears only for targets that ask for conditionals.
 */
export type Term =
  | Literal
  | Constant
  | Read
  | GetField<Term>
  | MakeRecord<Term>
  | MakeList<Term>
  | Call<Term>
  | Primitive
  | Compare<Term>
  | Logic<Term>
  | Choice<Term>
  | ReadDocument<Term>;

/**
 * Every variable that is declared, or bound by a loop, is also read. Parameters and a loop's item may not be.
 * A variable's name is unique in its procedure, and one variable may be declared in several blocks that lie apart.
 */
export type Statement =
  /** Without a value, each path assigns the variable before it is read. `mutable` if any `assign` names it. */
  | {
      readonly kind: "declare";
      readonly variable: Variable;
      readonly value: Term | undefined;
      readonly mutable: boolean;
    }
  | { readonly kind: "assign"; readonly variable: Variable; readonly value: Term }
  /** Adds to a list that this function declared with an empty `list` term. */
  | { readonly kind: "append"; readonly variable: Variable; readonly value: Term }
  /** `yes` always holds a statement that is no comment; `no` does too, or is empty. */
  | { readonly kind: "if"; readonly test: Term; readonly yes: readonly Statement[]; readonly no: readonly Statement[] }
  | {
      readonly kind: "for";
      /** Undefined where the body does not read it. */
      readonly item: Variable | undefined;
      readonly index: Variable | undefined;
      readonly list: Term;
      readonly body: readonly Statement[];
    }
  | { readonly kind: "break" }
  | { readonly kind: "return"; readonly value: Term }
  /** The user's text, such as a row's name. */
  | { readonly kind: "comment"; readonly text: string };

/** A function as statements. Each path ends in a `return`. */
export interface Procedure {
  /** Its name, parameters and result. `call` terms, decisions and entries name it by this. */
  readonly func: Func;
  readonly body: readonly Statement[];
  /** Every variable that the body declares or loops with, once each. */
  readonly locals: readonly Variable[];
  /** The parameters that the body never reads. */
  readonly unused: ReadonlySet<Variable>;
  readonly calls: readonly Func[];
  readonly constants: readonly Constant[];
  /** It holds a `document` term. Only an entry's own function does, so no procedure calls it. */
  readonly readsDocuments: boolean;
}

/**
 * What a program's parts are called, in words for a target to case. Each method is a namespace, in which equal words
 * mean the same thing and are true of every use of it.
 */
export interface Words {
  func(func: Func): string;
  /** A type by its shape, whether or not it takes null. */
  held(type: Type): string;
  /** A type by all that an input is checked for. */
  reader(type: Type): string;
  /** An input or a field of one, with its default. */
  field(field: Field): string;
  /** A record or enumeration as callers see it, whether or not it takes null. `<decision> input` is left free. */
  shown(type: Type, side: "input" | "result"): string;
}

/** A policy with its tables turned into trees and its expressions into statements: all that a target prints. */
export interface Program {
  readonly policy: Policy;
  readonly words: Words;
  /** The procedures of `roots`, of the checks that inputs need, and of all that they call, callees first. */
  procedures(roots: readonly Func[]): readonly Procedure[];
}
