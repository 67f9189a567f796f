import { parseXml, XmlElement, XmlError } from "@rgrove/parse-xml";
import type { SourceFile, Span } from "../../diagnostic.ts";
import { refusal, spanAt } from "../../diagnostic.ts";

/** An element of the DMN namespace, known by its local name. Vendors' extensions and diagrams are left out. */
export interface Element {
  readonly name: string;
  readonly attributes: Readonly<Record<string, string>>;
  readonly children: readonly Element[];
  /** Its own text, trimmed. */
  readonly text: string;
  /** That text where there is any, and else the whole element. */
  readonly span: Span;
}

const MAX_DEPTH = 200;
const DMN_NAMESPACE = /^https?:\/\/(www\.)?omg\.org\/spec\/DMN\/\d+\/?(MODEL\/?|dmn(11)?\.xsd)?$/;

/** The encoding that an XML declaration names. Without a byte order mark, a declaration that reads as ASCII is not UTF-16. */
export function declaredEncoding(bytes: Uint8Array): string | undefined {
  const head = Buffer.from(bytes.subarray(0, 200)).toString("latin1");
  return /^\s*<\?xml[^>]*encoding\s*=\s*["'](?!utf-16)([\w.-]+)/i.exec(head)?.[1];
}

function parseRoot(file: SourceFile): XmlElement | null {
  const entity = /<!ENTITY\b/.exec(file.text);
  if (entity && file.text.lastIndexOf("<!DOCTYPE", entity.index) >= 0) {
    throw refusal(spanAt(file, entity.index, 8), "entity declarations are not accepted", "remove the DOCTYPE");
  }
  try {
    // Blanking the declaration lets stray white space stand before it, and keeps every offset.
    const text = file.text.replace(/^\s*<\?xml\s[^>]*\?>/, (declaration) => " ".repeat(declaration.length));
    return parseXml(text, { includeOffsets: true }).root;
  } catch (error) {
    if (error instanceof RangeError)
      throw refusal(spanAt(file, 0), `the XML is nested deeper than ${MAX_DEPTH} levels`);
    if (!(error instanceof XmlError)) throw error;
    const cause = error.message.slice(0, error.message.indexOf(" (line "));
    throw refusal(
      spanAt(file, error.pos),
      `this is not well-formed XML: ${cause}`,
      "save the model again from its editor",
    );
  }
}

function convert(file: SourceFile, node: XmlElement, outer: ReadonlyMap<string, string>, depth: number): Element[] {
  if (depth > MAX_DEPTH) throw refusal(spanAt(file, node.start), `the XML is nested deeper than ${MAX_DEPTH} levels`);
  const declared = Object.entries(node.attributes).filter(([key]) => key === "xmlns" || key.startsWith("xmlns:"));
  const namespaces = declared.length > 0 ? new Map([...outer, ...declared]) : outer;
  const colon = node.name.indexOf(":");
  const namespace = namespaces.get(colon < 0 ? "xmlns" : `xmlns:${node.name.slice(0, colon)}`);
  if (namespace && !DMN_NAMESPACE.test(namespace)) return [];

  const elements = node.children.filter((child) => child instanceof XmlElement);
  const text = elements.length === 0 ? node.text.trim() : "";
  const { start, end } = (text && node.children[0]) || node;
  return [
    {
      name: node.name.slice(colon + 1),
      attributes: node.attributes,
      children: elements.flatMap((child) => convert(file, child, namespaces, depth + 1)),
      text,
      span: { file, start, end },
    },
  ];
}

/** The `definitions` element of a DMN file. */
export function parseDmn(file: SourceFile): Element {
  const node = parseRoot(file);
  const [root] = node ? convert(file, node, new Map(), 1) : [];
  if (root?.name !== "definitions") {
    throw refusal(spanAt(file, node?.start ?? 0), "this is not a DMN model: its root is not DMN's <definitions>");
  }
  return root;
}

export function children(parent: Element | undefined, name: string): Element[] {
  return parent?.children.filter((element) => element.name === name) ?? [];
}

export function child(parent: Element | undefined, name: string): Element | undefined {
  return parent?.children.find((element) => element.name === name);
}

/** An attribute that is not blank. */
export function attribute(element: Element | undefined, name: string): string | undefined {
  return element?.attributes[name]?.trim() || undefined;
}

/** A vendor's attribute, under whatever prefix. */
export function extension(element: Element | undefined, name: string): string | undefined {
  const key = Object.keys(element?.attributes ?? {}).find((key) => key.endsWith(`:${name}`));
  return key && attribute(element, key);
}

export function description(element: Element): string | undefined {
  return child(element, "description")?.text || undefined;
}
