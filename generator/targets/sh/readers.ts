import { constraintCheck } from "../../check/constraints.ts";
import { perObject } from "../../emit/declarations.ts";
import { wideOf } from "../../interpret/wide.ts";
import { hasConstraints } from "../../ir/constraints.ts";
import { describeType, type End, endsOf } from "../../ir/describe.ts";
import type { Func } from "../../ir/policy.ts";
import {
  BOOLEAN,
  type Field,
  type ListType,
  type MapType,
  type NumberType,
  notNull,
  type RecordType,
  spelled,
  type Type,
  type WideType,
} from "../../ir/type.ts";
import { wideSpelling } from "../../ir/wide.ts";
import { unitOf } from "../../ir/zoned.ts";
import { constant } from "./constants.ts";
import { fieldOf, type Module, type Scope } from "./module.ts";
import { parsed } from "./ops.ts";
import { at, atom, awkString, concat, Level, NULL } from "./syntax.ts";

const ROUNDING = { "half-even": "units_nearest", floor: "units_below", refuse: "units_exact" } as const;

/** A longer enumeration is looked up, not compared with each value. */
const MAX_COMPARED = 6;

/** The bytes with which an escape for half of a surrogate pair is held. */
const SURROGATE = String.raw`/\355[\240-\277]/`;

const refusal = (type: Type): string => `refuse(${awkString(`must be ${describeType(type)}`).text})`;

const constraintTest = (module: Module, type: Type, value: string): string =>
  `${module.procedureName(constraintCheck(type) as Func)}(${value})`;

function numberTest({ min, max, values }: NumberType): string {
  return values ? values.map((value) => `value == ${value}`).join(" || ") || "0" : `value >= ${min} && value <= ${max}`;
}

function wideTest({ min, max }: WideType): string {
  const bound = (end: number, op: string): string[] =>
    Number.isFinite(end) ? [`wide_compare(value, "${wideSpelling(wideOf(end))}") ${op} 0`] : [];
  return ["value != NULL", ...bound(min, ">="), ...bound(max, "<=")].join(" && ");
}

function doubleTest(type: WideType): string {
  const { low, high } = endsOf(type);
  const bound = (end: End | undefined, op: string): string[] =>
    end ? [`value ${op}${end.isOpen ? "" : "="} ${end.value}`] : [];
  return ["is_double(value, json)", ...bound(low, ">"), ...bound(high, "<")].join(" && ");
}

function textTest(module: Module, name: string, values: readonly string[] | undefined): string {
  if (!values) return "value != NULL";
  if (values.length <= MAX_COMPARED) return values.map((one) => `value == ${awkString(one).text}`).join(" || ") || "0";
  const type: MapType = { kind: "map", nullable: false, item: BOOLEAN, maxItems: values.length };
  return `(${constant(module, name, type, new Map(values.map((one) => [one, true]))).text}, value) in Value`;
}

/** Lines that read a field from `members` into its place, and leave if it is refused. */
function fieldLines(module: Module, { name, type, declared, fallback }: Field, place: string): string[] {
  const key = at(Level.atom, awkString(name));
  const absent = fallback === undefined ? 'refuse("is required")' : constant(module, name, type, fallback).text;
  return [
    `${place} = (${key} in members) ? ${reader(module, declared, name)}(members[${key}]) : ${absent}`,
    `if (Problem) return within(${key})`,
  ];
}

/** The function that reads one input from an object's members, unless an earlier one was refused. */
export function inputReader(module: Module, input: Field): string {
  return module.function("input", input, { name: input.name }, (scope) => {
    scope.takes(["members"]);
    return ["if (Problem) return", ...fieldLines(module, input, scope.local("value")), "return value"];
  });
}

function recordLines(module: Module, scope: Scope, type: RecordType): string[] {
  scope.local("members");
  const record = atom(scope.local("record"));
  const known = concat([NULL, ...type.fields.flatMap(({ name }) => [awkString(name), NULL])]);
  return [
    `if (!json_members(json, members)) return ${refusal(type)}`,
    ...(type.closed ? [`if (has_unknown_key(members, ${known.text})) return`] : []),
    "record = ++Made",
    ...type.fields.flatMap((field) => fieldLines(module, field, fieldOf(record, field.name).text)),
    "return record",
  ];
}

function listLines(module: Module, scope: Scope, type: ListType, name: string): string[] {
  for (const local of ["items", "count", "list", "i"]) scope.local(local);
  return [
    "count = json_items(json, items)",
    `if (count < 0 || count > ${type.maxItems}) return ${refusal(type)}`,
    "list = new_list()",
    "for (i = 0; i < count; i++) {",
    `  append(list, ${reader(module, type.item, `${name} item`)}(items[i]))`,
    "  if (Problem) return within(i)",
    "}",
    hasConstraints(type) ? `return ${constraintTest(module, type, "list")} ? list : ${refusal(type)}` : "return list",
  ];
}

/** Items that are spelled alike are read once: large maps have many. */
function mapLines(module: Module, scope: Scope, type: MapType, name: string): string[] {
  for (const local of ["members", "first", "seen", "map", "key", "spelling", "malformed"]) scope.local(local);
  return [
    `if (!json_members(json, members)) return ${refusal(type)}`,
    "map = new_map()",
    "for (key in members) {",
    `  if (key ~ ${SURROGATE}) malformed = 1`,
    "  spelling = json_spelling(members[key])",
    `  if (!(spelling in seen)) seen[spelling] = ${reader(module, type.item, `${name} item`)}(members[key])`,
    '  put(map, key "", seen[spelling])',
    "  if (!Problem) continue",
    "  delete seen[spelling]",
    "  keep_first_problem(first, key)",
    "}",
    `if (Size[Keys[map]] > ${type.maxItems}) return ${refusal(type)}`,
    'return malformed ? refuse("has a key that is not well-formed Unicode") : restore_problem(first, map)',
  ];
}

function readerLines(module: Module, scope: Scope, type: Type, name: string): string[] {
  const checked = (value: string, test: string, held = "value"): string[] => [
    `${scope.local("value")} = ${value}`,
    `return ${test}${hasConstraints(type) ? ` && ${constraintTest(module, type, "value")}` : ""} ? ${held} : ${refusal(type)}`,
  ];
  const temporal = (): string[] => checked(parsed(atom("json_text(json)"), type).text, "value != NULL");
  switch (type.kind) {
    case "number":
      if (type.keyOf)
        return checked("json_double(json)", doubleTest(type.keyOf), `units_or_odd(value, ${10 ** type.scale})`);
      return checked(`${ROUNDING[type.excess]}(json_double(json), ${10 ** type.scale})`, numberTest(type));
    case "wide":
      return checked(`json_wide(json, ${type.scale})`, wideTest(type));
    case "temporal":
      return temporal();
    case "text":
      return checked("json_text(json)", textTest(module, name, type.values)).toSpliced(
        1,
        0,
        ...(type.values ? [] : [`if (value ~ ${SURROGATE}) return refuse("is not well-formed Unicode")`]),
      );
    case "boolean":
      return [`return json ~ /^t/ ? 1 : json ~ /^f/ ? 0 : ${refusal(type)}`];
    case "list":
      return listLines(module, scope, type, name);
    case "map":
      return mapLines(module, scope, type, name);
    case "record":
      return type.zoning ? temporal() : recordLines(module, scope, type);
  }
}

/** A name for a type that many inputs may share. */
function plainName(type: Type): string | undefined {
  if (type.nullable) return plainName(notNull(type))?.concat(" or null");
  if (type.kind === "list") return plainName(type.item)?.concat(" list");
  if (unitOf(type)) return unitOf(type);
  return type.kind === "boolean" || (type.kind === "text" && !type.values && !type.rules) ? type.kind : undefined;
}

/** Equal for types that are read alike. */
const identityOf = perObject((type: Type): string => spelled({ ...type, name: undefined }));

/** The function that checks a JSON value against the type and converts it. It sets Problem if the value is refused. */
export function reader(module: Module, type: Type, hint: string): string {
  const name = type.name ?? plainName(type) ?? hint;
  return module.function("read", identityOf(type), { name }, (scope) => {
    scope.takes(["json"]);
    return [...(type.nullable ? ["if (json ~ /^n/) return NULL"] : []), ...readerLines(module, scope, type, name)];
  });
}
