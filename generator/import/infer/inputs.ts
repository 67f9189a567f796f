import { Faults, type Span } from "../../diagnostic.ts";
import type { Json } from "../../ir/type.ts";
import { addNote, type Draft, type DraftColumn, type Keywords, type Shape } from "../draft.ts";
import { shapesIn } from "../schema.ts";
import { isNumeric, Learner } from "./learn.ts";
import { ModelWalk } from "./model.ts";

/** A column's type and values hold for its input only if every column that tests the input has them. */
function adoptColumns(shape: Shape, columns: readonly DraftColumn[], learner: Learner): void {
  const shapes = columns.map((column) => column.shape);
  const [first] = shapes;
  if (!first || shape.exact) return;
  shape.fallback ??=
    shapes.every(({ fallback }) => fallback !== undefined) && shape.kind === first.kind ? first.fallback : undefined;
  const isWhole = shapes.every(({ kind }) => kind === "integer") && !learner.use(shape).meetsFraction;
  if (isWhole && isNumeric(shape) && learner.isGuessed(shape)) shape.kind = "integer";
  if (shapes.every(({ unstated, allowed }) => unstated || allowed) && !shape.allowed)
    shape.unstated ??= shapes.find(({ unstated }) => unstated)?.unstated;
  if (shape.allowed || shape.format || shapes.some((one) => !one.allowed || isNumeric(one) !== isNumeric(shape)))
    return;
  if (shapes.every(({ allowed }) => allowed?.enum)) {
    shape.allowed = { enum: [...new Set(shapes.flatMap(({ allowed }) => allowed?.enum as Json[]))] };
  } else if (shapes.every(({ allowed }) => JSON.stringify(allowed) === JSON.stringify(first.allowed))) {
    shape.allowed = first.allowed;
  }
}

function finish(shape: Shape, path: string, span: Span, draft: Draft, learner: Learner): void {
  const use = learner.use(shape);
  const quoted = JSON.stringify(path);
  if (shape.exact) return;
  if (shape.kind === "array" && !shape.items) finish(learner.item(shape), `${path}[]`, span, draft, learner);
  if (!shape.kind && use.isOrdered) shape.kind = "number";
  if (!shape.kind) {
    shape.kind = "string";
    addNote(draft, span, `nothing shows the type of ${quoted}, so it is text`, "change it in schema.json if it is not");
  }
  const listed = new Set(shape.allowed?.enum as Json[] | undefined);
  const unlisted = listed.size > 0 ? [...use.texts].filter((text) => !listed.has(text)) : [];
  if (unlisted.length === 0) return;
  shape.allowed = { enum: [...listed, ...unlisted] };
  addNote(
    draft,
    span,
    `${quoted} is compared with ${JSON.stringify(unlisted[0])}, so that is added to its allowed values`,
  );
}

/** Whether every value that `inner` allows is plainly one of `outer`'s. */
function isWithin(inner: Keywords | undefined, outer: Keywords | undefined): boolean {
  if (!inner?.enum || !outer?.enum) return !!outer && JSON.stringify(inner) === JSON.stringify(outer);
  const values = new Set(outer.enum as Json[]);
  return (inner.enum as Json[]).every((value) => values.has(value));
}

/** Only an input can be refused, so a column's own values are enforced no further than its input has them. */
function noteColumns(draft: Draft, walk: ModelWalk): void {
  for (const [subject, columns] of walk.columns) {
    for (const { shape, feel } of columns) {
      if ((!shape.allowed && !shape.unstated) || subject.unstated || isWithin(subject.allowed, shape.allowed)) continue;
      const message = `the values allowed for the column ${feel.text} are not enforced: any other value is tested too`;
      addNote(draft, feel.span, message, "only an input is held to its values; add a row for the others");
    }
  }
}

/** Gives every input a type. */
export function inferInputs(draft: Draft, isLoose: boolean): void {
  const learner = new Learner();
  // What a later expression shows about an input reaches the earlier ones on the second walk.
  new ModelWalk(draft, learner);
  const walk = new ModelWalk(draft, learner);

  const roots: (readonly [string, Shape, Span])[] = [];
  const declaresInputs = [...draft.inputs.values()].some(({ isLabel, isImplied }) => !isLabel && !isImplied);
  for (const [name, { shape, span, isLabel, isImplied }] of draft.inputs) {
    if (isImplied && declaresInputs) {
      addNote(
        draft,
        span,
        `nothing is named ${JSON.stringify(name)}, so it is one more input`,
        "if it is text, quote it",
      );
    }
    if (isLabel && !walk.used.has(name)) {
      draft.inputs.delete(name);
      addNote(draft, span, `${JSON.stringify(name)} is only a label on the diagram: no expression reads it`);
    } else roots.push([name, shape, span]);
  }
  for (const definition of draft.definitions) {
    for (const [name, shape] of definition.parameters ?? []) {
      // A function that is called takes the types of its arguments. They are held to the declared ones as it is compiled.
      if (walk.called.has(definition) && !shape.exact) definition.parameters?.set(name, {});
      else roots.push([name, shape, definition.span]);
    }
  }
  const faults = new Faults();
  const whole = learner.whole.all();
  for (const [name, root, span] of roots) {
    for (const [shape, path] of shapesIn(root, name)) {
      adoptColumns(shape, walk.columns.get(shape) ?? [], learner);
      finish(shape, path, span, draft, learner);
      if (whole.has(shape) && shape.kind === "number" && !shape.exact) {
        shape.kind = "integer";
        addNote(draft, span, `${JSON.stringify(path)} makes an exponent, a position or a count, so it has to be whole`);
      }
      if (shape.unstated && !shape.exact) {
        const cause = `the values allowed for ${JSON.stringify(path)} are neither a list of texts or numbers nor one range of numbers`;
        if (isLoose) addNote(draft, shape.unstated, `${cause}, so they are not enforced`);
        else faults.add(shape.unstated, cause, "change them, or import with --loose to accept any value of its type");
      }
    }
  }
  faults.throwIfAny();
  noteColumns(draft, walk);
}
