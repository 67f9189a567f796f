import { Fault, Faults, refusal, type SourceFile, suggest } from "../../diagnostic.ts";
import { feelName } from "../../feel/print.ts";
import { type Alias, addNote, type Body, type Definition, type Draft, emptyDraft } from "../draft.ts";
import { logicOf, readBody, readHeld } from "./body.ts";
import { Graph, type GraphNode } from "./graph.ts";
import { loadModel, type Model } from "./model.ts";
import type { Reading } from "./text.ts";
import { TypeReader } from "./types.ts";
import { attribute, child, children, description, type Element, extension, parseDmn } from "./xml.ts";

export interface DmnOptions {
  /** Import only these decisions, and what they require. */
  readonly decision?: readonly string[] | undefined;
}

type Logic = Pick<Definition, "parameters" | "declaredParameters" | "body">;

/**
 * Camunda 8 knows a required decision by its id, and Camunda 7 by the names of its outputs or its variable.
 * An imported model knows its own elements without their prefix.
 */
function aliasesOf(node: GraphNode, graph: Graph): Map<string, Alias> {
  const required = graph.required(node);
  const aliases = new Map<string, Alias>();
  for (const { name, element } of required.filter(({ element }) => element.name !== "inputData")) {
    const outputs = children(child(element, "decisionTable"), "output");
    for (const output of outputs.flatMap((one) => attribute(one, "name") ?? [])) {
      aliases.set(output, { name, field: outputs.length > 1 ? output : undefined });
    }
    aliases.set(attribute(element, "id") ?? name, { name });
  }
  // These come last, as a name outranks an id or an output.
  for (const { name, element, model } of required) {
    const prefix = [...node.model.imports].find(([, one]) => one === model)?.[0];
    for (const written of [attribute(child(element, "variable"), "name"), attribute(element, "name")]) {
      if (written) aliases.set(prefix ? `${prefix}.${written}` : written, { name });
    }
  }
  return aliases;
}

/** Each of `typed` is a parameter's name, the element that gives its type, and that element's model. */
function readParameters(
  typed: readonly (readonly [string, Element | undefined, Model])[],
  { types }: Reading,
): Omit<Logic, "body"> {
  const what = (name: string): string => `the parameter ${JSON.stringify(name)}`;
  return {
    parameters: new Map(typed.map(([name, element, model]) => [name, types.of(element, model)])),
    declaredParameters: new Map(
      typed.map(([name, element, model]) => [name, types.declared(element, what(name), model)]),
    ),
  };
}

function readFunction(element: Element, reading: Reading): Logic {
  const kind = attribute(element, "kind") ?? extension(element, "kind") ?? "FEEL";
  if (!/^F(EEL)?$/i.test(kind))
    throw new Fault(element.span, `a ${kind} function cannot be imported`, "write it in FEEL");
  const typed = children(element, "formalParameter").map(
    (one) => [attribute(one, "name") ?? "", one, reading.model] as const,
  );
  return { ...readParameters(typed, reading), body: readHeld(element, reading) };
}

/** A service gives its output decisions. One that is invoked, or takes decisions as inputs, is a function with its own copy of them. */
function readService(node: GraphNode, graph: Graph, reading: Reading): Logic {
  const linked = (name: string): GraphNode[] => children(node.element, name).map((link) => graph.follow(link, node));
  const outputs = linked("outputDecision");
  const [only] = outputs.map(({ name }) => feelName(name));
  const record = `{${outputs.map(({ name }) => `${feelName(name)}: ${feelName(name)}`).join(", ")}}`;
  const result: Body = {
    kind: "expression",
    feel: { text: outputs.length === 1 && only ? only : record, span: node.element.span },
  };
  const given = [...linked("inputData"), ...linked("inputDecision")];
  if (linked("inputDecision").length === 0 && !graph.isRequired(node)) return { parameters: undefined, body: result };

  const inside = graph.closure(outputs, new Set(given)).filter(({ element }) => element.name === "decision");
  return {
    ...readParameters(
      given.map(({ name, element, model }) => [name, child(element, "variable"), model]),
      reading,
    ),
    body: {
      kind: "context",
      entries: new Map(inside.map(({ name, element, model }) => [name, readHeld(element, { ...reading, model })])),
      result,
    },
  };
}

function readLogic(node: GraphNode, graph: Graph, reading: Reading): Logic {
  const { element, name } = node;
  if (element.name === "decisionService") return readService(node, graph, reading);
  const logic = child(element, "encapsulatedLogic") ?? logicOf(element);
  if (!logic) throw new Fault(element.span, `the business knowledge model ${JSON.stringify(name)} has no logic`);
  if (extension(element, "forceDMN11") === "true" && /^(SUM|COUNT)$/.test(attribute(logic, "aggregation") ?? ""))
    throw new Fault(logic.span, "under forceDMN11 this table counts equal outputs once, which cannot be imported");
  if (logic.name === "encapsulatedLogic" || logic.name === "functionDefinition") return readFunction(logic, reading);
  return { parameters: undefined, body: readBody(logic, child(element, "variable"), reading) };
}

function readNode(node: GraphNode, graph: Graph, reading: Reading): void {
  const { draft } = reading;
  const { element, model, name } = node;
  const variable = child(element, "variable");
  if (node.clash)
    addNote(draft, element.span, `another element is named ${JSON.stringify(node.clash)}, so this one goes by its id`);
  const isOpenDecision = element.name === "decision" && !logicOf(element);
  if (element.name !== "inputData" && !isOpenDecision) {
    const logic = readLogic(node, graph, reading);
    logic.body.declared ??= reading.types.returned(variable, `the result of ${JSON.stringify(name)}`, model);
    const about = description(element) ?? child(element, "question")?.text;
    draft.definitions.push({ name, description: about, aliases: aliasesOf(node, graph), span: element.span, ...logic });
    return;
  }
  if (isOpenDecision)
    addNote(draft, element.span, `the decision ${JSON.stringify(name)} has no logic, so it is an input`);
  draft.inputs.set(name, {
    shape: reading.types.of(variable, model),
    span: element.span,
    description: description(element),
    isLabel: !variable && !isOpenDecision,
    required: extension(element, "required") === "true",
  });
}

function choose(graph: Graph, only: readonly string[] | undefined): GraphNode[] {
  const own = graph.nodes.filter(({ model }) => model.prefix === "");
  const wanted = only?.map((name) => {
    const node = own.find((one) => one.name === name) ?? own.find(({ element }) => attribute(element, "id") === name);
    const names = own.map((one) => one.name);
    if (!node) throw new Error(`the model has no decision named ${JSON.stringify(name)}; ${suggest(name, names)}`);
    return node;
  });
  const needed = new Set(graph.closure(wanted ?? own));
  return graph.nodes.filter((node) => needed.has(node));
}

/** Parses a model, and gives what drafts any choice of its decisions. */
export function openDmn(file: SourceFile): (options: DmnOptions) => Draft {
  const root = parseDmn(file);
  const main = loadModel(root);
  const graph = new Graph(main);
  return (options) => {
    const faults = new Faults();
    const draft = emptyDraft();
    const types = new TypeReader(draft);
    draft.description = description(root);
    draft.typeNamed = (name) => faults.attempt(() => types.named(name, main));
    faults.attempt(() =>
      faults.each(choose(graph, options.decision), (node) =>
        readNode(node, graph, { draft, model: node.model, types, faults }),
      ),
    );
    faults.throwIfAny();
    if (draft.definitions.length === 0) throw refusal(root.span, "the model has no decision with any logic");
    return draft;
  };
}
