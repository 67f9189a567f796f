import { Declarations, perObject } from "../../emit/declarations.ts";
import { Names } from "../../emit/names.ts";
import type { Decision, Entry, Func } from "../../ir/policy.ts";
import type { Field, ListType, RecordType, Type, Value } from "../../ir/type.ts";
import { asWidened, wideSpelling } from "../../ir/wide.ts";
import type { Procedure, Program } from "../../lower/program.ts";
import { camelCase, pascalCase } from "../../words.ts";
import { IMPORT_NAMES, LIBRARY, TEST_LIBRARY } from "./library.ts";
import { filledList, roomFor } from "./room.ts";
import { atom, call, composite, type Go, integer, isUntyped, line, quoted, struct, typed } from "./syntax.ts";

export const KEYWORDS =
  `break case chan const continue default defer else fallthrough for func go goto if import interface
  map package range return select struct switch type var`.split(/\s+/);

/** Go's own names that generated code relies on, and those that the templates declare. */
const GLOBALS =
  `any append bool byte comparable error false float64 init int int16 int64 len main make new nil panic recover rune
  string true uint uint32 uint64 Call Evaluate PolicyHash TestFixtures`.split(/\s+/);

/** A distinct name for each field, in order. */
export function fieldNames(fields: readonly Field[], spell: (name: string) => string): string[] {
  const names = new Names();
  return fields.map(({ name }) => spell(name)).map((name) => names.fresh(KEYWORDS.includes(name) ? `${name}_` : name));
}

/** Declarations are made while functions are printed, so each has to avoid the locals that would hide it. */
class PackageNames extends Names {
  readonly locals = new Set<string>();

  isFree(name: string): boolean {
    return !this.locals.has(name) && !this.has(name);
  }

  override fresh(wanted: string): string {
    return this.isFree(wanted) ? super.fresh(wanted) : this.fresh(`${wanted}_`);
  }
}

/** One generated package: its names, and the declarations that its code has asked for. */
export class Package {
  readonly names = new PackageNames([
    ...KEYWORDS,
    ...GLOBALS,
    ...IMPORT_NAMES,
    ...LIBRARY.names,
    ...TEST_LIBRARY.names,
  ]);
  readonly words: Program["words"];
  /** The helpers that the policy's own files use. */
  readonly used = new Set(["InputError", "Ptr"]);
  readonly publicTypes = new Declarations(this.names);
  readonly records = new Declarations(this.names);
  readonly constants = new Declarations(this.names);
  /** What takes a caller's values in, and gives results out. */
  readonly conversions = new Declarations(this.names);
  /** The same for JSON. */
  readonly codecs = new Declarations(this.names);
  private readonly takingRoom: ReadonlySet<Func>;
  private readonly publicNames = new Map<Decision | Entry, string>();

  constructor({ policy, words }: Program, procedures: readonly Procedure[]) {
    this.takingRoom = new Set(procedures.filter(filledList).map(({ func }) => func));
    this.words = words;
    for (const owner of [...policy.bindings.entries.filter(({ value }) => value), ...policy.decisions]) {
      this.publicNames.set(owner, this.names.claim(pascalCase(owner.name), owner, "Go"));
    }
  }

  publicName(owner: Decision | Entry): string {
    return this.publicNames.get(owner) as string;
  }

  /** A name in a function's `scope`. */
  local(scope: Names, words: string): string {
    const wanted = camelCase(words);
    const name = scope.fresh(scope.has(wanted) ? `${wanted}Value` : wanted);
    this.names.locals.add(name);
    return name;
  }

  use(name: string): string {
    this.used.add(name);
    return name;
  }

  helper(name: string, ...args: Go[]): Go {
    return call(this.use(name), ...args);
  }

  /** Functions and types take a prefix or suffix, so that the plain names are left for variables. */
  readonly functionName = perObject((func: Func): string => {
    const words = this.words.func(func);
    return this.names.fresh(
      func.routine && this.names.isFree(camelCase(words)) ? camelCase(words) : `decide${pascalCase(words)}`,
    );
  });

  /** `onStack` offers room for the result, if the function takes any. */
  call(func: Func, args: readonly Go[], onStack: boolean): Go {
    const room = (): Go => (onStack ? roomFor(func.result as ListType, this.held(func.result)) : atom("nil"));
    return call(this.functionName(func), ...args, ...(this.takingRoom.has(func) ? [room()] : []));
  }

  readonly fields = perObject((fields: readonly Field[]): string[] => fieldNames(fields, camelCase));

  recordStruct(type: RecordType): string {
    if (type.zoning) return this.use("zoned");
    const words = this.words.held(type);
    return this.records.once(words, camelCase(`${words.replace(/ record$/, "")} record`), (name) => {
      const names = this.fields(type.fields);
      return struct(
        name,
        type.fields.map((field, at) => ({ name: names[at] ?? "", type: this.held(field.type) })),
      );
    });
  }

  /** The Go type of a value as the policy's functions hold it. */
  held(type: Type): string {
    const present = this.heldNotNull(type);
    return type.nullable ? `${this.use("nullable")}[${present}]` : present;
  }

  heldNotNull(type: Type): string {
    switch (type.kind) {
      case "number":
      case "temporal":
        return "int64";
      case "wide":
        return this.use("wide");
      case "text":
        return "string";
      case "boolean":
        return "bool";
      case "list":
        return `[]${this.held(type.item)}`;
      case "map":
        return `map[string]${this.held(type.item)}`;
      case "record":
        return this.recordStruct(type);
    }
  }

  some(value: Go): Go {
    return this.helper("some", typed(value));
  }

  record(type: RecordType, values: readonly Go[]): Go {
    const names = this.fields(type.fields);
    const items = values.map((value, at) => ({ key: names[at], value }));
    return composite(this.recordStruct(type), items);
  }

  /** A list or map. The type of a record within it goes without saying. */
  collection(type: Type, values: readonly Go[], keys?: readonly string[]): Go {
    const items = values.map((value, at) => ({
      key: keys?.[at],
      value: value.kind === "composite" ? { ...value, type: "" } : value,
    }));
    return composite(this.heldNotNull(type), items);
  }

  value(value: Value, type: Type): Go {
    if (value === null) return composite(this.held(type), []);
    const present = this.presentValue(value, type);
    return type.nullable ? this.some(present) : present;
  }

  private presentValue(value: NonNullable<Value>, type: Type): Go {
    if (typeof value === "boolean") return atom(String(value));
    if (typeof value === "number") return integer(value);
    if (typeof value === "bigint") {
      const short = asWidened(value);
      return short
        ? this.helper("widen", ...short.map(integer))
        : this.helper("wideOfText", quoted(wideSpelling(value)));
    }
    if (typeof value === "string") return quoted(value);
    const all = [...value.values()];
    if (type.kind === "record") {
      const fields = type.fields.map((field, at) => this.value(all[at] ?? null, field.type));
      return this.record(type, fields);
    }
    const items = all.map((item) => this.value(item, "item" in type ? type.item : type));
    const keys = value instanceof Map ? [...value.keys()].map((key) => line(0, "", quoted(key))) : undefined;
    return this.collection(type, items, keys);
  }

  /** A value under a name of its own, made once. */
  constant(value: Value, type: Type, words: string): Go {
    const code = this.value(value, type);
    const keyword = typeof value === "object" || type.kind === "wide" || type.nullable ? "var" : "const";
    const write = (name: string): string => line(0, `${keyword} ${name} = `, code);
    const text = this.constants.once(write(words), `the${pascalCase(words)}`, write);
    return { kind: "atom", text, untyped: isUntyped(code) };
  }

  /** What a field holds when it is left out. */
  fallback(field: Field): Go {
    const { fallback = null, type } = field;
    const isLong = typeof fallback === "object" && fallback !== null && [...fallback.values()].length > 0;
    return isLong ? this.constant(fallback, type, `default ${this.words.field(field)}`) : this.value(fallback, type);
  }
}
