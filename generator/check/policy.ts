import { call, read } from "../compose/build.ts";
import { AlreadyReported, Fault, Faults, type Span, suggest } from "../diagnostic.ts";
import { KnownNames } from "../feel/scanner.ts";
import { decodeFields, InputError } from "../interpret/codec.ts";
import type { Expr, Variable } from "../ir/expr.ts";
import type { Bindings, Decision, Example, Func, Invariant, Policy } from "../ir/policy.ts";
import { child, type Member, members, type Node, textOf, toJson } from "../ir/tree.ts";
import { BOOLEAN, type Field, orNull, requiredField } from "../ir/type.ts";
import { freeVariables } from "../ir/walk.ts";
import { counted, MAX_DECISION_USES } from "../limits.ts";
import { changeAt, withoutMembers } from "../load/merge.ts";
import { isInLibrary, type PolicyData } from "../load/policy.ts";
import { SchemaReader } from "../load/schema.ts";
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
  private readonly decisionValues = new Map<Variable, Expr>();
  private readonly names = new Map<string, Span>();
  /** Each decision is also generated with all that it uses, so a long chain grows with its square. */
  private uses = 0;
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

    const decisions = [
      ...sound(wanted("functions"), ({ name }) => this.functions.get(name)?.asDecision()),
      ...sound(wanted("decisions"), (member) => checkers.get(member)?.()),
    ];
    const world = {
      scope: this.scope,
      inputs: this.inputs,
      documents,
      decisionValue: (one: Variable) => this.decisionValues.get(one),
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
      const func = checkFunc(member, this.scope);
      const variable = { name: member.name, type: func.result, declared: true };
      this.decisionValues.set(variable, call(func, func.params.map(read)));
      return { func, variable };
    });
    this.globals.set(member.name, (use) => read(checked(use).variable));
    return () => this.askable(member, checked(member.span).func, []);
  }

  /** `func` as a function of inputs alone, with the decisions that it uses worked out first. */
  private askable({ name, span }: Member, func: Func, extra: readonly Variable[]): Decision {
    if (this.uses > MAX_DECISION_USES) throw new AlreadyReported();
    const { body, free, count } = plan(
      call(func, func.params.map(read)),
      (variable) => this.decisionValues.get(variable),
      span,
    );
    this.uses += count;
    if (this.uses > MAX_DECISION_USES) {
      const message = `up to here the decisions use others more than ${counted(MAX_DECISION_USES)} times, directly or not`;
      throw new Fault(span, message, "make the steps that nobody asks for entries of one context, or split the policy");
    }
    const fields = new Map([...this.inputs.values()].map(({ field, variable }) => [variable, field]));
    for (const variable of extra) fields.set(variable, inputField(variable.name, variable.type));
    const params = body.kind === "call" ? func.params : [...fields.keys()].filter((variable) => free.has(variable));
    const inputs = params.map((variable) => fields.get(variable) as Field);
    return {
      name,
      description: func.description,
      inputs,
      func:
        body.kind === "call" ? func : { ...func, name: `${name} from inputs`, description: undefined, params, body },
      span,
    };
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
    return { ...this.askable(member, func, extra), onlyTested: mark !== undefined && toJson(mark) === true };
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
      throw new Fault(stray.span, `no input is named ${JSON.stringify(stray.name)}`, suggest(stray.name, used));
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
