import {
  type Binding,
  bind,
  choose,
  compare,
  field,
  hold,
  makeRecord,
  NULL,
  op,
  share,
  text,
  unwrap,
} from "../../compose/build.ts";
import { mapList } from "../../compose/loops.ts";
import { nameFor } from "../../compose/names.ts";
import { takeApart } from "../../compose/nulls.ts";
import { Fault, type Span, suggest } from "../../diagnostic.ts";
import type { Expr } from "../../ir/expr.ts";
import { listType, type MapType, orNull, type RecordType, TEXT, type TextType } from "../../ir/type.ts";
import { branch, convert, join, makeList } from "../convert.ts";
import { type Builtin, builtin, simple } from "./builtin.ts";

export const keysOf = (map: Expr): Expr => op("keys", listType(TEXT, (map.type as MapType).maxItems), map);

const lookup = (map: Expr, key: Expr): Expr => op("lookup", orNull((map.type as MapType).item), map, key);

/** A chain of tests over the key's possible values, each of which has to be a field. Any text may miss them all. */
function fieldByKey(source: Expr, wanted: Expr, span: Span): Expr {
  const { fields, name: typeName = "the record" } = source.type as RecordType;
  const names = fields.map(({ name }) => name);
  const possible = (wanted.type as TextType).values;
  const stray = possible?.find((name) => !names.includes(name));
  if (stray !== undefined) {
    const help = `add it to ${typeName} in the schema, or ${suggest(stray, names) ?? "use a map"}`;
    throw new Fault(span, `the key can be ${JSON.stringify(stray)}, but ${typeName} has no such field`, help);
  }
  const bindings: Binding[] = [];
  const [record, key] = [hold(bindings, source, nameFor(source)), hold(bindings, wanted, "key")];
  const cases = (possible ?? names).map((name) => ({ name, value: field(record, names.indexOf(name)) }));
  const last = (possible && cases.pop()?.value) || NULL;
  const type = join([...cases.map(({ value }) => value), last].map((value) => ({ type: value.type, span })));
  const chain = cases.reduceRight(
    (rest, { name, value }) => choose(compare("=", key, text(name)), convert(value, type, span), rest, type),
    convert(last, type, span),
  );
  return bind(bindings, chain);
}

/** Of a non-null record that may be written many times. */
export const fieldsOf = (record: Expr): [string, Expr][] =>
  (record.type as RecordType).fields.map(({ name }, index) => [name, field(record, index)]);

export const entry = (key: Expr, value: Expr): Expr =>
  makeRecord([
    ["key", key],
    ["value", value],
  ]);

/** Of a non-null record or map that may be written many times. */
export function entriesOf(source: Expr, span: Span): Expr {
  const { type } = source;
  if (type.kind !== "map")
    return makeList(fieldsOf(source).map(([name, value]) => ({ expr: entry(text(name), value), span })));
  const value = (key: Expr): Expr => (type.item.nullable ? lookup(source, key) : unwrap(lookup(source, key)));
  return mapList(keysOf(source), (key) => entry(key, value(key)), "key");
}

export const RECORD_BUILTINS = {
  "get value": simple({ m: ["record", "map"], key: "text" }, "any", (span, source, key) =>
    source.type.kind === "map" ? lookup(source, key) : fieldByKey(source, key, span),
  ),
  "get entries": simple({ m: ["map", "record"] }, "list", (span, source) =>
    share(source, nameFor(source), (held) => entriesOf(held, span)),
  ),
  "get or else": builtin({ value: "any", default: "same" }, "same", ([maybe, fallback]) => {
    const bindings: Binding[] = [];
    const { absent, value } = takeApart(maybe.expr, bindings);
    return bind(bindings, branch(absent, fallback.expr, value, fallback.span, maybe.span));
  }),
} satisfies Record<string, Builtin>;
