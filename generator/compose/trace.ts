import { refusal } from "../diagnostic.ts";
import type { Expr, Loop, Part, Some } from "../ir/expr.ts";
import type { Decision, Func, Row, Table } from "../ir/policy.ts";
import { stepOf, stepsTo } from "../ir/steps.ts";
import { listType, numberType, recordType, requiredField, TEXT, type Type } from "../ir/type.ts";
import { children } from "../ir/walk.ts";
import { counted, MAX_TRACED_USES } from "../limits.ts";
import {
  and,
  type Binding,
  bind,
  call,
  choose,
  compare,
  hold,
  literal,
  not,
  part,
  read,
  record,
  retype,
} from "./build.ts";
import { boundedList, mapList, maxItems, sizeOf } from "./loops.ts";

// A traced decision is an ordinary one that works out, beside the value, the list of the rows that fire. So no target
// knows of tracing, and the plain decision's code is not touched.

const FIRED = { ...recordType([requiredField("table", TEXT), requiredField("row", TEXT)]), name: "FiredRow" };
const ROWS = boundedList(FIRED, Infinity);

const gather = (parts: readonly Part[]): Expr => {
  const [only] = parts;
  return only?.spread && !only.when && parts.length === 1 ? only.value : { kind: "gather", type: ROWS, parts };
};

/** One part for all of these, or none. */
const under = (when: Expr | undefined, parts: readonly Part[], wrap = (rows: Expr): Expr => rows): Part[] =>
  parts.length === 0 ? [] : [part(wrap(gather(parts)), when, true)];

const forEach = ({ item, index, list }: Loop, steps: readonly Part[], when?: Expr): Part[] =>
  under(undefined, steps, (rows) => ({ kind: "collect", type: ROWS, item, index, list, part: part(rows, when, true) }));

/** The same table, giving `resultOf` each row that fires: the one value, or the list of them if many may. */
function retabled(func: Func, table: Table, what: string, type: Type, resultOf: (row: Row) => Expr): Expr {
  const changed = (row: Row): Row => {
    const value = resultOf(row);
    return { ...row, value, results: [{ text: row.name, value, span: row.span }] };
  };
  const rows = table.ranked.map(changed);
  const hits = { name: "hits", type: listType(type, rows.length + 1) };
  const body: Table = {
    ...table,
    // Rows that give one value now give their own names, so which of them is taken matters.
    hit: table.multi ? "RULE ORDER" : table.hit === "UNIQUE" ? "UNIQUE" : "FIRST",
    outputs: [{ name: what, type, priority: undefined }],
    rows,
    ranked: rows,
    otherwise: table.otherwise && changed(table.otherwise),
    multi: table.multi && { hits, aggregate: read(hits) },
  };
  const name = `${func.name} ${what}`;
  const result = table.multi ? hits.type : type;
  return call({ ...func, name, description: undefined, result, body }, func.params.map(read));
}

/** Makes, for each function that consults a table, one that gives the rows that fire. */
class Tracer {
  private readonly funcs = new Map<Func, Func | undefined>();

  /** The rows that fire while `expr` is worked out, in that order. */
  rowsOf(expr: Expr): Part[] {
    switch (expr.kind) {
      case "call": {
        const func = this.tracerOf(expr.func);
        const own = func ? [part(call(func, expr.args), undefined, true)] : [];
        return [...expr.args.flatMap((arg) => this.rowsOf(arg)), ...own];
      }
      case "let": {
        // A decision that uses many others is a long chain of these.
        const bindings: Binding[] = [];
        let body: Expr = expr;
        for (; body.kind === "let"; body = body.body) bindings.push(body);
        const parts = [...bindings.map(({ value }) => value), body].flatMap((one) => this.rowsOf(one));
        return under(undefined, parts, (rows) => bind(bindings, rows));
      }
      case "if":
        return [
          ...this.rowsOf(expr.test),
          ...under(expr.test, this.rowsOf(expr.yes)),
          ...under(not(expr.test), this.rowsOf(expr.no)),
        ];
      case "and":
      case "or": {
        const goesOn = expr.kind === "and" ? expr.args : expr.args.map(not);
        return expr.args.flatMap((arg, at) => {
          const parts = this.rowsOf(arg);
          return parts.length === 0 ? [] : under(and(goesOn.slice(0, at)), parts);
        });
      }
      case "gather":
        return expr.parts.flatMap((one) => this.rowsOfPart(one));
      case "collect":
        return [...this.rowsOf(expr.list), ...forEach(expr, this.rowsOfPart(expr.part))];
      case "some":
        return [...this.rowsOf(expr.list), ...this.rowsOfSearch(expr)];
      case "fold":
        // The only steps that can consult a table are a sort's comparisons, which would say nothing of the answer.
        return [...this.rowsOf(expr.initial), ...this.rowsOf(expr.list)];
      default:
        return children(expr).flatMap((child) => this.rowsOf(child));
    }
  }

  private rowsOfPart({ when, value }: Part): Part[] {
    return [...(when ? this.rowsOf(when) : []), ...under(when, this.rowsOf(value))];
  }

  /** A search stops at the first item that passes. */
  private rowsOfSearch(search: Some): Part[] {
    const { item, list, test } = search;
    const type = numberType(0, maxItems(list));
    const index = search.index ?? { name: "index", type };
    const total = { name: "last", type };
    const step = choose(and([compare("<", read(index), read(total)), test]), retype(read(index), type), read(total));
    const bindings: Binding[] = [];
    const initial = retype(sizeOf(list), type);
    const last = hold(bindings, { kind: "fold", type, item, index, list, total, initial, step }, "last");
    const tried = forEach({ ...search, index }, this.rowsOf(test), compare("<=", read(index), last));
    return under(undefined, tried, (rows) => bind(bindings, rows));
  }

  /** A table's own rows stand after those of its columns, and before those of its results. */
  private rowsOfTable(func: Func, table: Table): Part[] {
    const fired = (row: Expr): Expr => record(FIRED, [literal(func.name, TEXT), row]);
    const names = retabled(func, table, "row", TEXT, ({ name }) => literal(name, TEXT));
    const own = table.multi ? part(mapList(names, fired, "row"), undefined, true) : part(fired(names));
    const parts = [...table.columns.flatMap(({ value }) => this.rowsOf(value)), own];
    const rows = table.otherwise ? [...table.rows, table.otherwise] : table.rows;
    const within = new Map(rows.map((row) => [row, this.rowsOf(row.value)]));
    if (rows.every((row) => within.get(row)?.length === 0)) return parts;
    const inner = retabled(func, table, "inner rows", ROWS, (row) => gather(within.get(row) ?? []));
    if (!table.multi) return [...parts, part(inner, undefined, true)];
    const item = { name: "rows", type: ROWS };
    return [
      ...parts,
      ...forEach({ type: ROWS, item, index: undefined, list: inner }, [part(read(item), undefined, true)]),
    ];
  }

  private tracerOf(func: Func): Func | undefined {
    if (!this.funcs.has(func)) {
      const { name, body, routine } = func;
      const parts = routine ? [] : body.kind === "table" ? this.rowsOfTable(func, body) : this.rowsOf(body);
      const tracer = { ...func, name: `${name} rows`, description: undefined, result: ROWS, body: gather(parts) };
      this.funcs.set(func, parts.length > 0 ? tracer : undefined);
    }
    return this.funcs.get(func);
  }
}

/** A traced decision spells out all that it uses, so a long chain would grow with its square. */
function expectModestUses(decisions: readonly Decision[]): void {
  let uses = 0;
  const past = decisions.find(({ func }) => {
    uses += stepsTo(stepOf(func)?.uses ?? []).length;
    return uses > MAX_TRACED_USES;
  });
  const message = `up to here the traced decisions use others more than ${counted(MAX_TRACED_USES)} times, directly or not`;
  if (past)
    throw refusal(past.span, message, "make the steps that nobody asks for entries of one context, or remove trace");
}

/** For each decision, one that gives its `value` and the `rows` that fired. */
export function tracedVariants(decisions: readonly Decision[]): Map<Decision, Decision> {
  expectModestUses(decisions);
  const tracer = new Tracer();
  const byName = new Map(decisions.map((decision) => [decision.name, decision]));
  const traced = (decision: Decision): Decision => {
    const { func } = decision;
    const name = `${decision.name}${decision.name.includes(" ") ? " " : "_"}traced`;
    const other = byName.get(name);
    if (other)
      throw refusal(other.span, `with trace, this is the name of the variant of ${decision.name}`, "rename it");
    const description = `The value of ${decision.name}, with the rows that fired.`;
    const value = call(func, func.params.map(read));
    const result = recordType([requiredField("value", func.result), requiredField("rows", ROWS)]);
    const body = record(result, [value, gather(tracer.rowsOf(value))]);
    return {
      ...decision,
      name,
      variantOf: decision.name,
      description,
      func: { ...func, name, description, result, body },
    };
  };
  return new Map(decisions.map((decision) => [decision, traced(decision)]));
}
