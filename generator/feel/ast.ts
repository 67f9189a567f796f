import type { Span } from "../diagnostic.ts";
import type { Comparison } from "../ir/expr.ts";

export type Arithmetic = "+" | "-" | "*" | "/" | "**";

export interface Named {
  readonly name: string;
  readonly span: Span;
  readonly value: Ast;
}

/** A type after `instance of`: `number`, `Address`, `list<item>` or `context<fields>`. */
export interface TypeAst {
  readonly name: string;
  readonly span: Span;
  readonly item?: TypeAst;
  readonly fields?: readonly (readonly [string, TypeAst])[];
}

export type AstBody =
  | { readonly kind: "number"; readonly digits: string }
  | { readonly kind: "constant"; readonly value: string | boolean | null }
  /** `@"2026-08-06"` */
  | { readonly kind: "temporal"; readonly value: string }
  /** `?` is a name too. */
  | { readonly kind: "name"; readonly name: string }
  | { readonly kind: "list"; readonly items: readonly Ast[] }
  | { readonly kind: "context"; readonly entries: readonly Named[] }
  | { readonly kind: "path"; readonly of: Ast; readonly name: string; readonly nameSpan: Span }
  | { readonly kind: "filter"; readonly of: Ast; readonly by: Ast }
  /** One of `args` and `named` is empty. */
  | { readonly kind: "call"; readonly name: string; readonly args: readonly Ast[]; readonly named: readonly Named[] }
  | { readonly kind: "negate"; readonly of: Ast }
  | { readonly kind: "arithmetic"; readonly op: Arithmetic; readonly left: Ast; readonly right: Ast }
  | { readonly kind: "compare"; readonly op: Comparison; readonly left: Ast; readonly right: Ast }
  | { readonly kind: "in"; readonly subject: Ast; readonly tests: readonly Test[] }
  | { readonly kind: "instance"; readonly of: Ast; readonly type: TypeAst }
  /** It stands only as what a loop runs over. */
  | { readonly kind: "range"; readonly from: Ast; readonly to: Ast }
  | { readonly kind: "function"; readonly parameters: readonly string[]; readonly body: Ast }
  | { readonly kind: "and" | "or"; readonly args: readonly Ast[] }
  | { readonly kind: "if"; readonly test: Ast; readonly yes: Ast; readonly no: Ast }
  | { readonly kind: "for" | "some" | "every"; readonly over: readonly Named[]; readonly body: Ast };

export type Ast = AstBody & { readonly span: Span; readonly text: string };

export interface Bound {
  readonly op: Comparison;
  readonly value: Ast;
}

export type Test =
  /** `< 5` has one bound, and a range has two. */
  | { readonly kind: "bounds"; readonly bounds: readonly Bound[] }
  /** Equality, or membership of a list. */
  | { readonly kind: "value"; readonly value: Ast }
  /** A condition on `?`. */
  | { readonly kind: "condition"; readonly value: Ast };

/** A cell. `-` has no tests. */
export interface UnaryTests {
  readonly negated: boolean;
  readonly tests: readonly Test[];
}
