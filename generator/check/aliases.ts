import { AlreadyReported, Fault } from "../diagnostic.ts";
import { parseExpression } from "../feel/parser.ts";
import { child, members, type Node, snippetOf } from "../ir/tree.ts";
import { check } from "./expression.ts";
import type { Scope } from "./scope.ts";

/** Runs `work` where each name under a table's `columns` stands for its expression. */
export function withAliases<T>(table: Node, outer: Scope, work: (scope: Scope) => T): T {
  const { faults, known } = outer.context;
  const aliases = members(child(table, "columns"));
  const unused = new Set(aliases);
  let scope = outer;
  for (const alias of aliases) {
    const ast = faults.attempt(() => parseExpression(snippetOf(alias.node), known));
    scope = scope.bind(alias.name, () => {
      unused.delete(alias);
      if (!ast) throw new AlreadyReported();
      return check(ast, outer);
    });
  }
  const result = work(scope);
  faults.each([...unused], ({ name, span }) => {
    throw new Fault(span, `the table does not use ${JSON.stringify(name)}`, "put it in the header, or remove it");
  });
  return result;
}
