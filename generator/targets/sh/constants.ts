import { isScalar, TEXT, type Type, type Value } from "../../ir/type.ts";
import { wideSpelling } from "../../ir/wide.ts";
import { listOf, recordOf } from "./module.ts";
import { awkNumber, awkString, type Code, call, NULL } from "./syntax.ts";

/** A list of more numbers or texts than this is split from one string, which is far quicker than a call for each. */
const MAX_SPELLED_OUT = 32;

function spelledList(item: Type, values: readonly Value[]): Code {
  if (values.length > MAX_SPELLED_OUT && isScalar(item) && item.kind !== "wide" && !values.includes(null)) {
    if (item.kind !== "text") return call("split_numbers", awkString(values.map(Number).join()));
    const all = values.join("");
    // One awk also splits at each newline.
    const separator = all.includes("\n") ? undefined : [",", ";", "~"].find((one) => !all.includes(one));
    if (separator) return call("split_texts", awkString(values.join(separator)), awkString(separator));
  }
  return listOf(values.map((value) => spelledOut(item, value)));
}

/** An expression that makes the value. */
export function spelledOut(type: Type, value: Value): Code {
  if (value === null) return NULL;
  if (typeof value === "string") return awkString(value);
  if (typeof value === "bigint") return awkString(wideSpelling(value));
  if (type.kind === "list") return spelledList(type.item, value as readonly Value[]);
  if (type.kind === "record") {
    const fields = type.fields.map((field, index) => spelledOut(field.type, (value as Value[])[index] ?? null));
    return recordOf(type, fields);
  }
  if (type.kind !== "map") return awkNumber(Number(value));
  const map = value as ReadonlyMap<string, Value>;
  if (map.size === 0) return call("new_map");
  return call("map_of", spelledList(TEXT, [...map.keys()]), spelledList(type.item, [...map.values()]));
}
