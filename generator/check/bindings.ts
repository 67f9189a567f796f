import { choose, integer, literal, makeRecord, NULL } from "../compose/build.ts";
import { Fault, suggest } from "../diagnostic.ts";
import type { Expr, Variable } from "../ir/expr.ts";
import type { Bindings, Document, Entry, Func } from "../ir/policy.ts";
import { child, items, type Member, members, type Node, textOf } from "../ir/tree.ts";
import {
  BOOLEAN,
  type Field,
  listType,
  notNull,
  numberType,
  orNull,
  recordType,
  requiredField,
  TEXT,
  type Type,
} from "../ir/type.ts";
import { isPlainRecord } from "../ir/zoned.ts";
import type { SchemaReader } from "../load/schema.ts";
import { checkExpression } from "./body.ts";
import { conditionOf } from "./condition.ts";
import { fitTo } from "./convert.ts";
import { inputField } from "./inputs.ts";
import { plan } from "./plan.ts";
import type { Scope } from "./scope.ts";

const MAX_CHANGES = 10_000;

const isEpoch = (type: Type): boolean => type.kind === "number" && type.excess === "floor";

export function checkDocument({ name, node }: Member, schema: SchemaReader): Document {
  const content = notNull(schema.reference(child(node, "type") as Node));
  const modified = child(node, "modified");
  const fields = isPlainRecord(content) ? content.fields : [];
  const modifiedField =
    modified && fields.findIndex((one) => one.name === textOf(modified) && one.type.nullable && isEpoch(one.type));
  if (modified && modifiedField === -1) {
    throw new Fault(
      modified.span,
      "this is no nullable epoch-seconds field of the document",
      "add such a field to its type",
    );
  }
  const within = items(child(node, "within")).map((item) => {
    const field = fields.find((one) => one.name === textOf(item));
    if (field?.declared.kind !== "map") {
      const maps = fields.filter(({ declared }) => declared.kind === "map").map((one) => one.name);
      const help = suggest(textOf(item) ?? "", maps) ?? "remove within: the document has no map to narrow";
      throw new Fault(item.span, "within takes only the document's fields that are maps", help);
    }
    if (!child(node, "entry")) throw new Fault(item.span, "within has no key to keep", "give the key under entry");
    if (modified) throw new Fault(item.span, "within does not go with modified", "remove one of the two");
    return field.name;
  });
  const note = (field: string): Field => ({ ...requiredField(field, TEXT), fallback: "" });
  const state = requiredField("state", {
    ...TEXT,
    values: ["ok", "missing", "invalid"],
    listed: true,
    name: "DocumentState",
  });
  const type = recordType([state, inputField("value", orNull(content)), note("path"), note("problem")]);
  return {
    name,
    file: textOf(child(node, "file")) ?? "",
    keyed: child(node, "entry") !== undefined && within.length === 0,
    within,
    content,
    modifiedField,
    type,
  };
}

/** The policy's inputs and decisions, as the bindings see them. */
export interface World {
  readonly scope: Scope;
  readonly inputs: ReadonlyMap<string, { readonly field: Field; readonly variable: Variable }>;
  readonly documents: readonly Document[];
  decisionValue(variable: Variable): Expr | undefined;
}

function inputNamed(node: Node, { inputs, documents }: World): { field: Field; variable: Variable } {
  const name = textOf(node) ?? "";
  const names = [...inputs.keys()].filter((one) => !documents.some((document) => document.name === one));
  const input = names.includes(name) ? inputs.get(name) : undefined;
  if (!input) throw new Fault(node.span, `the schema has no input ${JSON.stringify(name)}`, suggest(name, names));
  return input;
}

function reading(document: Document, node: Node | undefined, scope: Scope): Expr {
  const [entry, when] = [child(node, "entry"), child(node, "when")];
  const read: Expr = {
    kind: "document",
    type: document.type,
    document,
    args: entry ? [checkExpression(entry, scope, TEXT)] : [],
  };
  if (!when) return read;
  const { yes } = conditionOf(checkExpression(when, scope, orNull(BOOLEAN)));
  return choose(yes, read, { ...literal(["missing", null, "", ""], document.type), name: `unread ${document.name}` });
}

function shellRecord(node: Node, scope: Scope): Expr | undefined {
  if (!["print", "stderr", "set", "code", "environment"].some((key) => child(node, key))) return undefined;
  const value = (source: Node | undefined, type: Type, absent: Expr): Expr =>
    source ? checkExpression(source, scope, type) : fitTo(absent, type, node.span);
  const parts: [string, Node | undefined, Type, Expr][] = [
    ["print", child(node, "print"), orNull(TEXT), NULL],
    ["stderr", child(node, "stderr"), orNull(TEXT), NULL],
    ["code", child(node, "code"), numberType(0, 255), integer(0)],
    ...members(child(node, "set")).map(({ name, node: source }): [string, Node, Type, Expr] => [
      name,
      source,
      TEXT,
      NULL,
    ]),
  ];
  const environment = child(node, "environment");
  if (environment) parts.push(["environment", environment, listType(TEXT, MAX_CHANGES), NULL]);
  return makeRecord(
    scope.context.faults.each(parts, ([name, source, type, absent]) => [name, value(source, type, absent)]),
  );
}

function checkEntry(
  { name, span, node }: Member,
  world: World,
  readings: ReadonlyMap<Variable, Expr>,
  clock: Variable | undefined,
): Entry {
  const { scope } = world;
  const args = items(child(node, "arguments")).map((item) => inputNamed(item, world));
  const variables = args.map(({ variable }) => variable);
  if (new Set(variables).size < variables.length)
    throw new Fault(span, `${name} lists an argument twice`, "remove one");
  if (clock && variables.includes(clock))
    throw new Fault(span, `${clock.name} comes from the clock`, "remove it from the arguments");
  const returns = child(node, "returns");
  const bodies = scope.context.faults.each(
    [() => returns && checkExpression(returns, scope), () => shellRecord(node, scope)],
    (body) => body(),
  );
  if (bodies.every((body) => !body))
    throw new Fault(span, `${name} does nothing`, "give it returns, print, stderr, set or code");

  let external = false;
  const define = (variable: Variable): Expr | undefined => {
    external ||= variable === clock || readings.has(variable);
    return readings.get(variable) ?? world.decisionValue(variable);
  };
  const planned = bodies.map((body) => body && plan(body, define, span));
  const lacking = planned
    .flatMap((one) => [...(one?.free ?? [])])
    .find((variable) => variable !== clock && !variables.includes(variable));
  if (lacking)
    throw new Fault(span, `${name} needs the input ${JSON.stringify(lacking.name)}`, "add it to the arguments");

  const description = textOf(child(node, "description"));
  const params = external && clock ? [...variables, clock] : variables;
  const [value, shell] = planned.map(
    (one): Func | undefined => one && { name, description, params, result: one.body.type, body: one.body, span },
  );
  const asSet = textOf(child(node, "as_set")) === "true";
  if (asSet && (value?.result.kind !== "list" || value.result.nullable || value.result.item.kind !== "text")) {
    throw new Fault(span, "as_set needs a list of text that is never null", "remove it");
  }
  const shellVariables = members(child(node, "set")).map((variable) => variable.name);
  const fields = args.map(({ field }) => field);
  return {
    name,
    description,
    arguments: fields,
    external,
    value,
    asSet,
    shell: shell && {
      func: shell,
      variables: shellVariables,
      changesEnvironment: child(node, "environment") !== undefined,
    },
    span,
  };
}

export function checkBindings(node: Node | undefined, world: World): Bindings {
  const { scope, documents } = world;
  const { faults } = scope.context;
  const [folder, clock] = [child(node, "folder"), child(node, "clock")];
  const documentsNode = child(node, "documents");
  if (documentsNode && documents.length > 0 && !folder)
    faults.add(documentsNode.span, "documents need a folder", "add folder: { variable, default }");
  const time = clock && inputNamed(child(clock, "input") as Node, world);
  if (clock && time && (!isEpoch(time.field.type) || time.field.type.nullable)) {
    throw new Fault(
      clock.span,
      "the clock's input has to be required epoch seconds",
      'give it "format": "epoch-seconds", and list it in "required"',
    );
  }
  const readings = new Map(
    faults.each(documents, (document): [Variable, Expr] => [
      world.inputs.get(document.name)?.variable as Variable,
      reading(document, child(documentsNode, document.name), scope),
    ]),
  );
  const setting = (from: Node, key: string): string => textOf(child(from, key)) ?? "";
  return {
    folder: folder && { variable: setting(folder, "variable"), default: setting(folder, "default") },
    clock: clock && time && { variable: setting(clock, "variable"), input: time.field },
    documents,
    entries: faults.each(members(child(node, "entries")), (entry) =>
      checkEntry(entry, world, readings, time?.variable),
    ),
  };
}
