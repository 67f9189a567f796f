import { endsLongChain } from "../interpret/long-chains.ts";
import type { Expr, Variable } from "../ir/expr.ts";
import type { Func, Row, Table } from "../ir/policy.ts";
import { type Step, stepOf, stepsTo } from "../ir/steps.ts";
import { shapeOf } from "../ir/type.ts";
import { children } from "../ir/walk.ts";
import { constantKey } from "../prove/table.ts";
import { domainKey } from "../solve/unknowns.ts";

type Names = Map<Variable, string>;

function boundBy(expr: Expr): readonly (Variable | undefined)[] {
  if (expr.kind === "fold") return [expr.item, expr.index, expr.total];
  return expr.kind === "collect" || expr.kind === "some" ? [expr.item, expr.index] : [];
}

/** What tells an expression from others with the same children. */
function headOf(expr: Expr): string {
  switch (expr.kind) {
    case "literal":
      return shapeOf(expr.type) + constantKey(expr);
    case "field":
      return `${expr.index}${expr.of.type.kind === "record" && JSON.stringify(expr.of.type.fields[expr.index]?.name)}`;
    case "op":
      // What text can be read as a time hangs on the zones that the policy names.
      return `${expr.op} ${(expr.op === "parse" ? domainKey : shapeOf)(expr.type)} ${shapeOf((expr.args[0] ?? expr).type)}`;
    case "compare":
      return expr.op;
    case "record":
    case "list":
      return shapeOf(expr.type);
    case "document":
      return JSON.stringify([expr.document.file, expr.document.within, expr.document.modifiedField]);
    case "collect":
      return `${expr.part.spread}`;
    case "fold":
      return expr.running ? "running" : "";
    case "gather":
      return expr.parts.map(({ when, spread }) => `${when ? "?" : ""}${spread}`).join();
    default:
      return "";
  }
}

/** An expression as text. Variables that it does not bind go by `names`, or else by their own name. */
export function spell(expr: Expr, names: Names, callee: (func: Func) => string | number, depth = 0): string {
  if (expr.kind === "variable") return names.get(expr.variable) ?? JSON.stringify(expr.variable.name);
  if (expr.kind === "label") return spell(expr.value, names, callee, depth);
  if (expr.kind === "let") {
    // A decision that uses many others is a long chain of these.
    const values: string[] = [];
    let rest: Expr = expr;
    for (; rest.kind === "let"; rest = rest.body) {
      values.push(spell(rest.value, names, callee, depth + values.length));
      names.set(rest.variable, `$${depth + values.length - 1}`);
    }
    return `let(${values}) ${spell(rest, names, callee, depth + values.length)}`;
  }
  const bound = boundBy(expr);
  for (const [at, variable] of bound.entries()) if (variable) names.set(variable, `$${depth + at}`);
  const parts = children(expr).map((child) => spell(child, names, callee, depth + bound.length));
  return `${expr.kind} ${expr.kind === "call" ? callee(expr.func) : headOf(expr)}(${parts})`;
}

/** A function with its tables' rows left out, and the functions that it calls from what is left. */
interface Outline {
  readonly id: number;
  readonly callees: readonly Func[];
}

/** Numbers functions and rows by what they do, whatever their names, notes and layout, across two policies. */
export class Fingerprints {
  private readonly ids = new Map<string, number>();
  private readonly funcs = new WeakMap<Func, number>();
  private readonly steps = new WeakMap<Step, number>();
  private readonly outlines = new WeakMap<Func, Outline>();
  private readonly rowIds = new WeakMap<Func, readonly number[]>();
  private readonly sets = new WeakMap<object, number>();

  id(text: string): number {
    const id = this.ids.get(text) ?? this.ids.size;
    this.ids.set(text, id);
    return id;
  }

  readonly func = (func: Func): number => {
    let id = this.funcs.get(func);
    if (id === undefined) {
      id = endsLongChain(func)
        ? this.chain(stepOf(func) as Step)
        : this.id(`${this.frame(func, this.func)}${func.body.kind === "table" ? this.rows(func, func.body) : ""}`);
      this.funcs.set(func, id);
    }
    return id;
  };

  /** A rule's own number names its parameters, so with those of the steps that it uses it says all. */
  private chain(end: Step): number {
    for (const step of stepsTo([end], (one) => this.steps.has(one))) {
      const uses = step.uses.map((used) => [used.variable.name, this.steps.get(used)]);
      this.steps.set(step, this.id(JSON.stringify([this.func(step.rule), uses])));
    }
    return this.steps.get(end) as number;
  }

  outline(func: Func): Outline {
    let outline = this.outlines.get(func);
    if (!outline) {
      const callees: Func[] = [];
      const id = this.id(this.frame(func, (callee) => callees.push(callee) && this.outline(callee).id));
      outline = { id, callees };
      this.outlines.set(func, outline);
    }
    return outline;
  }

  /** One for each row, in the order in which they win. */
  rows(func: Func, table: Table): readonly number[] {
    let ids = this.rowIds.get(func);
    if (!ids) {
      const names = this.namesIn(func, this.func);
      const cellText = ({ any, set, test }: Row["cells"][number]): string | number => {
        if (!set) return any ? "-" : spell(test, names, this.func);
        const id =
          this.sets.get(set) ??
          this.id(
            JSON.stringify([set.withNull, set.kind === "texts" ? [set.except, set.texts.toSorted()] : set.ranges]),
          );
        this.sets.set(set, id);
        return id;
      };
      ids = table.ranked.map(({ cells, value }) => this.id(`${cells.map(cellText)}|${spell(value, names, this.func)}`));
      this.rowIds.set(func, ids);
    }
    return ids;
  }

  /** For spelling a row's expressions: a column's variable goes by its expression. */
  namesIn({ params, body }: Func, callee: (func: Func) => number): Names {
    const names: Names = new Map();
    for (const param of params) {
      const twins = params.filter(({ name }) => name === param.name);
      names.set(param, JSON.stringify(param.name) + (twins.indexOf(param) || ""));
    }
    if (body.kind !== "table") return names;
    for (const { variable, value } of body.columns) names.set(variable, spell(value, names, callee));
    return names;
  }

  private frame(func: Func, callee: (func: Func) => number): string {
    const { body, params } = func;
    const names = this.namesIn(func, callee);
    const head = `${params.map((param) => names.get(param) + shapeOf(param.type))}:${shapeOf(func.result)}:`;
    if (body.kind !== "table") return head + spell(body, names, callee);
    const otherwise = body.otherwise && spell(body.otherwise.value, names, callee);
    return `${head}${body.hit} ${body.columns.map(({ variable }) => names.get(variable) + shapeOf(variable.type))}|${otherwise}|`;
  }
}
