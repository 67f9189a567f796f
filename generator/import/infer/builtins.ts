import { BUILTINS } from "../../check/builtins/index.ts";
import { formsFor, inOrder, itemSort, type Kind, parameterAt, type Signature } from "../../check/builtins/signature.ts";
import type { Ast } from "../../feel/ast.ts";
import { partsOf } from "../../feel/walk.ts";
import { fitFor, fitted } from "../declared.ts";
import type { Shape } from "../draft.ts";
import { builtInShape } from "../shape.ts";
import type { World } from "./expression.ts";
import type { Learner } from "./learn.ts";

/** The kinds that FEEL names otherwise. */
const TYPE_NAMES: Readonly<Partial<Record<Kind, string>>> = {
  whole: "integer",
  instant: "date-time",
  months: "year-month-duration",
};

function shapeOf(kind: Kind, first: Shape, learner: Learner): Shape {
  if (kind === "same") return first;
  if (kind === "item") return learner.item(first);
  const item = itemSort(kind);
  if (item) return { kind: "array", items: shapeOf(item, first, learner) };
  return builtInShape(TYPE_NAMES[kind] ?? kind) ?? {};
}

function learn(arg: Shape, kinds: readonly Kind[], first: Shape, learner: Learner): void {
  const [kind = "any"] = kinds;
  const like = shapeOf(kind, first, learner);
  if (kind === "item") learner.compare(like, arg, false);
  else if (kind === "same") learner.expect(like, learner.expect(arg, like));
  else if (kinds.length === 1 || kind === "date") learner.expect(arg, like);
  // Any of several will do, so it is a number only unless another use says otherwise.
  else if (kind === "number") learner.use(arg).isOrdered = true;
  else if (kind === "number[]") learner.use(learner.item(arg)).isOrdered = true;
  if (kind === "whole") learner.whole.need(arg);
}

/** A list or a single value, if all of a built-in's forms agree on that. */
function wantedBy(forms: readonly Signature[], index: number): Shape | undefined {
  const kinds = forms.flatMap((form) => parameterAt(form, index).kinds);
  if (kinds.every((kind) => kind === "list" || itemSort(kind))) return { kind: "array" };
  return kinds.every((kind) => /^(text|number|whole|boolean|date|time|instant)$/.test(kind))
    ? { kind: "string" }
    : undefined;
}

/** What a built-in gives, by its signature. `parts` are the shapes of its arguments, which learn from it too. */
export function inferBuiltIn(ast: Ast & { kind: "call" }, parts: readonly Shape[], world: World): Shape {
  const { learner } = world;
  const names = ast.named.map(({ name }) => name);
  const forms = formsFor(BUILTINS.get(ast.name) ?? [], ast.args.length, names);
  // Of `min(list)` and `min(values...)`, a value that is known to be no list takes the second.
  const form = parts[0]?.kind && parts[0].kind !== "array" ? forms.at(-1) : forms[0];
  if (!form) return {};
  const given = partsOf(ast).map((part, index) => ({ name: names[index] ?? "", part, shape: parts[index] ?? {} }));
  const args = (names.length > 0 ? inOrder(form, given) : given).map((one, index) => {
    // A list that is not of one gives null, which an optional parameter would take for being left out.
    const fit = one && index < form.arity[0] ? fitFor(wantedBy(forms, index), one.shape) : undefined;
    if (one && fit) world.refit(one.part, fit);
    return fitted(fit, one?.shape ?? {});
  });
  const [first = {}] = args;
  for (const [index, arg] of args.entries()) {
    learn(arg, parameterAt(form, index).kinds, first, learner);
    if (form.gives === "same" && index >= form.parameters.length) learn(arg, ["same"], first, learner);
  }
  const gives = shapeOf(form.gives, first, learner);
  return form.gives === "same" || form.gives === "item" ? learner.copy(gives) : gives;
}
