import { isVague, itemName } from "../compose/names.ts";
import { groupBy } from "../group.ts";
import { decimalText } from "../ir/describe.ts";
import type { Expr } from "../ir/expr.ts";
import type { Decision, Func, Policy } from "../ir/policy.ts";
import { type Field, isNumeric, notNull, type RecordType, shapeOf, spelled, type Type } from "../ir/type.ts";
import { isPlainRecord } from "../ir/zoned.ts";
import { magnitudeLimit } from "../limits.ts";
import { type Candidates, Namer, sharedName } from "./namer.ts";
import { visitPlaces } from "./origins.ts";

export type Side = "input" | "result";

const PLACES = ["units", "tenths", "hundredths", "thousandths", "ten thousandths", "hundred thousandths", "millionths"];

/** What a number with this scale counts. */
export const unitWords = (scale: number): string => PLACES[scale] ?? `${scale} places`;

/** The types that one key stands for, and what the values that have them are called. */
interface Uses {
  readonly type: Type;
  readonly typeNames: Set<string>;
  readonly names: Set<string>;
  /** The same names, each after that of the record or function that it is in. */
  readonly paths: Set<string>;
}

class Survey extends Map<string, Uses> {
  /** Whether this use is news. */
  note(key: string, type: Type, name: string | undefined, owner = ""): boolean {
    const uses = this.get(key) ?? { type, typeNames: new Set(), names: new Set(), paths: new Set() };
    const count = (): number => Number(this.has(key)) + uses.typeNames.size + uses.paths.size;
    const before = count();
    this.set(key, uses);
    if (type.name) uses.typeNames.add(type.name);
    if (name && !isVague(name)) {
      uses.names.add(name);
      uses.paths.add(`${owner} ${name}`.trim());
    }
    return count() > before;
  }
}

function cached(compute: (type: Type) => string): (type: Type) => string {
  const known = new WeakMap<Type, string>();
  return (type) => {
    const key = known.get(type) ?? compute(type);
    known.set(type, key);
    return key;
  };
}

const heldKey = cached((type) => shapeOf(notNull(type)));

const readerKey: (type: Type) => string = cached((type) => {
  const inner = type.kind === "record" ? type.fields.map(fieldKey) : "item" in type ? [readerKey(type.item)] : [];
  const own = Object.entries(type).filter(([key, value]) => value !== undefined && key !== "fields" && key !== "item");
  return `${spelled(Object.fromEntries(own.sort(([a], [b]) => (a < b ? -1 : 1))))}(${inner})`;
});

const fieldKey = ({ name, declared, fallback }: Field): string => spelled([name, { fallback }]) + readerKey(declared);

const isEnumeration = (type: Type): boolean => type.kind === "text" && (type.values?.length ?? 0) > 0;

function shownKey(side: Side): (type: Type) => string {
  const inner = (type: Type): string => keyOf(type) + (type.nullable ? "?" : "");
  const keyOf = cached((type) => {
    if (type.kind === "text" && type.values?.length) return JSON.stringify([type.name, type.values.toSorted()]);
    if ("item" in type) return `${type.kind}<${inner(type.item)}>`;
    if (!isPlainRecord(type)) return heldKey(type) + ("measured" in type ? " measured" : "");
    const fields = type.fields.map(({ name, type: held, declared, fallback }) =>
      side === "input"
        ? JSON.stringify([name, fallback === undefined]) + inner(declared)
        : JSON.stringify(name) + inner(held),
    );
    return `${side} ${JSON.stringify(type.name)}{${fields}}`;
  });
  return keyOf;
}

const SHOWN_KEYS = { input: shownKey("input"), result: shownKey("result") } as const;

/** Calls `visit` on a type and, while that gives true, on the types within it, each with its name and its owner's. */
function visitType(
  type: Type,
  name: string | undefined,
  owner: string | undefined,
  side: Side,
  visit: (type: Type, name: string | undefined, owner: string | undefined) => boolean,
): void {
  if (!visit(type, name, owner)) return;
  const own = type.name ?? name;
  if ("item" in type) visitType(type.item, own && itemName(own), owner, side, visit);
  if (!isPlainRecord(type)) return;
  for (const field of type.fields)
    visitType(side === "input" ? field.declared : field.type, field.name, own, side, visit);
}

function byFields({ fields }: RecordType): Candidates {
  const names = fields.map(({ name }) => name);
  if (names.length === 0) return ["empty record"];
  const [first, second] = names;
  if (names.length <= 2) return [`${names.join(" and ")} record`];
  return [`${first} record`, `${first} and ${second} record`, `${first} to ${names.at(-1)} record`];
}

const orNullWords = (words: string, { nullable }: Type): string => (nullable ? `${words} or null` : words);

/** What a type plainly is, if it has no range or list of its own that its kind leaves unsaid. */
function plainWords(type: Type): string | undefined {
  if (type.kind === "temporal") return type.unit;
  if (type.kind === "record") return type.zoning?.unit;
  if (type.kind === "wide") return Number.isFinite(type.min) || Number.isFinite(type.max) ? undefined : "number";
  if (type.kind === "boolean" || (type.kind === "text" && !type.values && !type.rules)) return type.kind;
  const item = "item" in type ? (type.item.name ?? plainWords(type.item)) : undefined;
  return item && `${item} ${type.kind}`;
}

/** What a scalar may be, for a check that inputs of many names share. */
function boundsWords(type: Type): string | undefined {
  if (type.kind === "text") return type.values ? `one of ${type.values.slice(0, 3).join(" ")}` : type.rules?.format;
  if (type.kind !== "number" && type.kind !== "wide") return undefined;
  // An end that the schema leaves open is as far out as the type can hold.
  const far = type.kind === "number" ? magnitudeLimit(type.scale) : Infinity;
  const spell = (end: number): string =>
    (type.kind === "number" ? decimalText(end, type.scale) : String(end))
      .replace("-", "minus ")
      .replace(".", " point ");
  const low = type.min > -far ? ` from ${spell(type.min)}` : "";
  const high = type.max < far ? ` ${low ? "to" : "up to"} ${spell(type.max)}` : "";
  return `${type.scale === 0 ? "integer" : "number"}${low}${high}`;
}

/** The type of the plain decision's value, in the result of a traced one. */
const tracedValue = ({ func }: Decision): Type => ((func.result as RecordType).fields[0] as Field).type;

/** The traced variants by the key of their result, where several have the same. No one decision can name that. */
function sharedTraces({ decisions }: Policy, keyOf: (type: Type) => string): Map<string, Decision> {
  const variants = decisions.filter(({ variantOf }) => variantOf !== undefined);
  const groups = groupBy(variants, ({ func }) => keyOf(func.result));
  return new Map([...groups].flatMap(([key, [first, second]]) => (first && second ? [[key, first]] : [])));
}

/** What the types of a policy, and the code that each needs, are called. `Words` says what each method names. */
export class TypeWords {
  private readonly shapes = new Namer<string>();
  private readonly readers = new Namer<string>();
  private readonly fields = new Namer<string>();
  private readonly publicTypes: Namer<string>;

  constructor(policy: Policy, bodies: ReadonlyMap<Func, Expr>) {
    const { decisions, bindings } = policy;
    const inputs = new Map([
      ...decisions.flatMap(({ name, inputs }) => inputs.map((field) => [field, name] as const)),
      ...bindings.entries.flatMap(({ name, arguments: all }) => all.map((field) => [field, name] as const)),
      ...policy.inputs.map((field) => [field, undefined] as const),
    ]);
    this.publicTypes = new Namer(decisions.map(({ name }) => `${name} input`));
    this.nameShapes(policy, [...inputs.keys()], bodies);
    this.nameReaders(policy, inputs);
    this.namePublicTypes(policy, inputs);
  }

  held(type: Type): string {
    return this.shapes.of(heldKey(type), () => {
      if ("item" in type) return [`${orNullWords(this.held(type.item), type.item)} ${type.kind}`];
      if (type.kind === "record") return type.zoning ? [`zoned ${type.zoning.unit}`] : [type.name, ...byFields(type)];
      if (type.kind === "number") return [type.scale === 0 ? "integer" : unitWords(type.scale)];
      return [type.kind === "temporal" ? type.unit : type.kind === "wide" ? "wide number" : type.kind];
    });
  }

  reader(type: Type): string {
    return this.readers.of(readerKey(type), () =>
      [type.name, plainWords(type), boundsWords(type), this.held(type)].map((one) => one && orNullWords(one, type)),
    );
  }

  field(field: Field): string {
    return this.fields.of(fieldKey(field), () => [field.name, `${field.name} ${this.reader(field.declared)}`]);
  }

  shown(type: Type, side: Side): string {
    return this.publicTypes.of(SHOWN_KEYS[side](type), () => {
      const name = type.name ?? (isEnumeration(type) ? boundsWords(type) : this.held(type));
      return [name, `${name} ${side}`];
    });
  }

  /** A record is called after where its values come from, as that is true wherever they go. */
  private nameShapes(policy: Policy, inputs: readonly Field[], bodies: ReadonlyMap<Func, Expr>): void {
    const survey = new Survey();
    const note = (whole: Type, name: string | undefined, owner?: string): void =>
      visitType(whole, name, owner, "result", (type, own, outer) =>
        isPlainRecord(type) ? survey.note(heldKey(type), type, own, outer) : true,
      );
    const { documents } = policy.bindings;
    for (const [name, type] of policy.types) note(type, name);
    for (const { name, type } of [...inputs, ...policy.constants]) note(type, name);
    for (const { name, content } of documents) note(content, name);
    for (const [func, body] of bodies) {
      const name = func.name.replace(/\.result$/, "");
      visitPlaces(body, name, (expr, { role }) => {
        if (expr.kind === "record") survey.note(heldKey(expr.type), expr.type, role, role === name ? "" : name);
        else if (expr.kind === "literal" && expr.value !== null && typeof expr.value === "object")
          note(expr.type, expr.name ?? role, role === name ? "" : name);
      });
    }
    const loaded = new Map(documents.map(({ type, content }) => [heldKey(type), content]));
    const candidates = ({ type, typeNames, names, paths }: Uses): Candidates => [
      sharedName(typeNames.size > 0 ? typeNames : names),
      sharedName(paths),
      ...byFields(type as RecordType),
    ];
    const traces = sharedTraces(policy, heldKey);
    for (const key of traces.keys()) survey.delete(key);
    for (const isNamed of [true, false]) {
      const these = [...survey].filter(([key, { typeNames }]) => !loaded.has(key) && typeNames.size > 0 === isNamed);
      this.shapes.settle(these.map(([key, uses]) => [key, candidates(uses)]));
    }
    for (const [key, content] of loaded) this.shapes.of(key, () => [`${this.held(content)} document`]);
    for (const [key, variant] of traces) {
      const value = tracedValue(variant);
      this.shapes.of(key, () => [orNullWords(`traced ${this.held(value)}`, value), variant.name]);
    }
  }

  private nameReaders({ types, bindings }: Policy, inputs: ReadonlyMap<Field, string | undefined>): void {
    const [survey, fields] = [new Survey(), new Survey()];
    const noteField = (field: Field, owner: string | undefined): boolean =>
      fields.note(fieldKey(field), field.declared, field.name, owner);
    const note = (whole: Type, name: string, owner?: string): void =>
      visitType(whole, name, owner, "input", (type, own, outer) => {
        if (isPlainRecord(type)) for (const field of type.fields) noteField(field, type.name ?? own);
        return survey.note(readerKey(type), type, own, outer);
      });
    for (const [field, owner] of inputs) {
      noteField(field, owner);
      note(field.declared, field.name, owner);
    }
    for (const { name, content } of bindings.documents) note(content, name);

    for (const [name, type] of types) if (survey.has(readerKey(type))) this.readers.of(readerKey(type), () => [name]);
    const candidates = ({ type, names, paths }: Uses): Candidates => {
      const withNull = (words: string | undefined): string | undefined => words && orNullWords(words, type);
      const [name, path] = [sharedName(names), sharedName(paths)];
      const general = [withNull(boundsWords(type)), withNull(this.held(type))];
      return [withNull(type.name ?? plainWords(type)), name, withNull(name), path, withNull(path), ...general];
    };
    this.readers.settle(Array.from(survey, ([key, uses]) => [key, candidates(uses)]));
    this.fields.settle(
      Array.from(fields, ([key, { type, names, paths }]) => {
        const name = sharedName(names);
        return [key, [name, sharedName(paths), `${name} ${this.reader(type)}`]];
      }),
    );
  }

  private namePublicTypes(policy: Policy, inputs: ReadonlyMap<Field, string | undefined>): void {
    const { types, decisions, bindings, tables } = policy;
    const surveys = { input: new Survey(), result: new Survey() };
    const note = (side: Side, whole: Type, name: string, owner?: string): void =>
      visitType(whole, name, owner, side, (type, own, outer) => {
        if (!isPlainRecord(type) && !isEnumeration(type)) return true;
        // An enumeration is the same on both sides, and an input's keeps its name whichever results have it.
        const key = SHOWN_KEYS[side](type);
        if (side === "result" && surveys.input.has(key)) return false;
        // The `value` of a document or a trace says nothing of what it holds.
        if (own !== "value" || !isPlainRecord(type)) return surveys[side].note(key, type, own, outer);
        return !surveys[side].has(key) && surveys[side].note(key, type, this.held(type), outer);
      });
    for (const [field, owner] of inputs) note("input", field.declared, field.name, owner);
    const entries = bindings.entries.flatMap(({ name, value }) => (value ? [{ name, func: value }] : []));
    for (const { name, func } of [...decisions, ...entries])
      note("result", func.result, isPlainRecord(func.result) ? `${name} result` : name);

    for (const [name, type] of types) {
      const [taken, given] = [SHOWN_KEYS.input(type), SHOWN_KEYS.result(type)];
      if (isPlainRecord(type) || isEnumeration(type))
        this.publicTypes.of(surveys.result.has(given) && !surveys.input.has(taken) ? given : taken, () => [name]);
    }
    const state = bindings.documents[0]?.type.fields[0]?.type;
    if (state) this.publicTypes.of(SHOWN_KEYS.input(state), () => ["document state"]);
    // What goes by several names is best called after the table that gives it.
    const givers = groupBy(tables, ({ result }) => SHOWN_KEYS.result(result));
    const giver = (type: Type): string | undefined =>
      sharedName((givers.get(SHOWN_KEYS.result(type)) ?? []).map(({ name }) => name.replace(/\.result$/, "")));
    const traces = sharedTraces(policy, SHOWN_KEYS.result);
    for (const key of traces.keys()) surveys.result.delete(key);
    for (const side of ["input", "result"] as const) {
      const candidates = ({ type, names, paths }: Uses): Candidates => {
        const name = sharedName(Array.from(names, (one) => one.replace(/ result$/, "")));
        const own = type.name ?? (names.size === 1 ? sharedName(names) : undefined);
        const general = isEnumeration(type)
          ? [side === "result" ? giver(type) : undefined, name, boundsWords(type)]
          : [this.held(type), `${this.held(type)} ${side}`];
        const sided = own && !isEnumeration(type) && !own.endsWith(side) ? `${own} ${side}` : undefined;
        return [own, sided, paths.size === 1 ? sharedName(paths) : undefined, ...general, name && `${name} ${side}`];
      };
      this.publicTypes.settle(Array.from(surveys[side], ([key, uses]) => [key, candidates(uses)]));
    }
    this.publicTypes.settle(Array.from(traces, ([key, variant]) => [key, this.tracedWords(variant)]));
  }

  private tracedWords(variant: Decision): Candidates {
    const value = tracedValue(variant);
    const general = isNumeric(value) && value.scale > 0 ? "number" : this.held(value);
    const words = isPlainRecord(value) || isEnumeration(value) ? this.shown(value, "result") : general;
    return [...[words, this.held(value)].map((one) => orNullWords(`traced ${one}`, value)), `${variant.name} result`];
  }
}
