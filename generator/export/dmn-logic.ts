import { isMultiHit } from "../check/hit-policy.ts";
import { Fault } from "../diagnostic.ts";
import type { Names } from "../emit/names.ts";
import { child, members, type Node, type Snippet, snippetOf, textOf } from "../ir/tree.ts";
import { OTHERWISE } from "../load/table-text.ts";
import { feelType, type ItemDefinitions } from "./dmn-types.ts";
import { type ExportSource, feelValue, type Reach } from "./source.ts";
import { type Tag, tag, textTag } from "./xml.ts";

export interface Writing {
  readonly source: ExportSource;
  readonly items: ItemDefinitions;
  readonly ids: Names;
}

function decisionTable(body: Node, typeRef: string | undefined, reach: Reach, { source, items, ids }: Writing): Tag {
  const { text, checked } = source.table(body);
  const id = (kind: string): string => ids.fresh(kind, "_");
  const entry = (name: string, cell: Snippet, more = {}): Tag =>
    tag(name, { id: id(name), ...more }, [
      textTag("text", source.feel(cell, name === "inputEntry" ? "cell" : "expression", reach)),
    ]);
  const otherwise = text.rows.find(({ name }) => name === OTHERWISE);
  const isLoneNull = otherwise && otherwise.outputs.length < checked.outputs.length;
  if (isLoneNull && isMultiHit(checked.hit)) {
    throw new Fault(otherwise.span, "DMN has no default that is a list of one null", "give each output a value");
  }
  const defaultEntry = (index: number): Tag | undefined => {
    const cell = isLoneNull ? undefined : otherwise?.outputs[index];
    // Here the row counts as one hit; in DMN a default is the count itself.
    return cell && entry("defaultOutputEntry", checked.hit === "COLLECT COUNT" ? { ...cell, text: "1" } : cell);
  };
  const inputs = checked.columns.map(({ label, variable }, index) =>
    tag("input", { id: id("input"), label }, [
      entry("inputExpression", text.header.inputs[index] as Snippet, { typeRef: feelType(variable.type) }),
    ]),
  );
  const outputs = checked.outputs.map(({ name, type, priority }, index) => {
    const declared = source.type(child(child(child(body, "outputs"), name), "type"));
    const values = priority?.map((value) => feelValue(type, value)).join(", ");
    return tag(
      "output",
      { id: id("output"), name, typeRef: declared ? items.define(name, declared) : feelType(type) },
      [values ? tag("outputValues", {}, [textTag("text", values)]) : undefined, defaultEntry(index)],
    );
  });
  const rules = text.rows
    .filter((row) => row !== otherwise)
    .map((row) =>
      tag("rule", { id: id("rule"), label: row.name }, [
        textTag("description", row.note),
        ...row.inputs.map((cell) => entry("inputEntry", cell)),
        ...row.outputs.map((cell) => entry("outputEntry", cell)),
      ]),
    );
  const aggregation = /^COLLECT (\w+)$/.exec(checked.hit)?.[1];
  const attributes = {
    id: id("decisionTable"),
    typeRef,
    hitPolicy: aggregation ? "COLLECT" : checked.hit,
    aggregation,
  };
  return tag("decisionTable", attributes, [...inputs, ...outputs, ...rules]);
}

/** A body as a boxed expression. */
export function boxedExpression(name: string, body: Node, reach: Reach, writing: Writing): Tag {
  const { source, items, ids } = writing;
  const declared = source.type(child(body, "type"));
  const typeRef = declared && items.define(name, declared);
  const boxed = (kind: string, content: readonly (Tag | undefined)[]): Tag =>
    tag(kind, { id: ids.fresh(kind, "_"), typeRef }, content);
  if (child(body, "table")) return decisionTable(body, typeRef, source.inTable(body, reach), writing);

  const callee = child(body, "invoke");
  if (callee) {
    reach.mentions.set(textOf(callee) ?? "", callee.span);
    const bindings = members(child(body, "with")).map((arg) =>
      tag("binding", {}, [tag("parameter", { name: arg.name }), boxedExpression(arg.name, arg.node, reach, writing)]),
    );
    return boxed("invocation", [tag("literalExpression", {}, [textTag("text", textOf(callee))]), ...bindings]);
  }
  if (!child(body, "context")) {
    return boxed("literalExpression", [
      textTag("text", source.feel(snippetOf(child(body, "expression") ?? body), "expression", reach)),
    ]);
  }
  const inner = { ...reach, locals: new Set(reach.locals) };
  const entries = members(child(body, "context")).map((entry) => {
    const value = boxedExpression(entry.name, entry.node, inner, writing);
    inner.locals.add(entry.name);
    return tag("contextEntry", {}, [tag("variable", { name: entry.name }), value]);
  });
  const result = child(body, "result");
  return boxed("context", [
    ...entries,
    result && tag("contextEntry", {}, [boxedExpression(name, result, inner, writing)]),
  ]);
}
