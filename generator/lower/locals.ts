import type { Variable } from "../ir/expr.ts";
import { shapeOf } from "../ir/type.ts";
import { type Candidates, nth, spellingKey } from "./namer.ts";
import type { Statement, Term } from "./program.ts";

type Block = readonly Statement[];

/** The first and the last block of a subtree, in the order in which blocks open. */
interface Extent {
  readonly first: number;
  last: number;
}

const overlap = (a: Extent, b: Extent): boolean => a.first <= b.last && b.first <= a.last;

/** Each variable of a body, in order, with the blocks in which it can be seen. */
function scopesIn(body: Block): Map<Variable, Extent> {
  const scopes = new Map<Variable, Extent>();
  let opened = 0;
  const visit = (block: Block, ...bound: (Variable | undefined)[]): void => {
    const extent = { first: ++opened, last: opened };
    for (const variable of bound) if (variable) scopes.set(variable, extent);
    for (const statement of block) {
      if (statement.kind === "declare") scopes.set(statement.variable, extent);
      else if (statement.kind === "for") visit(statement.body, statement.item, statement.index);
      else if (statement.kind === "if") {
        visit(statement.yes);
        visit(statement.no);
      }
    }
    extent.last = opened;
  };
  visit(body);
  return scopes;
}

function renamed(body: Block, names: ReadonlyMap<Variable, Variable>): Block {
  const variable = (one: Variable): Variable => names.get(one) ?? one;
  const term = (one: Term): Term => {
    if (one.kind === "variable") return { ...one, variable: variable(one.variable) };
    if (one.kind === "field") return { ...one, of: term(one.of) };
    if (one.kind === "compare") return { ...one, left: term(one.left), right: term(one.right) };
    if (one.kind === "if") return { ...one, test: term(one.test), yes: term(one.yes), no: term(one.no) };
    return "args" in one ? { ...one, args: one.args.map(term) } : one;
  };
  const statement = (one: Statement): Statement => {
    switch (one.kind) {
      case "declare":
        return { ...one, variable: variable(one.variable), value: one.value && term(one.value) };
      case "assign":
      case "append":
        return { ...one, variable: variable(one.variable), value: term(one.value) };
      case "if":
        return { ...one, test: term(one.test), yes: one.yes.map(statement), no: one.no.map(statement) };
      case "for": {
        const [item, index] = [one.item && variable(one.item), one.index && variable(one.index)];
        return { ...one, item, index, list: term(one.list), body: one.body.map(statement) };
      }
      case "return":
        return { ...one, value: term(one.value) };
      default:
        return one;
    }
  };
  return body.map(statement);
}

/**
 * Gives each local its own name, or else the first of the others, that is free where it can be seen. The policy's own names go first.
 * Locals of one shape in blocks that lie apart share a name, and become one variable.
 */
export function nameLocals(
  params: readonly Variable[],
  body: Block,
  otherNames: (local: Variable) => Candidates,
): { body: Block; locals: Variable[] } {
  const everywhere = { first: 0, last: Infinity };
  const holders = new Map(params.map((variable) => [spellingKey(variable.name), { variable, scopes: [everywhere] }]));
  const scopes = scopesIn(body);
  const names = new Map<Variable, Variable>();
  const counts = new Map<string, number>();
  const claim = (local: Variable, name: string | undefined): boolean => {
    if (name === undefined) return false;
    const [key, scope] = [spellingKey(name), scopes.get(local) as Extent];
    const holder = holders.get(key) ?? { variable: name === local.name ? local : { ...local, name }, scopes: [] };
    if (holder.scopes.some((other) => overlap(other, scope))) return false;
    if (holder.scopes.length > 0 && shapeOf(holder.variable.type) !== shapeOf(local.type)) return false;
    holder.scopes.push(scope);
    holders.set(key, holder);
    names.set(local, holder.variable);
    return true;
  };
  for (const local of scopes.keys()) if (local.declared) claim(local, local.name);
  for (const local of scopes.keys()) {
    if (names.has(local) || claim(local, local.name) || otherNames(local).some((name) => claim(local, name))) continue;
    let count = counts.get(local.name) ?? 0;
    while (!claim(local, nth(local.name, count))) count++;
    counts.set(local.name, count);
  }
  const isChanged = [...names].some(([local, named]) => local !== named);
  return { body: isChanged ? renamed(body, names) : body, locals: [...new Set(names.values())] };
}
