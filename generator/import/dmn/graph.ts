import { Fault } from "../../diagnostic.ts";
import type { Model } from "./model.ts";
import { attribute, child, type Element } from "./xml.ts";

/** An input, decision, business knowledge model or decision service. */
export interface GraphNode {
  readonly element: Element;
  readonly model: Model;
  /** Its name in the policy. */
  readonly name: string;
  /** The name that it could not keep, as an earlier element has it. */
  readonly clash: string | undefined;
}

const KINDS = ["inputData", "decision", "businessKnowledgeModel", "decisionService"];
const SERVICE_LINKS = ["outputDecision", "encapsulatedDecision", "inputDecision", "inputData"];

function withImports(main: Model): Set<Model> {
  const models = new Set([main]);
  for (const { imports } of models) for (const model of imports.values()) models.add(model);
  return models;
}

/** The decision requirements graph of a model and its imports. */
export class Graph {
  readonly nodes: GraphNode[] = [];
  private readonly byId = new Map<Model, Map<string, GraphNode>>();

  constructor(main: Model) {
    const taken = new Set<string>();
    for (const model of withImports(main)) {
      const ids = new Map<string, GraphNode>();
      this.byId.set(model, ids);
      for (const element of model.root.children.filter(({ name }) => KINDS.includes(name))) {
        const id = attribute(element, "id");
        const variable = attribute(child(element, "variable"), "name");
        const written = (element.name === "inputData" && variable) || (attribute(element, "name") ?? variable ?? id);
        if (!written) throw new Fault(element.span, `this ${element.name} has neither a name nor an id`);
        const isClash = taken.has(model.prefix + written);
        const name = model.prefix + (isClash && id ? id : written);
        if (taken.has(name))
          throw new Fault(element.span, `two elements are named ${JSON.stringify(name)}`, "rename one of them");
        const node = { element, model, name, clash: isClash ? written : undefined };
        taken.add(name);
        this.nodes.push(node);
        if (id) ids.set(id, node);
      }
    }
  }

  /** What an element with an `href` points at. */
  follow(link: Element, from: GraphNode): GraphNode {
    const href = attribute(link, "href") ?? "";
    const id = href.slice(href.lastIndexOf("#") + 1);
    const namespace = href.slice(0, Math.max(0, href.lastIndexOf("#")));
    const imported = [...from.model.imports.values()].find(({ root }) => attribute(root, "namespace") === namespace);
    const node = this.byId.get(imported ?? from.model)?.get(id);
    if (!node)
      throw new Fault(
        link.span,
        `${JSON.stringify(from.name)} requires ${JSON.stringify(href)}, which is not in the model`,
      );
    return node;
  }

  required(node: GraphNode): GraphNode[] {
    const links = node.element.children.flatMap((element) => {
      if (/^(information|knowledge)Requirement$/.test(element.name))
        return element.children.filter((link) => link.name.startsWith("required"));
      return SERVICE_LINKS.includes(element.name) ? [element] : [];
    });
    return links.map((link) => this.follow(link, node));
  }

  isRequired(node: GraphNode): boolean {
    return this.nodes.some((other) => this.required(other).includes(node));
  }

  /** `roots` and all that they require, short of `stops`, with each node after those that it requires. */
  closure(roots: readonly GraphNode[], stops: ReadonlySet<GraphNode> = new Set()): GraphNode[] {
    const seen = new Set(stops);
    const ordered: GraphNode[] = [];
    const visit = (node: GraphNode): void => {
      if (seen.has(node)) return;
      seen.add(node);
      this.required(node).forEach(visit);
      ordered.push(node);
    };
    roots.forEach(visit);
    return ordered;
  }
}
