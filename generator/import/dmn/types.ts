import { Fault, Faults } from "../../diagnostic.ts";
import { literalsIn, oneLine } from "../../foreign/feel.ts";
import { readIntervals } from "../../foreign/interval.ts";
import type { Json } from "../../ir/type.ts";
import { addNote, type Declared, type Draft, emptyDraft, type Keywords, type Shape } from "../draft.ts";
import { builtInShape, parseKeywords } from "../shape.ts";
import type { Model } from "./model.ts";
import { attribute, child, children, type Element, extension } from "./xml.ts";

const MAX_LISTED = 1000;

/** The whole numbers of tests such as `[1..5], [10..12]`, if they are few. */
function wholeNumbersIn(text: string): number[] | undefined {
  const values = new Set<number>();
  for (const { low, high, lowOpen, highOpen } of readIntervals(text)) {
    const first = lowOpen ? Math.floor(low) + 1 : Math.ceil(low);
    const count = (highOpen ? Math.ceil(high) : Math.floor(high) + 1) - first;
    if (values.size + count > MAX_LISTED) return undefined;
    for (let step = 0; step < count; step++) values.add(first + step);
  }
  return values.size > 0 ? [...values] : undefined;
}

/** Tests such as `< 18, [18..65]` as one range, if they are numbers that leave no hole. */
function readBounds(text: string): Keywords | undefined {
  const intervals = readIntervals(text);
  let [whole] = intervals;
  if (!whole) return undefined;
  for (const { low, high, lowOpen, highOpen } of intervals) {
    if (low > whole.high || (low === whole.high && lowOpen && whole.highOpen)) return undefined;
    if (high > whole.high || (high === whole.high && !highOpen)) whole = { ...whole, high, highOpen };
  }
  return {
    ...(whole.low > -Infinity && { [whole.lowOpen ? "exclusiveMinimum" : "minimum"]: whole.low }),
    ...(whole.high < Infinity && { [whole.highOpen ? "exclusiveMaximum" : "maximum"]: whole.high }),
  };
}

/** The constants that `<outputValues>` or `<allowedValues>` lists, if that is all it does. */
export function listedValues(element: Element | undefined, temporal = true): Json[] | undefined {
  const text = child(element, "text");
  return text?.text ? literalsIn(oneLine(text.text, text.span).text, temporal) : undefined;
}

const MAX_TYPE_NODES = 100_000;
const MAX_TYPE_DEPTH = 20;

/** Turns type references into shapes. Each call gives a new one, as inference fills it in. */
export class TypeReader {
  private readonly draft: Draft;
  private readonly noted = new Set<Element>();
  private nodes = 0;

  constructor(draft: Draft) {
    this.draft = draft;
  }

  /** The item definition that an element's `typeRef` names, with the model that has it. */
  private itemOf(reference: string, model: Model): readonly [Element, Model] | undefined {
    const own = model.items.get(reference);
    if (own) return [own, model];
    for (const [name, imported] of model.imports) {
      const found =
        (!name || reference.startsWith(`${name}.`)) &&
        this.itemOf(reference.slice(name ? name.length + 1 : 0), imported);
      if (found) return found;
    }
    const local = /^(?:\{.*\}|[\w-]+:)(.+)$/.exec(reference)?.[1];
    return local ? this.itemOf(local, model) : undefined;
  }

  private reference(element: Element | undefined): string {
    return attribute(element, "typeRef") ?? child(element, "typeRef")?.text ?? "";
  }

  of(element: Element | undefined, model: Model, path: readonly Element[] = []): Shape {
    const reference = this.reference(element);
    if (!element || !reference) return {};
    const item = this.itemOf(reference, model);
    if (item) return this.ofItem(item[0], item[1], path);
    const shape = builtInShape(reference.replace(/^(\{.*\}|[\w-]+:|feel\.)/, ""));
    if (!shape)
      this.noteOnce(element, `the type ${JSON.stringify(reference)} is not defined, so it is inferred from its use`);
    return shape ?? {};
  }

  /** The type of a result or parameter, where the model's engine holds values to it. One that no input could have is none. */
  declared(element: Element | undefined, what: string, model: Model): Declared | undefined {
    if (!element || model.engine || this.exact(element, model)) return undefined;
    const shape = new Faults().attempt(() => new TypeReader(emptyDraft()).of(element, model));
    return shape?.kind ? { shape, what, name: this.reference(element), span: element.span } : undefined;
  }

  named(name: string, model: Model): Shape | undefined {
    const item = this.itemOf(name, model);
    return item && this.ofItem(item[0], item[1], []);
  }

  /** The result of a function whose variable has a function's type. */
  returned(variable: Element | undefined, what: string, model: Model): Declared | undefined {
    const [item, home = model] = this.itemOf(this.reference(variable), model) ?? [];
    const signature = child(item, "functionItem");
    return (
      signature &&
      this.declared({ ...signature, attributes: { typeRef: signature.attributes.outputTypeRef ?? "" } }, what, home)
    );
  }

  /** An element's type if `export` wrote it. Other types of results are left to the compiler, which infers ranges too. */
  exact(element: Element | undefined, model: Model): Shape | undefined {
    const item = this.itemOf(this.reference(element), model);
    return item && extension(item[0], "keywords") ? this.of(element, model) : undefined;
  }

  /** The values that an element's type lists, or its field of this name does, in their order. */
  ranking(element: Element | undefined, field: string, model: Model): Json[] | undefined {
    let item = this.itemOf(this.reference(element), model);
    for (let depth = 0; item && depth < MAX_TYPE_DEPTH; depth++) {
      const node = children(item[0], "itemComponent").find((one) => attribute(one, "name") === field) ?? item[0];
      const values = listedValues(child(node, "allowedValues"));
      if (values) return values;
      item = this.itemOf(this.reference(node), item[1]);
    }
    return undefined;
  }

  /** `shape`, held to the tests of an `<allowedValues>` or `<inputValues>`. */
  constrain(open: Shape, element: Element | undefined): Shape {
    const text = child(element, "text");
    if (!element || !text?.text || text.text === "-") return open;
    const shape = { ...open, tests: oneLine(text.text, text.span).text };
    const values = listedValues(element, false)?.filter((value) => value !== null);
    if (values?.includes(true) && values.includes(false)) return open;
    const kind = typeof values?.[0];
    if (values?.every((value) => typeof value === kind) && (kind === "string" || kind === "number") && !shape.format) {
      return { ...shape, kind: shape.kind === "integer" ? shape.kind : kind, allowed: { enum: [...new Set(values)] } };
    }
    const bounds = readBounds(text.text);
    if (bounds) return { ...shape, kind: shape.kind === "integer" ? shape.kind : "number", allowed: bounds };
    const whole = shape.kind === "integer" ? wholeNumbersIn(text.text) : undefined;
    return whole ? { ...shape, allowed: { enum: whole } } : { ...shape, unstated: text.span };
  }

  private noteOnce(element: Element, message: string): void {
    if (!this.noted.has(element)) addNote(this.draft, element.span, message);
    this.noted.add(element);
  }

  private ofItem(item: Element, model: Model, path: readonly Element[]): Shape {
    const name = JSON.stringify(attribute(item, "name"));
    if (path.includes(item))
      throw new Fault(item.span, `the type ${name} contains itself`, "types cannot be recursive");
    if (path.length > MAX_TYPE_DEPTH || ++this.nodes > MAX_TYPE_NODES) {
      throw new Fault(
        path[0]?.span ?? item.span,
        `types nest deeper than ${MAX_TYPE_DEPTH} levels or have over ${MAX_TYPE_NODES} fields`,
      );
    }
    const inner = [...path, item];
    const fields = children(item, "itemComponent").map((field): [string, Shape] => [
      attribute(field, "name") ?? "",
      this.ofItem(field, model, inner),
    ]);
    const base: Shape = fields.length > 0 ? { kind: "object", fields: new Map(fields) } : this.of(item, model, inner);
    const one = this.constrain(base, child(item, "allowedValues"));
    const isList = attribute(item, "isCollection") === "true";
    const shape = this.constrain(isList ? { kind: "array", items: one } : one, child(item, "typeConstraint"));
    const keywords = extension(item, "keywords");
    return keywords ? { ...shape, exact: parseKeywords(keywords, item.span) } : shape;
  }
}
