import type { Variable } from "../ir/expr.ts";
import type { Constant } from "../lower/program.ts";

/** The names within the function that is being printed. */
export class FunctionScope {
  /** The function's name in the policy: what to call a record's type, if nothing has named it yet. */
  readonly hint: string;
  /** The name of the row that is being printed. */
  row = "value";
  private readonly fresh: (wanted: string) => string;
  private readonly variables = new Map<Variable, string>();

  constructor(hint: string, fresh: (wanted: string) => string) {
    this.hint = hint;
    this.fresh = fresh;
  }

  variable(variable: Variable): string {
    const name = this.variables.get(variable) ?? this.fresh(variable.name);
    this.variables.set(variable, name);
    return name;
  }

  /** A constant with no name of its own is called after the row that gives it. */
  constantWords({ name }: Constant): string {
    return name === "constant" ? `${this.hint} ${this.row}` : name;
  }
}
