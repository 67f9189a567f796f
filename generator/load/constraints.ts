import { Fault } from "../diagnostic.ts";
import { followsRules } from "../interpret/constraints.ts";
import { child, type Node, numberAt, textOf } from "../ir/tree.ts";
import { type ListType, TEXT, type TextRules, type TextType } from "../ir/type.ts";
import { isFormat } from "../pattern/formats.ts";
import { compiling } from "../pattern/parse.ts";
import { samplerOf } from "../solve/conform.ts";

function rulesOf(node: Node): TextRules | undefined {
  const format = textOf(child(node, "format")) ?? "";
  const rules = {
    minLength: numberAt(node, "minLength") || undefined,
    maxLength: numberAt(node, "maxLength"),
    pattern: textOf(child(node, "pattern")),
    format: isFormat(format) ? format : undefined,
  };
  return Object.values(rules).some((rule) => rule !== undefined) ? rules : undefined;
}

/** The type of a schema for text that is no date or time. */
export function readText(node: Node, listed: readonly string[] | undefined): TextType {
  const rules = rulesOf(node);
  if (rules && compiling((child(node, "pattern") ?? node).span, () => samplerOf(rules).sample()) === undefined)
    throw new Fault(node.span, "no text fits this schema", "check its lengths against each other and its pattern");
  if (!listed) return rules ? { ...TEXT, rules } : TEXT;
  const stray = rules && listed.find((value) => !followsRules(rules, value));
  if (stray === undefined) return { ...TEXT, values: [...new Set(listed)], listed: true };
  throw new Fault(node.span, `${JSON.stringify(stray)} is listed, but breaks the schema's other rules`, "remove one");
}

export function withListRules(node: Node, type: ListType): ListType {
  const minItems = numberAt(node, "minItems") || undefined;
  const unique = textOf(child(node, "uniqueItems")) === "true" || undefined;
  const values = "values" in type.item && type.item.values;
  const most = Math.min(type.maxItems, unique && values ? values.length + Number(type.item.nullable) : Infinity);
  if ((minItems ?? 0) > most) throw new Fault(node.span, "no list fits this schema", `lower minItems to ${most}`);
  return { ...type, maxItems: most, minItems, unique };
}
