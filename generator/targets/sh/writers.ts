import { notNull, type Type } from "../../ir/type.ts";
import { isZoned } from "../../ir/zoned.ts";
import type { Words } from "../../lower/program.ts";
import { fieldOf, type Module, type Scope } from "./module.ts";
import { choice, format, relation } from "./ops.ts";
import { atom, awkString, type Code, call, concat, NULL } from "./syntax.ts";

const VALUE = atom("value");

function containerLines(module: Module, words: Words, scope: Scope, type: Type): string[] {
  if (type.kind === "record") {
    scope.local("json");
    const lines = type.fields.map((field, index) => {
      const key = awkString(`${index > 0 ? "," : ""}${JSON.stringify(field.name)}:`);
      const value = written(module, words, field.type, fieldOf(VALUE, field.name));
      return `json = ${concat([atom("json"), key, value]).text}`;
    });
    return [...lines, 'return "{" json "}"'];
  }
  if (type.kind !== "list" && type.kind !== "map") return [];
  for (const local of ["parts", "i", ...(type.kind === "map" ? ["keys"] : [])]) scope.local(local);
  const item = (place: string): Code => written(module, words, type.item, atom(place));
  if (type.kind === "list") {
    return [
      `for (i = 0; i < Size[value]; i++) parts[i] = ${item("Value[value, i]").text}`,
      'return "[" join_parts(parts, 0, i - 1, ",") "]"',
    ];
  }
  const member = concat([atom("quote(Value[keys, i])"), atom('":"'), item("Value[value, Value[keys, i]]")]);
  return [
    "keys = sorted_keys(value)",
    `for (i = 0; i < Size[keys]; i++) parts[i] = ${member.text}`,
    'return "{" join_parts(parts, 0, i - 1, ",") "}"',
  ];
}

/** A value as JSON text. `value` may be evaluated twice, unless there is a `spare` variable to keep it in. */
export function written(module: Module, words: Words, type: Type, value: Code, spare?: string): Code {
  if (type.nullable) {
    const isNull = relation(spare ? atom(`(${spare} = ${value.text})`) : value, "==", NULL);
    return choice(isNull, atom('"null"'), written(module, words, notNull(type), spare ? atom(spare) : value));
  }
  switch (type.kind) {
    case "number":
      return format(type, value);
    case "wide":
      return call("wide_json", value);
    case "temporal":
      return call("quote", format(type, value));
    case "text":
      return call("quote", value);
    case "boolean":
      return choice(value, atom('"true"'), atom('"false"'));
    default: {
      if (isZoned(type)) return call("quote", call(`zoned_${type.zoning.unit}_text`, value));
      const writer = module.function("write", words.held(type), (scope) => {
        scope.takes(["value"]);
        return containerLines(module, words, scope, type);
      });
      return call(writer, value);
    }
  }
}
