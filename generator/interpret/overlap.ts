import { isDeepStrictEqual } from "node:util";
import { visitCandidates } from "./candidates.ts";
import { evaluate, type Hooks, rowMatches } from "./evaluate.ts";

/** For a policy that may be unproven: throws where rows overlap against the hit policy, and the first would just win. */
export const REFUSE_OVERLAPS: Hooks = {
  onTable({ name, body }, scope, [first]): void {
    if (!first || first === body.otherwise || (body.hit !== "UNIQUE" && body.hit !== "ANY")) return;
    const values = body.columns.map(({ variable }) => scope.get(variable) ?? null);
    visitCandidates(body, values, (row) => {
      if (row === first || !rowMatches(row, scope)) return false;
      if (body.hit === "ANY" && isDeepStrictEqual(evaluate(row.value, scope), evaluate(first.value, scope)))
        return false;
      const rows = `rows ${JSON.stringify(first.name)} and ${JSON.stringify(row.name)}`;
      throw new Error(`${rows} of ${name} both match this input; \`policygen check\` shows the overlap`);
    });
  },
};
