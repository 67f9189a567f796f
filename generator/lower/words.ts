import { constraintCheck } from "../check/constraints.ts";
import { nameFor } from "../compose/names.ts";
import { groupBy } from "../group.ts";
import { constrainedTypes } from "../ir/constraints.ts";
import type { Expr } from "../ir/expr.ts";
import type { Func, Policy } from "../ir/policy.ts";
import { shapeOf } from "../ir/type.ts";
import { type Candidates, Namer, sharedName } from "./namer.ts";
import { visitPlaces } from "./origins.ts";
import type { Words } from "./program.ts";
import { TypeWords } from "./type-words.ts";

interface Use {
  readonly caller: Func;
  readonly row: string | undefined;
  readonly args: readonly Expr[];
}

function usesIn(bodies: ReadonlyMap<Func, Expr>): Map<Func, Use[]> {
  const uses = new Map<Func, Use[]>(Array.from(bodies.keys(), (func) => [func, []]));
  for (const [caller, body] of bodies) {
    visitPlaces(body, caller.name, (expr, { row }) => {
      if (expr.kind === "call") uses.get(expr.func)?.push({ caller, row, args: expr.args });
    });
  }
  return uses;
}

/** What the check of each constrained input is called: after that input. */
function checkNames({ inputs, decisions, bindings }: Policy, types: TypeWords): Map<Func, string> {
  const fields = new Set([...inputs, ...decisions.flatMap((decision) => decision.inputs)]);
  const all = [...Array.from(fields, ({ declared }) => declared), ...bindings.documents.map(({ content }) => content)];
  return new Map(
    Array.from(groupBy(all.flatMap(constrainedTypes), constraintCheck)).flatMap(([check, checked]) => {
      const name = sharedName(checked.map((type) => types.reader(type).replace(/ or null$/, "")));
      return check && name ? [[check, `is valid ${name}`]] : [];
    }),
  );
}

/**
 * Of functions with one name, the one that is called most keeps it. The others are told apart by who calls them, by
 * what they take, or by the row that they serve.
 */
function nameFunctions(policy: Policy, bodies: ReadonlyMap<Func, Expr>, types: TypeWords): Namer<Func> {
  const namer = new Namer<Func>();
  const checks = checkNames(policy, types);
  const plain = (func: Func): string => checks.get(func) ?? func.name;
  const uses = usesIn(bodies);
  const twins = groupBy(bodies.keys(), plain);
  const candidates = (func: Func): Candidates => {
    const [name, own] = [plain(func), uses.get(func) ?? []];
    const others = twins.get(name) ?? [];
    const after = (word: string, names: Iterable<string>): string | undefined => {
      const shared = sharedName(names, "and");
      return shared && `${name} ${word} ${shared}`;
    };
    const at = func.params.findIndex(({ type }, index) =>
      others.some(({ params }) => shapeOf(params[index]?.type ?? type) !== shapeOf(type)),
    );
    const telling = func.params[at]?.type;
    return [
      name,
      after("for", new Set(own.map(({ caller }) => plain(caller).replace(/^is valid /, "")))),
      telling && `${name} of ${types.held(telling)}`,
      telling?.nullable ? `${name} of ${types.held(telling)} or null` : undefined,
      after("of", new Set(own.flatMap(({ args }) => args.slice(Math.max(0, at)).slice(0, 1).map(nameFor)))),
      after("in", new Set(own.map(({ row, caller }) => row ?? caller.name))),
    ];
  };

  const { decisions, bindings } = policy;
  for (const { func, name } of decisions) namer.of(func, () => [name, `${name} decision`]);
  for (const { name, value, shell } of bindings.entries) {
    if (value) namer.of(value, () => [name, `${name} entry`]);
    if (shell) namer.of(shell.func, () => [name, `${name} command`]);
  }
  const asked = new Map(decisions.map(({ name, span }) => [name, span]));
  for (const [name, all] of twins) {
    const [first, second] = all
      .map((func) => ({ func, count: uses.get(func)?.length ?? 0 }))
      .sort((a, b) => b.count - a.count);
    if (first && second && first.count > second.count && !asked.has(name))
      namer.of(first.func, () => candidates(first.func));
  }
  namer.settle(
    Array.from(bodies.keys(), (func) => [
      func,
      asked.get(func.name) === func.span ? [`${func.name} rule`] : candidates(func),
    ]),
  );
  return namer;
}

/** Names the functions in `bodies`, which are all that a target may print, and the types that they use. */
export function chooseWords(policy: Policy, bodies: ReadonlyMap<Func, Expr>): Words {
  const types = new TypeWords(policy, bodies);
  const functions = nameFunctions(policy, bodies, types);
  return {
    func: (func) => functions.of(func, () => [func.name]),
    held: (type) => types.held(type),
    reader: (type) => types.reader(type),
    field: (field) => types.field(field),
    shown: (type, side) => types.shown(type, side),
  };
}
