import type { ErrorObject, ValidateFunction } from "ajv";
import { AlreadyReported, Fault, type Faults, suggest } from "../diagnostic.ts";
import { child, type Node, toJson } from "../ir/tree.ts";

const TYPE_WORDS: Readonly<Record<string, string>> = {
  object: "a mapping",
  array: "a list",
  string: "text",
  number: "a number",
  integer: "an integer",
  boolean: "true or false",
  null: "null",
};

function report(error: ErrorObject, root: Node, faults: Faults): void {
  const path = error.instancePath.split("/").slice(1);
  const keys = path.map((key) => key.replaceAll("~1", "/").replaceAll("~0", "~"));
  const node = keys.reduce<Node | undefined>(child, root) ?? root;
  const keySpan = (key: string): Node["span"] => (node.kind === "map" && node.members.get(key)?.span) || node.span;
  const subject = keys.length > 0 ? JSON.stringify(keys.at(-1)) : "this";
  const { params, parentSchema } = error;
  switch (error.keyword) {
    case "if":
    case "propertyNames":
      return;
    case "additionalProperties": {
      const key = String(params.additionalProperty);
      const nearest = suggest(key, Object.keys(parentSchema?.properties ?? {}));
      const help = nearest?.startsWith("use ") ? `remove it, or ${nearest}` : nearest;
      faults.add(keySpan(key), `${JSON.stringify(key)} is not supported here`, help);
      return;
    }
    case "required":
      faults.add(node.span, `${subject} has no "${params.missingProperty}"`, "add it");
      return;
    case "dependentRequired":
      faults.add(keySpan(params.property), `"${params.property}" goes with "${params.missingProperty}"`, "remove it");
      return;
    case "enum":
      faults.add(
        node.span,
        `${subject} cannot be ${JSON.stringify(error.data)}`,
        suggest(String(error.data), params.allowedValues),
      );
      return;
    case "pattern":
      faults.add(keySpan(error.propertyName ?? ""), "this name is not allowed", `use ${parentSchema?.description}`);
      return;
    case "type": {
      const wanted = [params.type].flat().map((name: string) => TYPE_WORDS[name]);
      const mayBeFeel = wanted.includes("text") && !node.span.file.path.endsWith(".json");
      const help = mayBeFeel ? "put an expression in quotes, or in a block after `|`" : undefined;
      faults.add(node.span, `${subject} has to be ${wanted.join(" or ")}`, help ?? `write ${wanted[0]} here`);
      return;
    }
    default:
      faults.add(node.span, `${subject} ${error.message}`);
  }
}

/** Records each place where `node` breaks a meta-schema, and then gives up. */
export function validate(node: Node, validator: ValidateFunction, faults: Faults): Node {
  if (validator(toJson(node))) return node;
  if (node.span.file.text.trim() === "")
    throw new Fault(
      node.span,
      "this file is empty",
      "add decisions to it, as in the policy that `policygen init <dir>` starts",
    );
  for (const error of validator.errors ?? []) report(error, node, faults);
  throw new AlreadyReported();
}
