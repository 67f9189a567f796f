type Attributes = Readonly<Record<string, string | number | undefined>>;

export interface Tag {
  readonly name: string;
  readonly attributes: Attributes;
  readonly content: string | readonly (Tag | undefined)[];
}

export function tag(name: string, attributes: Attributes, content: Tag["content"] = []): Tag {
  return { name, attributes, content };
}

/** An element that holds text, or nothing if there is none. */
export function textTag(name: string, text: string | undefined): Tag | undefined {
  return text === undefined ? undefined : tag(name, {}, text);
}

const ENTITIES: Readonly<Record<string, string>> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;" };

/** XML cannot hold most control characters at all. FEEL has them escaped by now, so this touches only prose and names. */
function escaped(text: string, special: RegExp): string {
  return text
    .replace(/(?![\t\n\r])[\p{Cc}\p{Cs}\ufffd-\uffff]/gu, " ")
    .replace(special, (one) => ENTITIES[one] ?? `&#${one.charCodeAt(0)};`);
}

export function renderXml({ name, attributes, content }: Tag, indent = ""): string {
  const pairs = Object.entries(attributes).map(([key, value]) =>
    value === undefined ? "" : ` ${key}="${escaped(String(value), /[&<>"\t\n\r]/g)}"`,
  );
  const open = `${indent}<${name}${pairs.join("")}`;
  if (typeof content === "string") return `${open}>${escaped(content, /[&<>\r]/g)}</${name}>\n`;
  const inner = content.map((one) => (one ? renderXml(one, `${indent}  `) : "")).join("");
  return inner ? `${open}>\n${inner}${indent}</${name}>\n` : `${open} />\n`;
}
