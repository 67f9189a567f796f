import { Fault, type Span } from "../../diagnostic.ts";
import { feelName } from "../../feel/print.ts";
import type { Body } from "../draft.ts";
import { readTable } from "./table.ts";
import { type Reading, readFeel } from "./text.ts";
import { attribute, child, children, type Element } from "./xml.ts";

const LOGIC = new Set(
  "literalExpression decisionTable context invocation list relation functionDefinition conditional filter for some every".split(
    " ",
  ),
);

/** The boxed expression that an element holds. */
export function logicOf(element: Element | undefined): Element | undefined {
  return element?.children.find(({ name }) => LOGIC.has(name));
}

const expression = (text: string, span: Span): Body => ({ kind: "expression", feel: { text, span } });

/** The value of an element that holds a boxed expression, which is null if it holds none. */
export function readHeld(holder: Element, reading: Reading): Body {
  const logic = logicOf(holder);
  return logic ? readBody(logic, child(holder, "variable"), reading) : expression("null", holder.span);
}

function named(holders: readonly Element[], label: string, reading: Reading): Map<string, Body> {
  const bodies = new Map<string, Body>();
  reading.faults.each(holders, (holder) => {
    const name = attribute(child(holder, label), "name");
    if (!name || bodies.has(name)) throw new Fault(holder.span, `this ${holder.name} needs a name of its own`);
    bodies.set(name, readHeld(holder, reading));
  });
  return bodies;
}

function readContext(element: Element, reading: Reading): Body {
  const entries = children(element, "contextEntry");
  const last = entries.at(-1);
  const result = last && !attribute(child(last, "variable"), "name") ? readHeld(last, reading) : undefined;
  const rest = named(result ? entries.slice(0, -1) : entries, "variable", reading);
  return rest.size > 0 ? { kind: "context", entries: rest, result } : (result ?? expression("{}", element.span));
}

function readInvocation(element: Element, reading: Reading): Body {
  const callee = logicOf(element);
  if (callee?.name !== "literalExpression") throw new Fault(element.span, "this invocation does not name its function");
  const text = child(callee, "text") ?? callee;
  const args = named(children(element, "binding"), "parameter", reading);
  return { kind: "invoke", callee: { text: text.text.replace(/^`(.*)`$/, "$1"), span: text.span }, args };
}

/** Writes a boxed expression that the policy format has no body for as FEEL. Tables in it move to entries before it. */
function readAsFeel(element: Element, reading: Reading): Body {
  const entries = new Map<string, Body>();
  const inline = (body: Body, inLoop = false): string => {
    if (body.kind === "expression") return body.feel.text;
    const pairs = (bodies: ReadonlyMap<string, Body>, bound: boolean): string =>
      [...bodies].map(([name, one]) => `${feelName(name)}: ${inline(one, bound)}`).join(", ");
    if (!inLoop) {
      entries.set(`${element.name} part ${entries.size + 1}`, body);
      return feelName(`${element.name} part ${entries.size}`);
    }
    if (body.kind === "invoke") return `${feelName(body.callee.text)}(${pairs(body.args, true)})`;
    if (body.kind === "table") {
      throw new Fault(
        body.span,
        `a table inside a boxed ${element.name} cannot be imported`,
        "move it to a business knowledge model",
      );
    }
    const all = body.result ? new Map([...body.entries, ["the result", body.result]]) : body.entries;
    return `{${pairs(all, true)}}${body.result ? `.${feelName("the result")}` : ""}`;
  };
  const part = (name: string, inLoop = false): string => {
    const holder = child(element, name);
    if (!holder) throw new Fault(element.span, `this ${element.name} has no <${name}>`);
    return `(${inline(readHeld(holder, reading), inLoop)})`;
  };
  const items = (parent: Element): string[] =>
    parent.children.filter(({ name }) => LOGIC.has(name)).map((item) => inline(readBody(item, undefined, reading)));
  const record = (row: Element): string => {
    const columns = children(element, "column").map((column) => feelName(attribute(column, "name") ?? ""));
    const cells = items(row);
    if (cells.length !== columns.length) throw new Fault(row.span, `this row needs ${columns.length} cells`);
    return `{${cells.map((cell, index) => `${columns[index]}: ${cell}`).join(", ")}}`;
  };
  const loop = (): string =>
    `${element.name} ${feelName(attribute(element, "iteratorVariable") ?? "item")} in ${part("in")}`;
  const forms: Record<string, () => string> = {
    list: () => `[${items(element).join(", ")}]`,
    relation: () => `[${children(element, "row").map(record).join(", ")}]`,
    conditional: () => `if ${part("if")} then ${part("then")} else ${part("else")}`,
    filter: () => `${part("in")}[${part("match", true)}]`,
    for: () => `${loop()} return ${part("return", true)}`,
    some: () => `${loop()} satisfies ${part("satisfies", true)}`,
    every: () => `${loop()} satisfies ${part("satisfies", true)}`,
  };
  const text = forms[element.name]?.();
  if (text === undefined) {
    throw new Fault(
      element.span,
      "a function defined inside an expression cannot be imported",
      "make it a business knowledge model",
    );
  }
  return entries.size > 0
    ? { kind: "context", entries, result: expression(text, element.span) }
    : expression(text, element.span);
}

function readUntyped(element: Element, owner: Element | undefined, reading: Reading): Body {
  switch (element.name) {
    case "literalExpression":
      return { kind: "expression", feel: readFeel(element, "null", reading) };
    case "decisionTable":
      return readTable(element, owner, reading);
    case "context":
      return readContext(element, reading);
    case "invocation":
      return readInvocation(element, reading);
    default:
      return readAsFeel(element, reading);
  }
}

/** `owner` is the variable that the expression gives its value to. */
export function readBody(element: Element, owner: Element | undefined, reading: Reading): Body {
  const body = readUntyped(element, owner, reading);
  body.type ??= reading.types.exact(element, reading.model);
  const { types, model } = reading;
  const what = JSON.stringify(attribute(owner, "name") ?? "");
  if (!body.type) body.declared = types.declared(owner, what, model) ?? types.declared(element, "this value", model);
  return body;
}
