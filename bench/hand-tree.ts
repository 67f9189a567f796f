/** What a programmer would write for a table, in no language yet. */
import type { Shape } from "./table-shapes.ts";

export type Test = { readonly column: string } & (
  | { readonly is: string }
  | { readonly below: number }
  | { readonly atLeast: number }
);

/** An answer, or a test with the way to go on either side. */
export type Tree = number | { readonly test: Test; readonly yes: Tree; readonly no: Tree };

export type Plan =
  /** The answer is the text's position. */
  | { readonly kind: "dictionary"; readonly column: string; readonly texts: readonly string[] }
  /** The answer is the position of the first limit that the value is below. */
  | { readonly kind: "search"; readonly column: string; readonly limits: readonly number[] }
  | { readonly kind: "tree"; readonly tree: Tree }
  /** The answer is the position of the first row whose tests all hold, or -1. */
  | { readonly kind: "rows"; readonly rows: readonly (readonly Test[])[] };

type Row = { readonly cells: Shape["rows"][number]; readonly answer: number };

/** Rows that do not overlap, cut in two as evenly as one test can. */
function tree(names: readonly string[], rows: readonly Row[]): Tree {
  if (rows.length === 1) return (rows[0] as Row).answer;
  let best: { test: Test; yes: Row[]; no: Row[] } | undefined;
  for (const [at, column] of names.entries()) {
    const cells = rows.map((row) => row.cells[at]);
    if (cells.includes(undefined)) continue;
    for (const cut of new Set(cells.map((cell) => cell && ("text" in cell ? cell.text : cell.to)))) {
      const [yes, no] = [[], []] as [Row[], Row[]];
      for (const row of rows) {
        const cell = row.cells[at] as NonNullable<(typeof cells)[number]>;
        if ("text" in cell) (cell.text === cut ? yes : no).push(row);
        else if (cell.to <= Number(cut)) yes.push(row);
        else if (cell.from >= Number(cut)) no.push(row);
      }
      const evenness = Math.min(yes.length, no.length);
      if (yes.length + no.length === rows.length && evenness > Math.min(best?.yes.length ?? 0, best?.no.length ?? 0))
        best = { test: typeof cut === "string" ? { column, is: cut } : { column, below: Number(cut) }, yes, no };
    }
  }
  if (!best) throw new Error("no one test parts these rows");
  return { test: best.test, yes: tree(names, best.yes), no: tree(names, best.no) };
}

export function handPlan({ hit, columns, rows }: Shape): Plan {
  const names = columns.map(({ name }) => name);
  const [only, more] = columns;
  if (only && !more) {
    if ("texts" in only) return { kind: "dictionary", column: only.name, texts: only.texts };
    return { kind: "search", column: only.name, limits: rows.map(([cell]) => (cell && "to" in cell ? cell.to : 0)) };
  }
  const numbered = rows.map((cells, answer) => ({ cells, answer }));
  if (hit === "UNIQUE") return { kind: "tree", tree: tree(names, numbered) };
  const tests = (cells: Row["cells"]): Test[] =>
    names.flatMap((column, at): Test[] => {
      const cell = cells[at];
      if (!cell) return [];
      if ("text" in cell) return [{ column, is: cell.text }];
      return [
        { column, atLeast: cell.from },
        { column, below: cell.to },
      ];
    });
  return { kind: "rows", rows: rows.map(tests) };
}
