import { isLiteral, literal, not, OPPOSITE, someValue } from "../compose/build.ts";
import { isVague, nameFor } from "../compose/names.ts";
import type { Choice, Expr, Let, Literal, Loop, Part, Variable } from "../ir/expr.ts";
import type { Func } from "../ir/policy.ts";
import { BOOLEAN, isScalar, type Type, type Value } from "../ir/type.ts";
import { freeVariables } from "../ir/walk.ts";
import type { Constants } from "./constants.ts";
import { argumentRole, LocalWords } from "./local-words.ts";
import { nameLocals } from "./locals.ts";
import type { Constant, Procedure, Statement, Term, Words } from "./program.ts";
import { Repeats } from "./repeats.ts";

/** Where a value goes. */
type Sink =
  { readonly kind: "return" } | { readonly kind: "assign" | "append" | "spread"; readonly variable: Variable };

type Block = Statement[];

/** Operands of `and` or `or` that fit in one test, and what has to be worked out first. */
interface Operands {
  readonly before: Block;
  readonly args: Term[];
}

/** What the whole program has named. */
interface Names {
  readonly words: Words;
  readonly constants: Constants;
}

const RETURN: Sink = { kind: "return" };
/** A longer chain of conditionals reads better as statements, and some languages limit their nesting. */
const MAX_CONDITIONAL_CHAIN = 8;
/** Type checkers follow a test for null into the block under it. Past this depth, the blocks go side by side. */
const MAX_NESTED_OPERANDS = 4;

const readOf = (variable: Variable): Term => ({ kind: "variable", type: variable.type, variable });
const acts = (block: readonly Statement[]): boolean => block.some(({ kind }) => kind !== "comment");

function negated(test: Term): Term {
  if (test.kind === "compare") return { ...test, op: OPPOSITE[test.op] };
  if (test.kind === "op" && test.op === "not") return test.args[0] as Term;
  if (test.kind === "and" || test.kind === "or")
    return { ...test, kind: test.kind === "and" ? "or" : "and", args: test.args.map(negated) };
  return test.kind === "literal"
    ? { ...test, value: !test.value }
    : { kind: "op", type: BOOLEAN, op: "not", args: [test] };
}

/** A list that its procedure may append to. */
const emptyList = (type: Type): Term => ({ kind: "list", type, args: [] });

function append(block: Block, more: readonly Statement[]): void {
  for (const statement of more) block.push(statement);
}

/** Whether an expression needs no statement, given that conditionals are terms. */
function fitsInTerm(expr: Expr, chain: number): boolean {
  switch (expr.kind) {
    case "literal":
    case "variable":
      return true;
    case "field":
      return fitsInTerm(expr.of, chain);
    case "compare":
      return fitsInTerm(expr.left, chain) && fitsInTerm(expr.right, chain);
    case "if":
      return (
        chain < MAX_CONDITIONAL_CHAIN && [expr.test, expr.yes, expr.no].every((part) => fitsInTerm(part, chain + 1))
      );
    default:
      return "args" in expr && expr.args.every((arg) => fitsInTerm(arg, chain));
  }
}

/** A list that is built, and replaced by another if it is empty, as `otherwise` does. Those items can just be added. */
function isToppedUp({ variable, value, body }: Let): boolean {
  if (body.kind !== "if" || body.yes.kind !== "gather" || body.test.kind !== "compare") return false;
  const { op, left, right } = body.test;
  const isList = (expr: Expr | undefined): boolean => expr?.kind === "variable" && expr.variable === variable;
  const isEmpty = op === "=" && left.kind === "op" && left.op === "size" && isList(left.args[0]) && isLiteral(right, 0);
  return isEmpty && isList(body.no) && !value.type.nullable && !freeVariables([body.yes]).includes(variable);
}

/** Turns one function's expression into statements. */
class Flattener {
  /** What each of the expression's variables stands for here. One expression may be flattened in several places. */
  private readonly meaning = new Map<Variable, Term>();
  private readonly wasRead = new Set<Variable>();
  private readonly locals: LocalWords;
  private readonly calls = new Set<Func>();
  private readonly constants = new Set<Constant>();
  private readonly repeats = new Repeats();
  /** What goes before each open loop. */
  private readonly preludes: Block[] = [];
  private readsDocuments = false;
  private readonly conditionals: boolean;
  private readonly func: Func;
  private readonly names: Names;

  constructor(func: Func, conditionals: boolean, names: Names) {
    this.func = func;
    this.conditionals = conditionals;
    this.names = names;
    this.locals = new LocalWords(names.words);
  }

  procedure(expr: Expr): Procedure {
    const { func } = this;
    const block: Block = [];
    this.into(expr, RETURN, block);
    const unused = new Set(func.params.filter((param) => !this.wasRead.has(param)));
    const { body, locals } = nameLocals(func.params, block, (one) => this.locals.otherNames(one));
    const { readsDocuments } = this;
    return { func, body, locals, unused, calls: [...this.calls], constants: [...this.constants], readsDocuments };
  }

  private declare(name: string, type: Type, value: Term | undefined, mutable: boolean, out: Block): Variable {
    const variable = this.locals.like({ name, type });
    out.push({ kind: "declare", variable, value, mutable });
    return variable;
  }

  /** Flattens `inner` with `variable` standing for `term`. */
  private withMeaning<T>(variable: Variable, term: Term, inner: () => T): T {
    const before = this.meaning.get(variable);
    this.meaning.set(variable, term);
    const result = inner();
    if (before) this.meaning.set(variable, before);
    return result;
  }

  /** The body goes first, so that a value which it never reads is left out. */
  private withLet<T>(first: Expr & { kind: "let" }, out: Block, flattenBody: (body: Expr, out: Block) => T): T {
    const chain: { expr: Expr & { kind: "let" }; local: Variable; before: Term | undefined }[] = [];
    let body: Expr = first;
    for (; body.kind === "let" && !isToppedUp(body); body = body.body) {
      const { variable, value } = body;
      const local = this.locals.bound(body);
      this.repeats.define(variable, value);
      chain.push({ expr: body, local, before: this.meaning.get(variable) });
      // Another name for a variable needs none of its own.
      this.meaning.set(
        variable,
        value.kind === "variable" ? (this.meaning.get(value.variable) ?? value) : readOf(local),
      );
    }
    const blocks: Block[] = [[]];
    const result = flattenBody(body, blocks[0] as Block);
    for (const { expr, local, before } of chain.reverse()) {
      if (before) this.meaning.set(expr.variable, before);
      if (!this.wasRead.has(local)) continue;
      const block: Block = [];
      this.locals.inside({ owner: local.name }, () => this.define(local, expr.value, block));
      blocks.push(block);
    }
    for (const block of blocks.reverse()) append(out, block);
    return result;
  }

  /**
   * Slow work that loops would repeat is done when it is first needed. It cannot simply move above them, as it may rely
   * on a test within them.
   */
  private remembered(expr: Expr, out: Block): Term | undefined {
    if (this.preludes.length === 0) return undefined;
    const prelude = this.preludes[this.repeats.steadyThrough(expr) ?? -1];
    if (!prelude) return undefined;
    const blank =
      expr.type.kind === "list" && !expr.type.nullable
        ? emptyList(expr.type)
        : this.literal(literal(someValue(expr.type), expr.type));
    const kept = this.declare(nameFor(expr), expr.type, blank, true, prelude);
    const known = this.declare(`${kept.name} is known`, BOOLEAN, literal(false, BOOLEAN), true, prelude);
    const yes: Block = [];
    this.repeats.once(() => this.into(expr, { kind: "assign", variable: kept }, yes));
    yes.push({ kind: "assign", variable: known, value: literal(true, BOOLEAN) });
    out.push({ kind: "if", test: negated(readOf(known)), yes, no: [] });
    return readOf(kept);
  }

  /** Declares `local` with the value of `expr`, building it in place where that takes statements. */
  private define(local: Variable, expr: Expr, out: Block): void {
    const declare = (value: Term | undefined, mutable: boolean): void => {
      out.push({ kind: "declare", variable: local, value, mutable });
    };
    const kept = this.remembered(expr, out);
    if (kept) declare(kept, false);
    else if (expr.kind === "let" && isToppedUp(expr)) {
      const { test, yes } = expr.body as Choice<Expr>;
      const sink = { kind: "spread", variable: local } as const;
      declare(emptyList(expr.type), false);
      this.into(expr.value, sink, out);
      this.repeats.define(expr.variable, expr.value);
      this.withMeaning(expr.variable, readOf(local), () => this.branch(test, this.block(yes, sink), [], out));
    } else if (expr.kind === "let") this.withLet(expr, out, (body, block) => this.define(local, body, block));
    else if (expr.kind === "collect" || expr.kind === "gather") {
      declare(emptyList(expr.type), false);
      this.into(expr, { kind: "spread", variable: local }, out);
    } else if (expr.kind === "some") {
      declare(literal(false, BOOLEAN), true);
      this.search(expr, [{ kind: "assign", variable: local, value: literal(true, BOOLEAN) }, { kind: "break" }], out);
    } else if (expr.kind === "fold" && expr.running) {
      declare(emptyList(expr.type), false);
      const total = this.declare(expr.total.name, expr.total.type, this.term(expr.initial, out), true, out);
      this.loop(expr, out, (body) => {
        this.withMeaning(expr.total, readOf(total), () =>
          this.into(expr.step, { kind: "assign", variable: total }, body),
        );
        body.push({ kind: "append", variable: local, value: readOf(total) });
      });
    } else if (expr.kind === "fold") {
      const initial = this.term(expr.initial, out);
      declare(initial, true);
      const step = (body: Block): void => this.into(expr.step, { kind: "assign", variable: local }, body);
      this.loop(expr, out, (body) => this.withMeaning(expr.total, readOf(local), () => step(body)));
    } else if (expr.kind === "label" || (expr.kind === "if" && !this.isConditional(expr))) {
      declare(undefined, true);
      this.into(expr, { kind: "assign", variable: local }, out);
    } else declare(this.term(expr, out), false);
  }

  private isConditional(expr: Expr): boolean {
    return this.conditionals && fitsInTerm(expr, 0) && !this.repeats.within(expr);
  }

  private loop(loop: Loop & { readonly total?: Variable }, out: Block, fill: (body: Block) => void): void {
    const { item, index, list, total } = loop;
    const ownItem = this.locals.item(loop);
    const ownIndex = index && this.locals.like(index, [`${ownItem.name} ${index.name}`]);
    const body: Block = [];
    const filled = (): void =>
      this.repeats.inLoop([item, index, total], () => this.locals.inside({ loop: true }, () => fill(body)));
    this.preludes.push([]);
    this.withMeaning(item, readOf(ownItem), () =>
      index && ownIndex ? this.withMeaning(index, readOf(ownIndex), filled) : filled(),
    );
    append(out, this.preludes.pop() ?? []);
    if (!acts(body)) return;
    const [usedItem, usedIndex] = [ownItem, ownIndex].map((one) => (one && this.wasRead.has(one) ? one : undefined));
    const over = this.term(list, out);
    out.push({ kind: "for", item: usedItem, index: usedIndex, list: over, body });
  }

  private search(expr: Expr & { kind: "some" }, found: readonly Statement[], out: Block): void {
    this.loop(expr, out, (body) => this.branch(expr.test, [...found], [], body));
  }

  private branch(test: Expr, yes: Block, no: Block, out: Block): void {
    if (test.kind === "literal") append(out, test.value ? yes : no);
    else if (acts(yes) || acts(no)) {
      const condition = this.term(acts(yes) ? test : not(test), out);
      out.push({ kind: "if", test: condition, yes: acts(yes) ? yes : no, no: acts(yes) && acts(no) ? no : [] });
    }
  }

  private block(expr: Expr, sink: Sink): Block {
    const block: Block = [];
    this.into(expr, sink, block);
    return block;
  }

  private addPart({ when, value, spread }: Part, variable: Variable, out: Block): void {
    if (when?.kind === "literal" && !when.value) return;
    const block = this.block(value, { kind: spread ? "spread" : "append", variable });
    if (when) this.branch(when, block, [], out);
    else append(out, block);
  }

  private into(expr: Expr, sink: Sink, out: Block): void {
    if (expr.kind === "let" && !isToppedUp(expr))
      this.withLet(expr, out, (body, block) => this.into(body, sink, block));
    else if (expr.kind === "label") {
      out.push({ kind: "comment", text: expr.label });
      this.locals.inside({ row: expr.label }, () => this.into(expr.value, sink, out));
    } else if (expr.kind === "if" && sink.kind === "return") {
      // The other branch follows at the same depth.
      let rest: Expr = expr;
      for (; rest.kind === "if"; rest = rest.no) this.branch(rest.test, this.block(rest.yes, sink), [], out);
      this.into(rest, sink, out);
    } else if (expr.kind === "if" && (sink.kind === "spread" || !this.isConditional(expr))) {
      this.branch(expr.test, this.block(expr.yes, sink), this.block(expr.no, sink), out);
    } else if (expr.kind === "some" && sink.kind === "return") {
      this.search(expr, [{ kind: "return", value: literal(true, BOOLEAN) }], out);
      out.push({ kind: "return", value: literal(false, BOOLEAN) });
    } else if (sink.kind === "spread") this.spread(expr, sink.variable, out);
    else {
      const isUnnamed = sink.kind === "return" && expr.type.kind === "list" && isVague(nameFor(expr));
      const value = this.term(expr, out, isUnnamed ? this.func.name.split(".").at(-1) : undefined);
      const isIdle = sink.kind === "assign" && value.kind === "variable" && value.variable === sink.variable;
      if (!isIdle)
        out.push(
          sink.kind === "return" ? { kind: "return", value } : { kind: sink.kind, variable: sink.variable, value },
        );
    }
  }

  private spread(expr: Expr, variable: Variable, out: Block): void {
    if (expr.kind === "collect") this.loop(expr, out, (body) => this.addPart(expr.part, variable, body));
    else if (expr.kind === "gather") for (const part of expr.parts) this.addPart(part, variable, out);
    else if (expr.kind === "list") for (const item of expr.args) this.into(item, { kind: "append", variable }, out);
    else if (expr.kind === "literal" && (expr.value as readonly Value[]).length === 0) return;
    else if (expr.type.kind === "list") {
      const item = { name: "item", type: expr.type.item };
      const each: Expr = { kind: "variable", type: item.type, variable: item };
      this.loop({ type: expr.type, item, index: undefined, list: expr }, out, (body) =>
        this.into(each, { kind: "append", variable }, body),
      );
    }
  }

  private literal(expr: Literal): Term {
    if (expr.value === null) return expr;
    const bare = this.names.constants.termFor(this.func, expr);
    if (bare.kind === "constant") this.constants.add(bare);
    return expr.type.nullable ? { kind: "op", type: expr.type, op: "wrap", args: [bare] } : bare;
  }

  /** An operand that needs statements gets them under the test of those before it. */
  private junction(expr: Expr & { kind: "and" | "or" }, out: Block): Term {
    const { kind, type } = expr;
    const joined = (args: Term[]): Term => (args.length === 1 ? (args[0] as Term) : { kind, type, args });
    const groups: Operands[] = [];
    for (const arg of expr.args) {
      const before: Block = [];
      const term = this.term(arg, before);
      const last = groups.at(-1);
      if (last && before.length === 0) last.args.push(term);
      else groups.push({ before, args: [term] });
    }
    const [first, second] = groups as [Operands, ...Operands[]];
    if (!second) {
      append(out, first.before);
      return joined(first.args);
    }
    const variable = this.declare("holds", type, literal(kind === "or", BOOLEAN), true, out);
    const ifUndecided = (sofar: Term, yes: Block): Statement => ({
      kind: "if",
      test: kind === "and" ? sofar : negated(sofar),
      yes,
      no: [],
    });
    const nested = groups.slice(0, Math.min(groups.length - 1, MAX_NESTED_OPERANDS));
    const innermost = groups.slice(nested.length).flatMap(({ before, args }, at) => {
      const assigning: Block = [...before, { kind: "assign", variable, value: joined(args) }];
      return at === 0 ? assigning : ifUndecided(readOf(variable), assigning);
    });
    append(
      out,
      nested.reduceRight((inner, { before, args }) => [...before, ifUndecided(joined(args), inner)], innermost),
    );
    return readOf(variable);
  }

  /** `role` is what the value becomes, which names the variable that it may need. */
  private term(expr: Expr, out: Block, role?: string): Term {
    const kept = this.remembered(expr, out);
    if (kept) return kept;
    switch (expr.kind) {
      case "literal":
        return this.literal(expr);
      case "variable": {
        const term = this.meaning.get(expr.variable) ?? expr;
        if (term.kind === "variable") this.wasRead.add(term.variable);
        return term.type === expr.type ? term : ({ ...term, type: expr.type } as Term);
      }
      case "field":
        return { ...expr, of: this.term(expr.of, out) };
      case "compare": {
        const { kind, type, op } = expr;
        return { kind, type, op, left: this.term(expr.left, out), right: this.term(expr.right, out) };
      }
      case "and":
      case "or":
        return this.junction(expr, out);
      case "let":
        if (isToppedUp(expr)) return this.held(expr, out, role ?? expr.variable.name);
        return this.withLet(expr, out, (body, block) => this.retyped(this.term(body, block, role), expr.type));
      case "op":
        return {
          ...expr,
          args: expr.args.map((arg) => this.term(arg, out, expr.op === "wrap" ? role : undefined)),
        } as Term;
      case "call":
      case "document":
      case "record":
      case "list":
        if (expr.kind === "call") this.calls.add(expr.func);
        this.readsDocuments ||= expr.kind === "document";
        return { ...expr, args: expr.args.map((arg, at) => this.term(arg, out, argumentRole(expr, at))) };
      default: {
        if (expr.kind === "if" && this.isConditional(expr)) {
          return {
            ...expr,
            test: this.term(expr.test, out),
            yes: this.term(expr.yes, out),
            no: this.term(expr.no, out),
          };
        }
        return this.held(expr, out, role);
      }
    }
  }

  private held(expr: Expr, out: Block, role: string | undefined): Term {
    const local = this.locals.holding(expr, role);
    this.define(local, expr, out);
    return readOf(local);
  }

  /** Only an integer's unit can differ from that of the expression around it. */
  private retyped(term: Term, type: Type): Term {
    return isScalar(type) ? ({ ...term, type } as Term) : term;
  }
}

export function flatten(func: Func, body: Expr, conditionals: boolean, names: Names): Procedure {
  return new Flattener(func, conditionals, names).procedure(body);
}
