import {
  type Binding,
  bind,
  call,
  choose,
  compare,
  field,
  integer,
  literal,
  op,
  or,
  read,
  someValue,
  text,
  unwrap,
  wrap,
} from "../compose/build.ts";
import { groupBy } from "../group.ts";
import type { Expr, Variable } from "../ir/expr.ts";
import type { Func } from "../ir/policy.ts";
import { type Step, stepsTo } from "../ir/steps.ts";
import { BOOLEAN, listType, orNull, recordType, requiredField, shapeOf, TEXT } from "../ir/type.ts";
import { hull } from "./merge.ts";

// Many decisions that each use many others share one function, a worksheet. Going backward it marks the steps that the
// wanted decision needs, and going forward it works out just those. So each step is written once and done at most
// once, and calls do not nest, however long the chain is and however often it forks and joins.

/** The sets of `steps` that have nothing to do with each other. */
function apart(steps: readonly Step[]): Step[][] {
  const leaders = new Map<Step, Step>();
  const leaderOf = (step: Step): Step => {
    let leader = step;
    for (let next = leaders.get(leader); next; next = leaders.get(leader)) leader = next;
    if (leader !== step) leaders.set(step, leader);
    return leader;
  };
  for (const step of steps) {
    for (const used of step.uses) {
      const [own, other] = [leaderOf(step), leaderOf(used)];
      if (own !== other) leaders.set(own, other);
    }
  }
  return [...groupBy(steps, leaderOf).values()];
}

/** The marks, and then the steps. `inputs` has the parameter that stands for each input. */
function lines(
  steps: readonly Step[],
  isWanted: (step: Step) => Expr[],
  inputs: ReadonlyMap<Variable, Variable>,
): Binding[] {
  const users = new Map<Step, Expr[]>(steps.map((step) => [step, []]));
  const [marks, values] = [[] as Binding[], [] as Binding[]];
  const argument = (param: Variable): Expr => {
    const given = read(inputs.get(param) ?? param);
    return param.type.nullable ? given : unwrap(given);
  };
  for (const step of steps.toReversed()) {
    const { variable, rule, uses } = step;
    const mark = { name: `needs ${variable.name}`, type: BOOLEAN, declared: true };
    marks.push({ variable: mark, value: or([...isWanted(step), ...(users.get(step) ?? [])]) });
    for (const used of uses) users.get(used)?.push(read(mark));
    const blank = literal(someValue(variable.type), variable.type);
    values.push({ variable, value: choose(read(mark), call(rule, rule.params.map(argument)), blank) });
  }
  return [...marks, ...values.reverse()];
}

function addWorksheet(steps: readonly Step[], asked: ReadonlyMap<Step, Func>, bodies: Map<Func, Expr>): void {
  const answers = steps.filter((step) => asked.has(step));
  const [first, last] = [answers[0], answers.at(-1)] as [Step, Step];
  // An input that the wanted decision lacks is null, and no step that is done reads it.
  const takers = groupBy(
    answers.flatMap(({ inputs }) => [...inputs]),
    (input) => input,
  );
  const inputs = new Map(
    Array.from(takers, ([input, all]) => [input, { ...input, type: orNull(input.type, all.length < answers.length) }]),
  );
  const wanted = { name: "wanted decision", type: TEXT };
  const isWanted = (step: Step): Expr[] =>
    asked.has(step) ? [compare("=", read(wanted), text(step.variable.name))] : [];

  // The answers of one shape go back in one list.
  const columns = Array.from(groupBy(answers, ({ variable }) => shapeOf(variable.type)).values(), (column) => {
    const variables = column.map(({ variable }) => variable);
    const type = listType(variables.map((one) => one.type).reduce(hull), column.length);
    const list: Expr = { kind: "list", type, args: variables.map(read) };
    return { column, list, name: `like ${variables[0]?.name}` };
  });
  const result = { ...recordType(columns.map(({ name, list }) => requiredField(name, list.type))), name: "answers" };
  const body = bind(lines(steps, isWanted, inputs), {
    kind: "record",
    type: result,
    args: columns.map(({ list }) => list),
  });
  const sheet: Func = {
    name: `${first.variable.name} to ${last.variable.name}`,
    description: "Works out the wanted decision and those that it uses. The other answers are blanks.",
    params: [wanted, ...inputs.values()],
    result,
    body,
    span: first.rule.span,
  };
  bodies.set(sheet, body);

  for (const [index, { column }] of columns.entries()) {
    for (const [at, step] of column.entries()) {
      const args = Array.from(inputs, ([input, { type }]) =>
        !step.inputs.has(input) ? literal(null, type) : type.nullable ? wrap(read(input)) : read(input),
      );
      const all = field(call(sheet, [text(step.variable.name), ...args]), index);
      bodies.set(asked.get(step) as Func, op("at", step.variable.type, all, integer(at)));
    }
  }
}

/** The bodies of these decisions' functions, and of the worksheets that they call. */
export function worksheetBodies(asked: ReadonlyMap<Step, Func>): Map<Func, Expr> {
  const bodies = new Map<Func, Expr>();
  for (const steps of apart(stepsTo([...asked.keys()]))) addWorksheet(steps, asked, bodies);
  return bodies;
}
