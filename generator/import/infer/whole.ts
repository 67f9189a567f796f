import type { Shape } from "../draft.ts";

const MAX_DEPTH = 20;

/** Traces positions, lengths and exponents, which have to be whole, back to the numbers that they are made from. */
export class WholeNumbers {
  private readonly needed = new Set<Shape>();
  private readonly flows: (readonly [to: Shape, from: Shape])[] = [];

  need(shape: Shape): void {
    this.needed.add(shape);
  }

  /** `shape` is whole if its sources are, and so is each of its fields and items. */
  derive(shape: Shape, sources: readonly Shape[]): Shape {
    for (const source of sources) this.flows.push([shape, source]);
    return shape;
  }

  all(): ReadonlySet<Shape> {
    const sources = new Map<Shape, Set<Shape>>();
    const link = (to: Shape | undefined, from: Shape | undefined, depth: number): void => {
      if (!to || !from || to === from || depth > MAX_DEPTH || sources.get(to)?.has(from)) return;
      sources.set(to, (sources.get(to) ?? new Set<Shape>()).add(from));
      link(to.items, from.items, depth + 1);
      for (const [name, field] of to.fields ?? []) link(field, from.fields?.get(name), depth + 1);
    };
    if (this.needed.size > 0) for (const [to, from] of this.flows) link(to, from, 0);
    const whole = new Set(this.needed);
    for (const shape of whole) for (const source of sources.get(shape) ?? []) whole.add(source);
    return whole;
  }
}
