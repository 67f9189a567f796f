import type { Shape } from "../draft.ts";
import { WholeNumbers } from "./whole.ts";

/** What a model's logic shows about a value. */
export interface Use {
  /** It is compared with a number that has places. */
  meetsFraction: boolean;
  /** It is ordered or added, which makes it a number unless something says otherwise. */
  isOrdered: boolean;
  /** The texts that it is compared with. */
  readonly texts: Set<string>;
}

export function isNumeric({ kind }: Shape): boolean {
  return kind === "number" || kind === "integer";
}

/** Fills in the shapes that the source left open, from how their values are used. */
export class Learner {
  readonly whole = new WholeNumbers();
  private readonly uses = new WeakMap<Shape, Use>();
  private readonly constants = new WeakMap<Shape, string | number>();
  private readonly guessed = new WeakSet<Shape>();

  use(shape: Shape): Use {
    let use = this.uses.get(shape);
    if (!use) {
      use = { meetsFraction: false, isOrdered: false, texts: new Set() };
      this.uses.set(shape, use);
    }
    return use;
  }

  isGuessed(shape: Shape): boolean {
    return this.guessed.has(shape);
  }

  text(value: string): Shape {
    const shape: Shape = { kind: "string" };
    this.constants.set(shape, value);
    return shape;
  }

  number(digits: string): Shape {
    const shape: Shape = { kind: "number" };
    this.use(shape).meetsFraction = !Number.isInteger(Number(digits));
    this.constants.set(shape, Number(digits));
    return shape;
  }

  /** `shape` is of the same type as `like`. */
  expect(shape: Shape, like: Shape, depth = 0): Shape {
    if (shape === like || shape.exact || depth > 20) return shape;
    if (!shape.kind && like.kind) {
      shape.kind = isNumeric(like) ? "number" : like.kind;
      shape.format = like.format;
      this.guessed.add(shape);
    }
    // Camunda's type `date` also stands for instants.
    if (shape.format === "date" && like.format === "date-time" && this.guessed.has(shape)) shape.format = like.format;
    if (like.items && shape.kind === "array") this.expect(this.item(shape), like.items, depth + 1);
    for (const [name, field] of shape.kind === "object" ? (like.fields ?? []) : []) {
      this.expect(this.field(shape, name), field, depth + 1);
    }
    return shape;
  }

  /** The same value, with a shape of its own. */
  copy(source: Shape): Shape {
    return this.whole.derive(this.expect({}, source), [source]);
  }

  /** A value that is any of these, which are all of one type. */
  merge(shapes: readonly Shape[]): Shape {
    const result = shapes.reduce((all, one) => this.whole.derive(this.expect(all, one), [one]), {});
    for (const shape of shapes) this.expect(shape, result);
    return result;
  }

  /** `argument` is passed for `parameter`, so it is used in every way that the parameter is. */
  pass(argument: Shape, parameter: Shape): void {
    this.expect(argument, parameter);
    this.whole.derive(parameter, [argument]);
    const [mine, theirs] = [this.use(argument), this.use(parameter)];
    for (const flag of ["meetsFraction", "isOrdered"] as const) mine[flag] ||= theirs[flag];
  }

  compare(a: Shape, b: Shape, isOrdered: boolean): void {
    for (const [shape, other] of [
      [a, b],
      [b, a],
    ] as const) {
      if (this.constants.has(shape)) continue;
      const constant = this.constants.get(other);
      const use = this.use(shape);
      this.expect(shape, other);
      use.isOrdered ||= isOrdered;
      use.meetsFraction ||= this.use(other).meetsFraction;
      if (typeof constant === "string" && !isOrdered) use.texts.add(constant);
    }
  }

  item(list: Shape): Shape {
    if (this.expect(list, { kind: "array" }).kind !== "array") return {};
    list.items ??= {};
    return list.items;
  }

  /** A record whose type is only guessed gains each field that is read. */
  field(record: Shape, name: string): Shape {
    if (record.kind === "array") return { kind: "array", items: this.field(this.item(record), name) };
    this.expect(record, { kind: "object" });
    if (record.kind === "object" && this.guessed.has(record) && !record.fields?.has(name)) {
      record.fields = (record.fields ?? new Map()).set(name, {});
    }
    return record.fields?.get(name) ?? (record.format && /^[a-z]+$/.test(name) ? { kind: "number" } : {});
  }
}
