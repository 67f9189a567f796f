import { Fault, type Faults, type Span, suggest } from "../diagnostic.ts";
import type { Ast } from "../feel/ast.ts";
import type { KnownNames } from "../feel/scanner.ts";
import type { Expr } from "../ir/expr.ts";
import type { TableFunc } from "../ir/policy.ts";
import type { TypeObserver } from "../load/policy.ts";
import type { SchemaReader } from "../load/schema.ts";
import type { Sheets } from "../load/sheets.ts";
import { type Facts, mergeFacts, NO_FACTS } from "./facts.ts";
import type { NullWatch } from "./watch.ts";

/** A checked expression and where it stands. */
export interface Operand {
  readonly expr: Expr;
  readonly span: Span;
  /** Its source text, which facts about it are filed under. */
  readonly text: string;
  /** A function that is given as an argument. `expr` is then null. */
  readonly callee?: Callable;
}

export interface Callable {
  readonly parameters: readonly string[];
  call(args: readonly Operand[], span: Span): Expr;
}

/** What all the expressions of one policy share. */
export interface Context {
  readonly onType?: TypeObserver | undefined;
  readonly sheets?: Sheets | undefined;
  readonly faults: Faults;
  readonly known: KnownNames;
  readonly schema: SchemaReader;
  readonly functions: ReadonlyMap<string, Callable>;
  readonly tables: TableFunc[];
  hasNullSteps: boolean;
  /** Set when the policy is checked for a second time, to follow its nulls. */
  readonly watch: NullWatch | undefined;
}

/** Each name's value, worked out when it is first asked for. */
export type Globals = ReadonlyMap<string, (use: Span) => Expr>;

interface Local {
  readonly name: string;
  readonly value: () => Expr;
  readonly outer: Local | undefined;
}

/** The names that an expression sees, and what is known about its parts. Never changed. */
export class Scope {
  readonly context: Context;
  readonly facts: Facts;
  private readonly globals: Globals;
  private readonly locals: Local | undefined;

  constructor(context: Context, globals: Globals, locals?: Local, facts: Facts = NO_FACTS) {
    this.context = context;
    this.globals = globals;
    this.locals = locals;
    this.facts = facts;
  }

  /**
   * Facts that mention the name were about something else, so they are dropped. Its words may be spelled with any
   * space or comment between them, or in backticks with escapes.
   */
  bind(name: string, value: Expr | (() => Expr)): Scope {
    const local = { name, value: typeof value === "function" ? value : () => value, outer: this.locals };
    const mayMention = (text: string): boolean =>
      text.includes("\\") || name.split(" ").every((word) => text.includes(word));
    const facts = this.facts.size === 0 ? this.facts : new Map([...this.facts].filter(([text]) => !mayMention(text)));
    return new Scope(this.context, this.globals, local, facts);
  }

  /** Its names are the policy's own: no loop, context or function has added any. */
  get isGlobal(): boolean {
    return this.locals === undefined;
  }

  /** All that can be read here. */
  get names(): string[] {
    const names = [...this.globals.keys()];
    for (let local = this.locals; local; local = local.outer) if (local.name !== "?") names.unshift(local.name);
    return names;
  }

  assume(facts: Facts): Scope {
    return facts.size === 0
      ? this
      : new Scope(this.context, this.globals, this.locals, mergeFacts([this.facts, facts]));
  }

  resolve({ name, span }: Ast & { kind: "name" }): Expr {
    for (let local = this.locals; local; local = local.outer) if (local.name === name) return local.value();
    const global = this.globals.get(name);
    if (global) return global(span);
    if (name === "?") throw new Fault(span, "? stands only in a table's input cell", "write the value's name");
    const quoted = JSON.stringify(name);
    if (this.context.functions.has(name)) throw new Fault(span, `${quoted} is a function`, `call it: ${name}(...)`);
    const names = [...this.names, "true", "false", "null"];
    throw new Fault(span, `nothing here is named ${quoted}`, `${suggest(name, names)} (text goes in double quotes)`);
  }
}
