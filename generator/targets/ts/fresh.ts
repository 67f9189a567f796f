import type { Block } from "../../emit/blocks.ts";
import type { Func } from "../../ir/policy.ts";
import type { Procedure, Statement, Term } from "../../lower/program.ts";

function statementsIn(block: Block): Statement[] {
  return block.flatMap((statement) => {
    if (statement.kind === "if") return [...statementsIn(statement.yes), ...statementsIn(statement.no)];
    return statement.kind === "for" ? statementsIn(statement.body) : [statement];
  });
}

/** The functions that make each list that they return, which a caller can therefore have without a copy. */
export function listMakers(calleesFirst: readonly Procedure[]): Set<Func> {
  const makers = new Set<Func>();
  for (const { func, body } of calleesFirst) {
    if (func.result.kind !== "list") continue;
    const statements = statementsIn(body);
    const isNew = (term: Term): boolean => {
      if (term.kind === "if") return isNew(term.yes) && isNew(term.no);
      if (term.kind !== "variable") return term.kind === "list" || (term.kind === "call" && makers.has(term.func));
      const declared = statements
        .filter((one) => one.kind === "declare")
        .filter((one) => one.variable === term.variable);
      return (
        declared.length > 0 &&
        declared.every(({ mutable, value }) => !mutable && value && value.kind !== "variable" && isNew(value))
      );
    };
    if (statements.every((one) => one.kind !== "return" || isNew(one.value))) makers.add(func);
  }
  return makers;
}
