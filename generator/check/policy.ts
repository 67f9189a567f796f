import { call, read } from "../compose/build.ts";
import { AlreadyReported, Fault, Faults, type Span, suggest } from "../diagnostic.ts";
import { KnownNames } from "../feel/scanner.ts";
import { decodeFields, InputError } from "../interpret/codec.ts";
import type { Expr, Variable } from "../ir/expr.ts";
import type { Bindings, Decision, Example, Func, Invariant, Policy } from "../ir/policy.ts";
import { noteStep, type Step } from "../ir/steps.ts";
import { child, type Member, members, type Node, textOf, toJson } from "../ir/tree.ts";
import { BOOLEAN, type Field, orNull, requiredField } from "../ir/type.ts";
import { freeVariables } from "../ir/walk.ts";
import { counted, MAX_CHAIN_LENGTH, MAX_INPUT_USES } from "../limits.ts";
import { changeAt, withoutMembers } from "../load/merge.ts";
import { isInLibrary, type PolicyData } from "../load/policy.ts";
import { isClosed, SchemaReader } from "../load/schema.ts";
import { checkBindings, checkDocument } from "./bindings.ts";
import { checkExpression, checkFunc, refuseParameters } from "./body.ts";
import { BUILTINS } from "./builtins/index.ts";
import { conditionOf } from "./condition.ts";
import { checkExports } from "./exports.ts";
import { UserFunction } from "./functions.ts";
import { inputField, schemaConstant, schemaInput } from "./inputs.ts";
import { Definitions } from "./once.ts";
import { plan } from "./plan.ts";
import { type Context, Scope } from "./scope.ts";
import type { NullWatch } from "./watch.ts";
import { zonesNamed } from "./zone-rules.ts";

/** The keys under which a policy declares names that expressions may use. */
const NAMING_KEYS = new Set([
  "properties",
  "decisions",
  "functions",
  "parameters",
  "context",
  "documents",
  "for",
  "columns",
]);

export function declaredNames(node: Node, isNaming = false, inConstant = false, names: string[] = []): string[] {
  if (node.kind === "list") for (const item of node.items) declaredNames(item, false, inConstant, names);
  if (node.kind !== "map") return names;
  for (const { name, node: value } of node.members.values()) {
    if (isNaming || inConstant) names.push(name);
    declaredNames(value, !isNaming && NAMING_KEYS.has(name), inConstant || (!isNaming && name === "const"), names);
  }
  return names;
}

/** Checks all the parts of one policy against each other. */
class PolicyChecker {
  private readonly faults = new Faults();
  private readonly definitions = new Definitions(this.faults);
  private readonly functions = new Map<string, UserFunction>();
  private readonly constantValues = new Map<string, (use: Span) => Expr>();
  private readonly globals = new Map<string, (use: Span) => Expr>();
  private readonly inputs = new Map<string, { field: Field; variable: Variable }>();
  private readonly steps = new Map<Variable, Step>();
  private readonly names = new Map<string, Span>();
  private inputUses = 0;
  private readonly data: PolicyData;
  private readonly context: Context;
  private readonly scope: Scope;

  constructor(data: PolicyData, watch: NullWatch | undefined) {
    const { faults, functions } = this;
    const known = new KnownNames([...BUILTINS.keys(), ...declaredNames(data.schema), ...declaredNames(data.decisions)]);
    this.data = data;
    this.context = {
      faults,
      known,
      functions,
      schema: new SchemaReader(
        data.schema,
        faults,
        zonesNamed([data.schema, data.decisions, ...(data.sheets?.zoneCells ?? [])]),
      ),
      tables: [],
      hasNullSteps: false,
      watch,
      onType: data.onType,
      sheets: data.sheets,
    };
    this.scope = new Scope(this.context, this.globals);
  }

  check(): Policy {
    const { faults, context, data } = this;
    const section = (key: string): Member[] => members(child(data.decisions, key));
    const wanted = (key: string): Member[] => section(key).filter(({ span }) => data.only?.has(span) ?? true);
    const sound = <T>(all: readonly Member[], work: (member: Member) => T | undefined): T[] =>
      all.flatMap((member) => faults.attempt(() => work(member)) ?? []);

    const types = context.schema.namedTypes();
    const required = context.schema.required(data.schema);
    const properties = members(child(data.schema, "properties"));
    const constants = sound(
      properties.filter(({ node }) => child(node, "const")),
      (member) => this.addConstant(member),
    );
    sound(
      properties.filter(({ node }) => !child(node, "const")),
      (member) => this.addInput(member, () => schemaInput(member, required.has(member.name), context.schema)),
    );
    const bindingsNode = child(data.decisions, "bindings");
    const documents = sound(members(child(bindingsNode, "documents")), (member) => {
      const document = faults.attempt(() => checkDocument(member, context.schema));
      this.addInput(member, () => document && requiredField(member.name, document.type));
      return document;
    });
    for (const member of section("functions")) {
      this.functions.set(
        member.name,
        new UserFunction(member, () => new Scope(context, this.constantValues), this.definitions),
      );
    }
    const checkers = new Map(
      section("decisions").map((member) => [member, faults.attempt(() => this.addDecision(member))]),
    );

    const onlyKeys = isClosed(data.schema) ? [...this.inputs.keys()] : undefined;
    const decisions = [
      ...sound(wanted("functions"), ({ name }) => this.functions.get(name)?.asDecision()),
      ...sound(wanted("decisions"), (member) => checkers.get(member)?.()).map((one) => ({ ...one, onlyKeys })),
    ];
    const world = {
      scope: this.scope,
      inputs: this.inputs,
      documents,
      decisionValue: (one: Variable) => this.decisionValue(one),
    };
    const bindings = faults.attempt(() => checkBindings(data.only ? undefined : bindingsNode, world));
    const invariants = sound(wanted("invariants"), (member) => this.invariant(member));
    const examples = sound(wanted("examples"), (member) => this.example(member, decisions));
    faults.throwIfAny();
    const named = [...decisions, ...constants].map(({ name }) => name);
    const exports = data.only ? undefined : checkExports(data.decisions, new Set([...named, ...types.keys()]), faults);
    const uncalled = wanted("functions").filter(({ name }) => !this.functions.get(name)?.isChecked);
    for (const { name, span } of uncalled.filter(({ span }) => !isInLibrary(span, data))) {
      const message = `${JSON.stringify(name)} is never called, so it cannot be checked`;
      faults.add(span, message, "call it, type its parameters, or remove it");
    }
    faults.throwIfAny();

    const source = changeAt({ functions: (all) => withoutMembers(all, uncalled) })(data.decisions);
    const { name, schemaFile, decisionsFile } = data;
    return {
      name,
      description: textOf(child(data.decisions, "description")),
      schemaFile,
      decisionsFile,
      data: { ...data, decisions: source },
      source,
      exports,
      types,
      zones: context.schema.zones,
      inputs: [...this.inputs.values()].map(({ field }) => field),
      constants,
      tables: context.tables,
      decisions,
      bindings: bindings as Bindings,
      examples,
      invariants,
      hasNullSteps: context.hasNullSteps,
    };
  }

  private refuseClash(span: Span, other: Span | undefined, message: string): void {
    if (!other) return;
    this.faults.clash(span, other, message);
    throw new AlreadyReported();
  }

  /** Until its value is known, a use of the name is a fault that is already reported. */
  private declare({ name, span }: Member): void {
    this.refuseClash(span, this.names.get(name), `${JSON.stringify(name)} is already an input, constant or document`);
    this.names.set(name, span);
    this.globals.set(name, () => {
      throw new AlreadyReported();
    });
  }

  private addConstant(member: Member): Policy["constants"][number] {
    this.declare(member);
    this.constantValues.set(member.name, (use) => this.globals.get(member.name)?.(use) as Expr);
    const constant = schemaConstant(member, this.context.schema);
    this.globals.set(member.name, () => constant);
    return constant;
  }

  private addInput(member: Member, make: () => Field | undefined): undefined {
    this.declare(member);
    const field = make();
    if (!field) return;
    const variable = { name: field.name, type: field.type };
    this.inputs.set(field.name, { field, variable });
    this.globals.set(field.name, () => read(variable));
  }

  private addDecision(member: Member): () => Decision {
    this.declare(member);
    const sameName = this.functions.get(member.name)?.span;
    this.refuseClash(member.span, sameName, `${JSON.stringify(member.name)} is also a function`);
    const checked = this.definitions.once(member.name, () => {
      refuseParameters(member.node);
      return this.addStep(member, checkFunc(member, this.scope));
    });
    this.globals.set(member.name, (use) => read(checked(use).variable));
    return () => {
      const step = checked(member.span);
      const decision = this.askable(member, step.rule, step.inputs);
      if (decision.func !== step.rule) noteStep(decision.func, step);
      return decision;
    };
  }

  /** The inputs that `func` needs, directly or through the decisions that it uses. */
  private inputsOf({ params }: Func): Set<Variable> {
    return new Set(params.flatMap((param) => [...(this.steps.get(param)?.inputs ?? [param])]));
  }

  private addStep({ name, span }: Member, rule: Func): Step {
    if (this.inputUses > MAX_INPUT_USES) throw new AlreadyReported();
    const uses = rule.params.flatMap((param) => this.steps.get(param) ?? []);
    const depth = 1 + uses.reduce((most, used) => Math.max(most, used.depth), 0);
    const inputs = this.inputsOf(rule);
    const help = "make the steps that nobody asks for entries of one context, or split the policy";
    if (depth > MAX_CHAIN_LENGTH)
      throw new Fault(span, `more than ${counted(MAX_CHAIN_LENGTH)} decisions in a row use the one before`, help);
    if (uses.length > 0) this.inputUses += inputs.size;
    if (this.inputUses > MAX_INPUT_USES)
      throw new Fault(span, `up to here the decisions take more than ${counted(MAX_INPUT_USES)} inputs in all`, help);
    const step = { variable: { name, type: rule.result, declared: true }, rule, uses, inputs, depth };
    this.steps.set(step.variable, step);
    return step;
  }

  private decisionValue(variable: Variable): Expr | undefined {
    const rule = this.steps.get(variable)?.rule;
    return rule && call(rule, rule.params.map(read));
  }

  /** `rule` as a function of the inputs that it `needs`, with the decisions that it uses worked out first. */
  private askable(
    { name, span }: Member,
    rule: Func,
    needs: ReadonlySet<Variable>,
    extra: readonly Variable[] = [],
  ): Decision {
    const { description, result } = rule;
    const fieldOf = (variable: Variable): Field =>
      extra.includes(variable)
        ? inputField(variable.name, variable.type)
        : (this.inputs.get(variable.name)?.field as Field);
    if (!rule.params.some((param) => this.steps.has(param)))
      return { name, description, inputs: rule.params.map(fieldOf), func: rule, span };
    const params = [...Array.from(this.inputs.values(), ({ variable }) => variable), ...extra].filter((one) =>
      needs.has(one),
    );
    const spellOut = (): Expr => plan(call(rule, rule.params.map(read)), (one) => this.decisionValue(one), span).body;
    let body: Expr | undefined;
    const func: Func = {
      name,
      description: undefined,
      params,
      result,
      span: rule.span,
      get body(): Expr {
        body ??= spellOut();
        return body;
      },
    };
    return { name, description, inputs: params.map(fieldOf), func, span };
  }

  private invariant(member: Member): Invariant {
    const { name, span, node } = member;
    const extra = this.faults.each(members(child(node, "for")), (one) => {
      if (this.names.has(one.name))
        throw new Fault(one.span, `${JSON.stringify(one.name)} is already a name in this policy`, "choose another");
      return { name: one.name, type: this.context.schema.reference(one.node) };
    });
    const scope = extra.reduce((inner, variable) => inner.bind(variable.name, read(variable)), this.scope);
    const body = conditionOf(checkExpression(child(node, "claim") ?? node, scope, orNull(BOOLEAN))).yes;
    const func = { name, description: undefined, params: freeVariables([body]), result: BOOLEAN, body, span };
    const mark = child(node, "only_tested");
    return {
      ...this.askable(member, func, this.inputsOf(func), extra),
      onlyTested: mark !== undefined && toJson(mark) === true,
    };
  }

  private example({ name, span, node }: Member, decisions: readonly Decision[]): Example {
    const target = child(node, "decision") as Node;
    const wanted = textOf(target) ?? "";
    const decision = decisions.find((one) => one.name === wanted);
    if (!decision) {
      const isFaulty = child(child(this.data.decisions, "decisions"), wanted) ?? this.functions.get(wanted)?.isTyped;
      if (isFaulty) throw new AlreadyReported();
      throw new Fault(
        target.span,
        `no decision or typed function is named ${JSON.stringify(wanted)}`,
        suggest(
          wanted,
          decisions.map((one) => one.name),
        ),
      );
    }
    const given = child(node, "given");
    const used = decision.inputs.map((input) => input.name);
    const stray = members(given).find((one) => !used.includes(one.name) && !this.inputs.has(one.name));
    if (stray)
      throw new Fault(
        stray.span,
        `no input is named ${JSON.stringify(stray.name)}`,
        suggest(stray.name, this.inputs.keys()),
      );
    try {
      const args = decodeFields(decision.inputs, given ? toJson(given) : {});
      return { name, decision, args, expected: toJson(child(node, "expect") as Node), span };
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      throw new Fault(
        given?.span ?? span,
        `this example's input is refused: ${error.message}`,
        "correct it under given",
      );
    }
  }
}

/** Throws PolicyError with every independent fault. */
export function checkPolicy(data: PolicyData, watch?: NullWatch): Policy {
  return new PolicyChecker(data, watch).check();
}
