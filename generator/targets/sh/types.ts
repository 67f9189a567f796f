import { constraintCheck } from "../../check/constraints.ts";
import { spellingOf } from "../../emit/temporal.ts";
import { wideOf } from "../../interpret/wide.ts";
import { hasConstraints } from "../../ir/constraints.ts";
import { describeType, endsOf } from "../../ir/describe.ts";
import type { Func } from "../../ir/policy.ts";
import {
  type Field,
  listType,
  type NumberType,
  type RecordType,
  TEXT,
  type Type,
  type WideType,
} from "../../ir/type.ts";
import { wideSpelling } from "../../ir/wide.ts";
import { isPlainRecord } from "../../ir/zoned.ts";
import type { Words } from "../../lower/program.ts";
import { spelledOut } from "./constants.ts";
import type { Module } from "./module.ts";
import { parsed, zonesOf } from "./ops.ts";
import { atom, awkNumber, awkString, type Code, call, NULL } from "./syntax.ts";

/** Types that are read alike, and the expression that reads `json` as one of them, `type`. */
interface Kind {
  readonly name: string;
  readonly read: string;
}

const ROUNDINGS = {
  "half-even": ["decimal", "units_nearest"],
  floor: ["epoch", "units_below"],
  refuse: ["exact", "units_exact"],
} as const;

function kindOf(type: Type): Kind {
  if (type.kind === "number") {
    const [name, rounding] = ROUNDINGS[type.excess];
    if (type.keyOf) return { name: "compared", read: "read_compared(type, json)" };
    return { name, read: `in_range(type, ${rounding}(json_double(json), Of[type]))` };
  }
  if (type.kind === "text") {
    const name = type.values ? "choice" : "text";
    return { name, read: `read_${name}(type, json_text(json))` };
  }
  if (type.kind === "boolean") return { name: "boolean", read: "json ~ /^t/ ? 1 : json ~ /^f/ ? 0 : mismatch(type)" };
  if (type.kind === "temporal" || (type.kind === "record" && type.zoning)) {
    const zones = zonesOf(type).map(() => atom("Of[type]"));
    return { name: spellingOf(type), read: `unless_null(type, ${parsed(atom("json_text(json)"), type, zones).text})` };
  }
  return { name: type.kind, read: `read_${type.kind}(type, json)` };
}

const wideEnd = (end: number): Code => (Number.isFinite(end) ? awkString(wideSpelling(wideOf(end))) : NULL);

/** A number's listed values, unless its range leaves no other. */
const gappedValues = ({ values, min, max, keyOf }: NumberType): readonly number[] | undefined =>
  values && !keyOf && values.length !== max - min + 1 ? values : undefined;

/** Writes the schema's types as data for the helpers that check a JSON value and convert it. */
export class Types {
  readonly module: Module;
  private readonly words: Words;
  private readonly nameOf: (func: Func) => string;
  private readonly kinds = new Map<string, string>();
  private readonly records = new Map<string, Code>();
  /** The types that ask more than their kind checks, each with its lines. */
  private readonly particular: string[] = [];

  constructor(module: Module, words: Words, nameOf: (func: Func) => string) {
    this.module = module;
    this.words = words;
    this.nameOf = nameOf;
  }

  /** The global that stands for a type. */
  of(type: Type): Code {
    return this.module.type(this.words.reader(type), (global) => {
      const [made, ...fields] = isPlainRecord(type) ? this.record(type, global) : [this.made(type).text];
      this.note(type, global);
      return [type.nullable ? `or_null(${made})` : (made as string), ...fields];
    });
  }

  /** A record's type and then its fields, unless another record has the same. */
  private record(type: RecordType, global: Code): string[] {
    const expected = awkString(describeType(type));
    const fields = this.fieldLines(type.fields);
    const key = [type.closed, ...fields].join("\n");
    const twin = this.records.get(key);
    if (twin) return [call("same_fields", twin, expected).text];
    this.records.set(key, global);
    const openness = awkString(type.closed ? "closed" : "open");
    return [call("record_type", openness, ...(type.nullable ? [expected] : [])).text, ...fields];
  }

  /** The statements that follow a `record_type`. */
  fieldLines(fields: readonly Field[]): string[] {
    return fields.map(({ name, type, declared, fallback }) => {
      const args = [awkString(name), this.of(declared)];
      return (
        fallback === undefined ? call("required", ...args) : call("optional", ...args, spelledOut(type, fallback))
      ).text;
    });
  }

  private made(type: Type): Code {
    const expected = awkString(describeType(type));
    const made = (...details: Code[]): Code => call("new_type", awkString(kindOf(type).name), expected, ...details);
    const compared = (unit: Code, wide: WideType): Code => {
      const { low, high } = endsOf(wide);
      const closed = made(unit, low ? awkNumber(low.value) : NULL, high ? awkNumber(high.value) : NULL);
      const openness = [low, high].map((end) => awkNumber(Number(end?.isOpen ?? false)));
      return low?.isOpen || high?.isOpen ? call("open_ended", closed, ...openness) : closed;
    };
    switch (type.kind) {
      case "number": {
        const unit = awkNumber(10 ** type.scale);
        return type.keyOf ? compared(unit, type.keyOf) : made(unit, awkNumber(type.min), awkNumber(type.max));
      }
      case "wide":
        return made(awkNumber(type.scale), wideEnd(type.min), wideEnd(type.max));
      case "text":
        if (!type.values) return made();
        return call("choice_type", expected, spelledOut(listType(TEXT, type.values.length), type.values));
      case "list":
      case "map":
        return made(this.of(type.item), awkNumber(0), awkNumber(type.maxItems));
      case "record":
        return made(...zonesOf(type));
      default:
        return made();
    }
  }

  private note(type: Type, global: Code): void {
    const { name, read } = kindOf(type);
    const values = type.kind === "number" ? gappedValues(type) : undefined;
    const tests = [
      ...(values ? [values.map((value) => `value == ${value}`).join(" || ") || "0"] : []),
      ...(hasConstraints(type) ? [`${this.nameOf(constraintCheck(type) as Func)}(value)`] : []),
    ];
    if (tests.length === 0) {
      this.kinds.set(name, read);
      return;
    }
    const passes = tests.length > 1 ? tests.map((test) => `(${test})`).join(" && ") : tests.join();
    this.particular.push(
      `if (type == ${global.text}) {`,
      `  value = ${read}`,
      `  return Problem || ${passes} ? value : mismatch(type)`,
      "}",
    );
  }

  /** Call this last: it writes the function that reads any of the types so far. */
  finish(): void {
    this.module.hook("read_value", "Checks a JSON value against a type, and converts it or sets Problem.", (scope) => {
      scope.takes(["type", "json"]);
      for (const local of ["kind", ...(this.particular.length > 0 ? ["value"] : [])]) scope.local(local);
      return [
        "if (json ~ /^n/ && (type in Nullable)) return NULL",
        ...this.particular,
        "kind = Kind[type]",
        ...Array.from(this.kinds, ([name, read]) => `if (kind == ${awkString(name).text}) return ${read}`),
      ];
    });
  }
}
