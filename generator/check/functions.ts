import { call, read } from "../compose/build.ts";
import { Fault, type Span } from "../diagnostic.ts";
import type { Expr } from "../ir/expr.ts";
import type { Decision, Func } from "../ir/policy.ts";
import { child, type Member, members, textOf } from "../ir/tree.ts";
import { spelled, type Type } from "../ir/type.ts";
import { checkFunc } from "./body.ts";
import { fitTo } from "./convert.ts";
import { inputField } from "./inputs.ts";
import type { Definitions } from "./once.ts";
import type { Callable, Operand, Scope } from "./scope.ts";

const MAX_USES = 200;

const keys = new WeakMap<Type, string>();

/** A record's type is long to spell, and most calls pass the very same one. */
function keyOf(type: Type): string {
  const key = keys.get(type) ?? spelled(type);
  keys.set(type, key);
  return key;
}

/** A reusable function. It is checked once for each set of parameter types that it is called with. */
export class UserFunction implements Callable {
  readonly parameters: readonly string[];
  private readonly source: Member;
  private readonly scope: () => Scope;
  private readonly definitions: Definitions;
  private readonly declared: (use: Span) => readonly (Type | undefined)[];
  private readonly uses = new Map<string, (use: Span) => Func>();

  constructor(source: Member, scope: () => Scope, definitions: Definitions) {
    const parameters = members(child(source.node, "parameters"));
    this.parameters = parameters.map(({ name }) => name);
    this.source = source;
    this.scope = scope;
    this.definitions = definitions;
    this.declared = definitions.once(`the parameters of ${source.name}`, () => {
      const { faults, schema } = scope().context;
      return faults.each(parameters, ({ node }) =>
        node.kind === "scalar" && node.value === null ? undefined : schema.reference(node),
      );
    });
  }

  call(args: readonly Operand[], span: Span): Expr {
    const declared = this.declared(span);
    const { faults, onType } = this.scope().context;
    const values = faults.each(args, (arg, index) => {
      onType?.((members(child(this.source.node, "parameters"))[index] as Member).span, arg.expr.type);
      const type = declared[index];
      return type ? fitTo(arg.expr, type, arg.span) : arg.expr;
    });
    // Another call may pass other values, so comparing with one that this call lacks is no typo.
    const types = values.map(
      ({ type }, index) => declared[index] ?? (type.kind === "text" ? { ...type, listed: false } : type),
    );
    return call(this.instance(types, span), values);
  }

  /** The function as something to ask, if its parameters all have types. */
  asDecision(): Decision | undefined {
    const { name, span, node } = this.source;
    const types = this.declared(span);
    if (!types.every((type) => type !== undefined)) return undefined;
    const func = this.instance(types, span);
    const inputs = func.params.map((param) => inputField(param.name, param.type));
    return { name, description: textOf(child(node, "description")), inputs, func, span };
  }

  get span(): Span {
    return this.source.span;
  }

  get isTyped(): boolean {
    return this.declared(this.source.span).every((type) => type !== undefined);
  }

  get isChecked(): boolean {
    return this.uses.size > 0;
  }

  private instance(types: readonly Type[], span: Span): Func {
    const key = types.map(keyOf).join();
    let use = this.uses.get(key);
    if (!use) {
      if (this.uses.size >= MAX_USES) {
        throw new Fault(
          span,
          `${this.source.name} is called with over ${MAX_USES} different types`,
          "give its parameters types",
        );
      }
      use = this.definitions.once(this.source.name, () => {
        const params = this.parameters.map((name, index) => ({ name, type: types[index] as Type }));
        return checkFunc(
          this.source,
          params.reduce((scope, param) => scope.bind(param.name, read(param)), this.scope()),
          params,
        );
      });
      this.uses.set(key, use);
    }
    return use(span);
  }
}
