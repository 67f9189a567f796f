import { isScalar, shapeOf, TEXT, type Type, type Value } from "../../ir/type.ts";
import { wideSpelling } from "../../ir/wide.ts";
import { listOf, type Module } from "./module.ts";
import { awkNumber, awkString, type Code, call, NULL } from "./syntax.ts";

/** A list of more numbers or texts than this is split from one string, which is far quicker than a call for each. */
const MAX_SPELLED_OUT = 32;

/** Values are forgotten after so many bytes of input. Each character of a constant puts that off, to pay for its making. */
const CREDIT_PER_CHARACTER = 20;

function buildList(module: Module, item: Type, values: readonly Value[]): Code {
  if (values.length > MAX_SPELLED_OUT && isScalar(item) && item.kind !== "wide" && !values.includes(null)) {
    if (item.kind !== "text") return call("split_numbers", awkString(values.map(Number).join()));
    const all = values.join("");
    // One awk also splits at each newline.
    const separator = all.includes("\n") ? undefined : [",", ";", "~"].find((one) => !all.includes(one));
    if (separator) return call("split_texts", awkString(values.join(separator)), awkString(separator));
  }
  return listOf(values.map((value) => build(module, item, value)));
}

/** An expression that makes the value. */
function build(module: Module, type: Type, value: Value): Code {
  if (value === null) return NULL;
  if (typeof value === "string") return awkString(value);
  if (typeof value === "bigint") return awkString(wideSpelling(value));
  if (type.kind === "list") return buildList(module, type.item, value as readonly Value[]);
  if (type.kind === "record") {
    const fields = type.fields.map((field, index) => build(module, field.type, (value as Value[])[index] ?? null));
    return module.record(type, fields);
  }
  if (type.kind !== "map") return awkNumber(Number(value));
  const map = value as ReadonlyMap<string, Value>;
  if (map.size === 0) return call("new_map");
  return call("map_of", buildList(module, TEXT, [...map.keys()]), buildList(module, type.item, [...map.values()]));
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
      const credit = made.text.length > 1000 ? [`Bytes -= ${made.text.length * CREDIT_PER_CHARACTER}`] : [];
      return [`if (${slot}) return ${slot}`, ...credit, `return ${slot} = ${made.text}`];
    },
  );
  return call(maker);
}
