import { and, bind, choose, integer, op, part, read, TRUE } from "../compose/build.ts";
import type { Collect, Expr, Fold, Loop, Part, Some } from "../ir/expr.ts";
import { BOOLEAN, type NumberType } from "../ir/type.ts";
import { children, freeVariables } from "../ir/walk.ts";

// A loop over a list that another loop builds can take each item as it comes, so that no list is built between them.

export function usesIndex(loop: Expr & Loop): boolean {
  return loop.index !== undefined && freeVariables(children(loop)).includes(loop.index);
}

/** The step of `loop`, for the items that `earlier` would have put in its list. */
export function stepAfter(earlier: Part, loop: Collect): Part {
  const { item, type, part: step } = loop;
  const steps: Expr = earlier.spread
    ? { ...loop, list: earlier.value }
    : bind([{ variable: item, value: earlier.value }], { kind: "gather", type, parts: [step] });
  return part(steps, earlier.when, true);
}

/** The same for a search. */
export function testAfter(earlier: Part, loop: Some): Expr {
  const { value, when = TRUE, spread } = earlier;
  return and([when, spread ? { ...loop, list: value } : bind([{ variable: loop.item, value }], loop.test)]);
}

/** One loop that does the work of `loop` and of `source`, which builds its list. */
export function fused(loop: Collect | Some | Fold, source: Collect): Expr | undefined {
  if (usesIndex(loop)) return undefined;
  const { list, item, index, part: earlier } = source;
  if (loop.kind === "collect") return { ...loop, list, item, index, part: stepAfter(earlier, loop) };
  if (loop.kind === "some") return { ...loop, type: BOOLEAN, list, item, index, test: testAfter(earlier, loop) };
  if (loop.running || earlier.spread) return undefined;
  const step = bind([{ variable: loop.item, value: earlier.value }], loop.step);
  return { ...loop, list, item, index, step: choose(earlier.when ?? TRUE, step, read(loop.total), step.type) };
}

/** How many items `source` would build. */
export function counted({ list, item, index, part: { when, spread } }: Collect, size: NumberType): Expr | undefined {
  if (spread) return undefined;
  if (!when) return op("size", size, list);
  const type = { ...size, min: 0 };
  const total = { name: "count", type };
  const step = choose(when, op("add", type, read(total), integer(1)), read(total), type);
  return { kind: "fold", type: size, list, item, index, total, initial: integer(0), step };
}
