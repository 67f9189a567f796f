import type { Statement } from "../lower/program.ts";
import { perObject } from "./declarations.ts";

export type Block = readonly Statement[];
export type If = Extract<Statement, { kind: "if" }>;

/** Whether no path runs past the block's end. */
export const leaves: (block: Block) => boolean = perObject((block: Block): boolean => {
  const last = block.at(-1);
  return last?.kind === "if" ? leaves(last.yes) && leaves(last.no) : last?.kind === "return" || last?.kind === "break";
});

/** The same statements, with no `else` after a branch that leaves. */
export function withoutElse(block: Block): Statement[] {
  const flat: Statement[] = [];
  const pending = block.toReversed();
  for (let statement = pending.pop(); statement; statement = pending.pop()) {
    if (statement.kind === "if" && leaves(statement.yes)) {
      for (const next of statement.no.toReversed()) pending.push(next);
      statement = { ...statement, no: [] };
    }
    flat.push(statement);
  }
  return flat;
}

/** An `if` as its chain of `else if` branches, and what its last `else` holds. */
export function branchesOf(statement: If): { readonly branches: If[]; readonly otherwise: Block } {
  const branches: If[] = [];
  let otherwise: Block = [statement];
  while (otherwise.length === 1 && otherwise[0]?.kind === "if") {
    branches.push(otherwise[0]);
    otherwise = otherwise[0].no;
  }
  return { branches, otherwise };
}
