import { Names } from "../emit/names.ts";
import { child, type Member, members, textOf } from "../ir/tree.ts";
import { snakeCase } from "../words.ts";
import { type DiagramNode, diagram } from "./dmn-diagram.ts";
import { boxedExpression, type Writing } from "./dmn-logic.ts";
import { feelType, ItemDefinitions } from "./dmn-types.ts";
import { fieldSchema } from "./json-schema.ts";
import type { ExportSource, Reach } from "./source.ts";
import { renderXml, type Tag, tag, textTag } from "./xml.ts";

/** DMN 1.3 is the newest version that Camunda's editor opens. */
const NAMESPACES = {
  xmlns: "https://www.omg.org/spec/DMN/20191111/MODEL/",
  "xmlns:dmndi": "https://www.omg.org/spec/DMN/20191111/DMNDI/",
  "xmlns:dc": "http://www.omg.org/spec/DMN/20180521/DC/",
  "xmlns:di": "http://www.omg.org/spec/DMN/20180521/DI/",
  "xmlns:policygen": "urn:policygen:dmn:1",
};

interface Target {
  readonly id: string;
  readonly link: "requiredInput" | "requiredDecision" | "requiredKnowledge";
}

interface Element extends DiagramNode {
  readonly tag: Tag;
}

function definition({ name, node }: Member, targets: ReadonlyMap<string, Target>, writing: Writing): Element {
  const { source, items, ids } = writing;
  const { id, link } = targets.get(name) as Target;
  const parameters = members(child(node, "parameters"));
  const reach: Reach = { locals: new Set(parameters.map((one) => one.name)), mentions: new Map() };
  const logic = boxedExpression(name, node, reach, writing);
  const isFunction = link === "requiredKnowledge";
  const edges = [...targets]
    .filter(([other, target]) => other !== name && reach.mentions.has(other) && (!isFunction || target.link === link))
    .map(([, target]) => {
      const kind = target.link === "requiredKnowledge" ? "knowledgeRequirement" : "informationRequirement";
      const edge = { id: ids.fresh(kind, "_"), from: target.id };
      return { ...edge, tag: tag(kind, { id: edge.id }, [tag(target.link, { href: `#${target.id}` })]) };
    });
  const requirements = edges.map((edge) => edge.tag);
  const description = textTag("description", textOf(child(node, "description")));
  if (!isFunction) {
    const result = source.policy.decisions.find((one) => one.name === name)?.func.result;
    const variable = tag("variable", { name, typeRef: result && feelType(result) });
    return { id, edges, tag: tag("decision", { id, name }, [description, variable, ...requirements, logic]) };
  }
  const formal = parameters.map((one) => {
    const type = source.type(one.node);
    return tag("formalParameter", { name: one.name, typeRef: type && items.define(one.name, type) });
  });
  const content = [
    description,
    tag("variable", { name }),
    tag("encapsulatedLogic", {}, [...formal, logic]),
    ...requirements,
  ];
  return { id, edges, tag: tag("businessKnowledgeModel", { id, name }, content) };
}

export function writeDmn(source: ExportSource): string {
  const { policy, faults } = source;
  const writing = { source, items: new ItemDefinitions(), ids: new Names() };
  const [decisions, functions] = [source.section("decisions"), source.section("functions")];
  // Camunda 8 knows a decision by its id, so a name that can be an id is one.
  const target =
    (link: Target["link"]) =>
    ({ name }: { readonly name: string }): [string, Target] => [
      name,
      { link, id: writing.ids.fresh(/^[A-Za-z_]\w*$/.test(name) ? name : snakeCase(name), "_") },
    ];
  const targets = new Map([
    ...decisions.map(target("requiredDecision")),
    ...policy.inputs.map(target("requiredInput")),
    ...functions.map(target("requiredKnowledge")),
  ]);
  const inputs = policy.inputs.map((field): Element => {
    const { name, description, declared, fallback } = field;
    const { id } = targets.get(name) as Target;
    const variable = tag("variable", { name, typeRef: writing.items.define(name, declared, fieldSchema(field)) });
    const attributes = { id, name, "policygen:required": fallback === undefined ? "true" : undefined };
    return { id, edges: [], tag: tag("inputData", attributes, [textTag("description", description), variable]) };
  });
  const logic = [...decisions, ...functions].flatMap(
    (member) => faults.attempt(() => definition(member, targets, writing)) ?? [],
  );
  const elements = [...inputs, ...logic];
  const attributes = {
    id: writing.ids.fresh("definitions", "_"),
    name: policy.name,
    namespace: `urn:policygen:policy:${policy.name}`,
  };
  const root = tag("definitions", { ...NAMESPACES, ...attributes, exporter: "policygen" }, [
    textTag("description", policy.description),
    ...writing.items.tags,
    ...elements.map((element) => element.tag),
    diagram(elements),
  ]);
  return `<?xml version="1.0" encoding="UTF-8"?>\n${renderXml(root)}`;
}
