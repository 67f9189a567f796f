import { perObject } from "../../emit/declarations.ts";
import type { Field, NumberType, RecordType, TemporalUnit, Type, WideType } from "../../ir/type.ts";
import { unitOf } from "../../ir/zoned.ts";
import { pascalCase } from "../../words.ts";
import type { Enums } from "./enums.ts";
import { fieldNames, type Package } from "./package.ts";
import { doc, func, quoted, render, struct } from "./syntax.ts";

/** Callers give inputs and get results. The two differ where a field may be left out or a number is rounded. */
export type Side = "input" | "result";

/**
 * How a caller leaves an input out. Its `zero` value is its default; it is `unset` at a zero value that could mean
 * nothing else; or it needs a `pointer` for that. Where absent is null, or an error, there is nothing to say.
 */
export function omission({ fallback, declared }: Field): "zero" | "unset" | "pointer" | undefined {
  if (fallback === undefined || (fallback === null && declared.nullable)) return undefined;
  if (fallback === null || declared.nullable) return "pointer";
  if ("item" in declared) return [...(fallback as Iterable<unknown>)].length === 0 ? "zero" : "unset";
  if (declared.kind === "text" && declared.values?.includes("") === false) return "unset";
  return fallback || unitOf(declared) === "date" ? "pointer" : "zero";
}

/** A measurement is a float64, as its schema gives it no places. Any other number that may have some is exact. */
export function numberForm(type: NumberType | WideType, side: Side): "int64" | "float64" | "Decimal" {
  if (type.kind === "wide") return type.measured ? "float64" : "Decimal";
  if (type.keyOf) return numberForm(type.keyOf, side);
  if (type.scale === 0 && (side === "result" || type.excess === "refuse")) return "int64";
  return type.measured ? "float64" : "Decimal";
}

const TIME_TYPES: Readonly<Record<TemporalUnit, string>> = {
  date: "Date",
  time: "TimeOfDay",
  instant: "time.Time",
  duration: "time.Duration",
  months: "MonthSpan",
};

/** What comes with a public helper type, for callers to make and read its values. */
const COMPANIONS: Readonly<Record<string, readonly string[]>> = {
  Decimal: ["NewDecimal", "MustDecimal", "DecimalOfFloat"],
  Date: ["DateOf"],
  TimeOfDay: ["TimeOfDayOf"],
  "time.Time": ["Unzoned"],
};

/** The names that encoding/json takes in a tag. */
const JSON_NAME = /^(?!-$)[\w!#$%&()*+./:;<=>?@[\]^{|}~ -]+$/;

function tag(name: string, omitEmpty: boolean): string {
  const options = omitEmpty ? ",omitempty" : "";
  const text = JSON_NAME.test(name) ? `json:"${name}${options}"` : `json:"${options}" key:${render(quoted(name)).text}`;
  return text.includes("`") ? render(quoted(text)).text : `\`${text}\``;
}

/** Whether encoding/json would write a nil list or map in the field as null, or leave out an empty one that counts. */
function losesEmptiness(field: Field): boolean {
  const { declared } = field;
  return "item" in declared && (omission(field) !== "zero" || "item" in declared.item);
}

/** The types that callers see. */
export class Surface {
  /** The methods that give structs the policy's spelling in JSON. */
  readonly marshalers: string[] = [];
  private readonly pkg: Package;
  private readonly enums: Enums;

  constructor(pkg: Package, enums: Enums) {
    this.pkg = pkg;
    this.enums = enums;
  }

  readonly fields = perObject((fields: readonly Field[]): string[] => fieldNames(fields, pascalCase));

  type(type: Type, side: Side): string {
    return (type.nullable ? "*" : "") + this.notNull(type, side);
  }

  notNull(type: Type, side: Side): string {
    switch (type.kind) {
      case "number":
      case "wide":
        return this.provided(numberForm(type, side));
      case "temporal":
        return this.provided(TIME_TYPES[type.unit]);
      case "text":
        return this.enums.nameOf(type) ?? "string";
      case "boolean":
        return "bool";
      case "list":
        return `[]${this.type(type.item, side)}`;
      case "map":
        return `map[string]${this.type(type.item, side)}`;
      case "record":
        return type.zoning ? this.provided(TIME_TYPES[type.zoning.unit]) : this.records[side](type);
    }
  }

  private provided(name: string): string {
    for (const companion of COMPANIONS[name] ?? []) this.pkg.use(companion);
    return this.pkg.use(name);
  }

  inputType(field: Field): string {
    return (omission(field) === "pointer" ? "*" : "") + this.type(field.declared, "input");
  }

  /** A struct of these fields. A record that looks the same on both sides is one struct. */
  struct(fields: readonly Field[], side: Side, wanted: string, summary: string): string {
    const names = this.fields(fields);
    const members = fields.map((field, at) => ({
      name: names[at] ?? "",
      type: side === "input" ? this.inputType(field) : this.type(field.type, side),
      tag: tag(field.name, side === "input" && omission(field) !== undefined),
      description: field.description ?? field.declared.description,
    }));
    const key = [wanted.replace(/Result$/, ""), ...members.map((member) => member.type + member.tag)].join();
    const free = this.pkg.names.has(wanted) ? wanted + pascalCase(side) : wanted;
    return this.pkg.publicTypes.once(key, free, (name) => {
      const misread = members.some((member) => /time\.|^\*\*/.test(member.type) || member.tag.includes(" key:"));
      if (misread || (side === "input" && fields.some(losesEmptiness))) this.marshaler(name);
      if (misread) this.unmarshaler(name);
      return [...doc(0, name + summary), struct(name, members)].join("\n");
    });
  }

  private marshaler(name: string): void {
    const body = [`\treturn ${this.pkg.use("marshalRecord")}(record)`];
    const method = func(`(record ${name}) MarshalJSON() ([]byte, error)`, body);
    this.marshalers.push(`// MarshalJSON gives the policy's spelling.\n${method}`);
  }

  private unmarshaler(name: string): void {
    const body = [`\treturn ${this.pkg.use("unmarshalRecord")}(data, record)`];
    const method = func(`(record *${name}) UnmarshalJSON(data []byte) error`, body);
    this.marshalers.push(`// UnmarshalJSON takes the policy's spelling.\n${method}`);
  }

  private readonly records = { input: this.recordStruct("input"), result: this.recordStruct("result") };

  private recordStruct(side: Side): (type: RecordType) => string {
    return perObject((type: RecordType) => {
      const summary = type.description ? `: ${type.description}` : " is a record of the policy.";
      return this.struct(type.fields, side, pascalCase(this.pkg.words.shown(type, side)), summary);
    });
  }
}
