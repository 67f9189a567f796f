import type { Ast } from "../../feel/ast.ts";
import { feelName } from "../../feel/print.ts";
import type { KnownNames } from "../../feel/scanner.ts";
import { freeNames, namesInType, partsOf, testOperands } from "../../feel/walk.ts";
import { expressionIn, type Feel, knownNames, spanWithin, testsIn } from "../../foreign/feel.ts";
import { type Fit, fitFeel, fitFor, fitted } from "../declared.ts";
import {
  type Body,
  bodiesIn,
  type Declared,
  type Definition,
  type Draft,
  type DraftColumn,
  type DraftTable,
  type Shape,
} from "../draft.ts";
import { shapesIn } from "../schema.ts";
import { feelType } from "../shape.ts";
import { infer, inferTests, type Locals, type World, withLocal } from "./expression.ts";
import { Learner } from "./learn.ts";

/** Every name that the draft declares, for the parser. */
export function namesOf({ inputs, definitions }: Draft): KnownNames {
  const shapes = [...inputs.values()].map(({ shape }) => shape);
  const names = definitions.flatMap(({ name, aliases, parameters = new Map(), body }) => {
    shapes.push(...parameters.values());
    const inner = bodiesIn(body).flatMap((one) =>
      one.kind === "context"
        ? [...one.entries.keys()]
        : one.kind === "table"
          ? one.outputs.map((output) => output.name)
          : [],
    );
    return [name, ...aliases.keys(), ...parameters.keys(), ...inner];
  });
  const fields = shapes.flatMap((shape) => shapesIn(shape, "")).flatMap(([shape]) => [...(shape.fields?.keys() ?? [])]);
  return knownNames([...inputs.keys(), ...names, ...fields]);
}

interface Edit {
  readonly start: number;
  readonly length: number;
  readonly text: string;
}

type Edits = Edit[];

function applyEdits(text: string, edits: Edits): string {
  return edits
    .toSorted((a, b) => b.start - a.start || b.length - a.length)
    .reduce((all, edit) => all.slice(0, edit.start) + edit.text + all.slice(edit.start + edit.length), text);
}

/** In a boolean column, a cell that does not mention `?` would be compared with the column's value. */
function keepAsCondition(cell: Feel | undefined): void {
  if (!cell?.isCondition || /\?|^(!= )?(true|false|null)$/.test(cell.text.replace(/"(?:[^"\\]|\\.)*"/g, ""))) return;
  cell.text = `(${cell.text}) and ? = ?`;
}

/** One walk over a draft's logic. It finds the inputs that are used, and rewrites other names to those of the policy. */
export class ModelWalk {
  readonly used = new Set<string>();
  readonly called = new Set<Definition>();
  /** The table columns that test each shape. */
  readonly columns = new Map<Shape, DraftColumn[]>();
  private readonly draft: Draft;
  private readonly learner: Learner;
  private readonly known: KnownNames;
  private readonly byName: ReadonlyMap<string, Definition>;
  private readonly results = new Map<Definition, Shape>();

  constructor(draft: Draft, learner = new Learner()) {
    this.draft = draft;
    this.learner = learner;
    this.known = namesOf(draft);
    this.byName = new Map(draft.definitions.map((definition) => [definition.name, definition]));
    for (const definition of draft.definitions) this.resultOf(definition);
  }

  private resultOf(definition: Definition): Shape {
    if (!this.results.has(definition)) {
      // A circle sees this stand-in, and the compiler then refuses it.
      this.results.set(definition, {});
      this.results.set(
        definition,
        this.body(definition.body, (name) => definition.parameters?.get(name), definition),
      );
    }
    return this.results.get(definition) ?? {};
  }

  /** `refit` is told of each argument that has to become a list, or the item of one. */
  private invoke(
    callee: Definition | undefined,
    args: readonly (readonly [string | undefined, Shape])[],
    refit: (index: number, fit: Fit, declared: Declared) => void,
  ): Shape | undefined {
    if (!callee?.parameters) return undefined;
    this.called.add(callee);
    const result = this.resultOf(callee);
    const names = [...callee.parameters.keys()];
    for (const [index, [given, shape]] of args.entries()) {
      const name = given ?? names[index] ?? "";
      const [parameter, declared] = [callee.parameters.get(name), callee.declaredParameters?.get(name)];
      const fit = fitFor(declared?.shape, shape);
      if (fit && declared) refit(index, fit, declared);
      if (parameter) this.learner.pass(fitted(fit, shape), parameter);
    }
    return this.learner.copy(result);
  }

  private world(feel: Feel, owner: Definition, edits: Edits): World {
    const { draft, learner, byName, used } = this;
    const replace = (ast: Ast, name: string, text: string): void => {
      const length = /^`(?:[^`\\]|\\.)*`/.exec(ast.text)?.[0].length ?? name.length;
      edits.push({ start: ast.span.start, length, text });
    };
    const refit = ({ span: { start, end } }: Ast, fit: Fit): void => {
      edits.push({ start, length: 0, text: "{given: " });
      edits.push({ start: end, length: 0, text: `, fitted: ${fitFeel(fit, "given")}}.fitted` });
    };
    return {
      learner,
      refit,
      spellOut: (type) => {
        for (const { name, span } of namesInType(type)) {
          const shape = draft.typeNamed?.(name);
          if (shape) edits.push({ start: span.start, length: span.end - span.start, text: feelType(shape) });
        }
      },
      knows: (name) => owner.aliases.has(name) || byName.has(name) || draft.inputs.has(name),
      global: (ast) => {
        const { name, field } = owner.aliases.get(ast.name) ?? { name: ast.name };
        if (name !== ast.name || field) replace(ast, ast.name, [name, field ?? []].flat().map(feelName).join("."));
        const decision = byName.get(name);
        if (decision && (decision !== owner || owner.aliases.has(name))) {
          return field ? learner.field(this.resultOf(decision), field) : this.resultOf(decision);
        }
        const head = /^[^.`]+(?=\.)/.exec(ast.text)?.[0];
        if (head && !draft.inputs.has(name)) {
          // A parameter elsewhere has this dotted name; here it is a record's field.
          edits.push({ start: ast.span.start, length: head.length, text: `\`${head}\`` });
          return {};
        }
        if (owner.parameters || name === "?") return {};
        if (!draft.inputs.has(name))
          draft.inputs.set(name, { shape: {}, span: spanWithin(feel, name), isImplied: true });
        used.add(name);
        return draft.inputs.get(name)?.shape ?? {};
      },
      apply: (ast, item) => {
        const callee = byName.get(owner.aliases.get(ast.name)?.name ?? ast.name);
        const args = [...(callee?.parameters?.keys() ?? [])].map((name) => [name, item()] as const);
        this.invoke(callee, args, () => undefined);
      },
      call: (ast, args) => {
        const name = owner.aliases.get(ast.name)?.name ?? ast.name;
        if (!byName.get(name)?.parameters) return undefined;
        if (name !== ast.name) replace(ast, ast.name, feelName(name));
        return this.invoke(
          byName.get(name),
          args.map((shape, index) => [ast.named[index]?.name, shape]),
          (index, fit) => refit(partsOf(ast)[index] as Ast, fit),
        );
      },
    };
  }

  private expression(feel: Feel, locals: Locals, owner: Definition): Shape {
    const ast = expressionIn(feel.text, this.known);
    const edits: Edits = [];
    const shape = ast ? infer(ast, locals, this.world(feel, owner, edits)) : {};
    feel.text = applyEdits(feel.text, edits);
    return shape;
  }

  private cell(feel: Feel, column: DraftColumn, subject: Shape, locals: Locals, owner: Definition): void {
    const testsOf = (): Parameters<typeof inferTests>[1] => testsIn(feel.text, this.known)?.tests ?? [];
    const edits: Edits = [];
    if (column.variable && feel.text.includes(column.variable)) {
      for (const { ast } of testsOf()
        .flatMap(testOperands)
        .flatMap((root) => freeNames(root))) {
        if (ast.kind === "name" && ast.name === column.variable)
          edits.push({ start: ast.span.start, length: ast.text.length, text: "?" });
      }
      feel.text = applyEdits(feel.text, edits);
      edits.length = 0;
    }
    inferTests(subject, testsOf(), locals, this.world(feel, owner, edits));
    feel.text = applyEdits(feel.text, edits);
  }

  private table(table: DraftTable, locals: Locals, owner: Definition): Shape {
    const { learner } = this;
    /** Large tables repeat their cells, so each text is read once. */
    const eachText = (cells: readonly (Feel | undefined)[], read: (feel: Feel) => void): void => {
      const rewritten = new Map<string, string>();
      for (const feel of cells.filter((one) => one !== undefined)) {
        const { text } = feel;
        if (!rewritten.has(text)) read(feel);
        feel.text = rewritten.get(text) ?? feel.text;
        rewritten.set(text, feel.text);
      }
    };
    for (const [index, column] of table.columns.entries()) {
      const subject = this.expression(column.feel, locals, owner);
      this.columns.set(subject, [...(this.columns.get(subject) ?? []), column]);
      // Cells outrank the column's type, which Camunda's editor sets to `string` until someone changes it.
      eachText(
        table.rows.map(({ tests }) => tests[index]),
        (feel) => this.cell(feel, column, subject, locals, owner),
      );
      learner.expect(subject, column.shape);
      if (subject.kind === "boolean") for (const { tests } of table.rows) keepAsCondition(tests[index]);
    }
    const fields = table.outputs.map(({ name }, index): [string, Shape] => {
      const shapes: Shape[] = [];
      eachText(
        table.rows.map(({ results }) => results[index]),
        (feel) => shapes.push(this.expression(feel, locals, owner)),
      );
      return [name, learner.merge(shapes)];
    });
    const row: Shape = fields.length === 1 && fields[0] ? fields[0][1] : { kind: "object", fields: new Map(fields) };
    return /COLLECT$|ORDER/.test(table.hit)
      ? { kind: "array", items: row }
      : table.hit === "COLLECT COUNT"
        ? { kind: "number" }
        : row;
  }

  private body(body: Body, outer: Locals, owner: Definition): Shape {
    const found = this.value(body, outer, owner);
    body.fit = fitFor(body.declared?.shape, found);
    const shape = fitted(body.fit, found);
    return body.declared ? this.learner.expect(shape, body.declared.shape) : shape;
  }

  private value(body: Body, outer: Locals, owner: Definition): Shape {
    if (body.kind === "expression") return this.expression(body.feel, outer, owner);
    if (body.kind === "table") return this.table(body, outer, owner);
    if (body.kind === "invoke") {
      body.callee.text = owner.aliases.get(body.callee.text)?.name ?? body.callee.text;
      const args = [...body.args].map(([name, arg]) => [name, this.body(arg, outer, owner)] as const);
      const refit = (index: number, fit: Fit, declared: Declared): void => {
        Object.assign([...body.args.values()][index] ?? {}, { fit, declared });
      };
      return this.invoke(this.byName.get(body.callee.text), args, refit) ?? {};
    }
    const fields = new Map<string, Shape>();
    let locals = outer;
    for (const [name, entry] of body.entries) {
      const shape = this.body(entry, locals, owner);
      fields.set(name, shape);
      locals = withLocal(locals, name, shape);
    }
    return body.result ? this.body(body.result, locals, owner) : { kind: "object", fields };
  }
}
