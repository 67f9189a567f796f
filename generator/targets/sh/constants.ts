import { isScalar, shapeOf, type Type, type Value } from "../../ir/type.ts";
import { listOf, type Module } from "./module.ts";
import { awkNumber, awkString, type Code, call, NULL } from "./syntax.ts";

/** An expression that makes the value. */
function build(module: Module, type: Type, value: Value): Code {
  if (value === null) return NULL;
  if (typeof value === "string") return awkString(value);
  if (type.kind === "list") return listOf((value as readonly Value[]).map((item) => build(module, type.item, item)));
  if (type.kind === "record") {
    const fields = type.fields.map((field, index) => build(module, field.type, (value as Value[])[index] ?? null));
    return module.record(type, fields);
  }
  if (type.kind !== "map") return awkNumber(Number(value));
  const map = value as ReadonlyMap<string, Value>;
  if (map.size === 0) return call("new_map");
  const items = [...map.values()].map((item) => build(module, type.item, item));
  return call("map_of", listOf([...map.keys()].map(awkString)), listOf(items));
}

/** A value that is known at build time. A list, map or record is made when it is first used. */
export function constant(module: Module, name: string, type: Type, value: Value): Code {
  if (value === null || isScalar(type)) return build(module, type, value);
  const made = build(module, type, value);
  if (made.text.endsWith("()")) return made;
  const maker = module.function(
    "constant",
    shapeOf(type) + made.text,
    { name: name === "constant" ? (type.name ?? type.kind) : name },
    () => {
      const slot = `Constant[${module.constants++}]`;
      return [`if (!${slot})`, `  ${slot} = ${made.text}`, `return ${slot}`];
    },
  );
  return call(maker);
}
