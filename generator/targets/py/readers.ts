import { constraintCheck } from "../../check/constraints.ts";
import { perObject } from "../../emit/declarations.ts";
import { describeType } from "../../ir/describe.ts";
import type { Document } from "../../ir/policy.ts";
import type { Field, RecordType, Type, WideType } from "../../ir/type.ts";
import { WIDE_PLACES } from "../../limits.ts";
import { snakeCase } from "../../words.ts";
import type { Module } from "./module.ts";
import {
  atom,
  attributeNames,
  call,
  conditional,
  definition,
  dictionary,
  enclosed,
  infix,
  integer,
  line,
  PRECEDENCE,
  type Python,
  quoted,
  unlabelled,
} from "./syntax.ts";

const FITS = { "half-even": "_half_even", floor: "_cut_down", refuse: "_exact" } as const;

const setOf = (items: readonly Python[]): Python =>
  items.length > 0 ? enclosed("{", unlabelled(items), "}") : atom("set()");

/** Prints the code that checks what callers give, and turns it into what the policy holds. */
export class Readers {
  private readonly module: Module;

  constructor(module: Module) {
    this.module = module;
  }

  /** The name of the function `(value, key)` that reads this type. */
  readonly reader = perObject((type: Type, hint: string): string => {
    const name = this.module.vocabulary.checkWords(type, hint);
    const [unchecked, check] = [this.notNullReader(type, hint), constraintCheck(type)];
    const present = check
      ? this.helper("_constrained", unchecked, atom(this.module.functionName(check)), quoted(describeType(type)))
      : unchecked;
    const code = type.nullable ? this.helper("_or_none", present) : present;
    return this.module.readers.once(code.text, `_read_${snakeCase(name)}`, (reader) => line(0, `${reader} = `, code));
  });

  /** Reads a field from the mapping named `source`. */
  field(field: Field, source: string): Python {
    const key = quoted(field.name);
    if (field.fallback === undefined) {
      return this.read(field, call(`${source}.get`, [key, atom(this.module.use("_ABSENT"))]));
    }
    if (field.fallback === null && field.declared.nullable) return this.read(field, call(`${source}.get`, [key]));
    const present = infix("in", PRECEDENCE.compare, [key, atom(source)]);
    return conditional(present, this.read(field, atom(`${source}[${key.text}]`)), this.fallback(field));
  }

  read(field: Field, value: Python): Python {
    return call(this.reader(field.declared, field.name), [value, quoted(field.name)]);
  }

  fallback({ fallback = null, type, name }: Field): Python {
    const shared = typeof fallback === "object" && fallback !== null;
    return shared ? this.module.constant(fallback, type, `default ${name}`) : this.module.value(fallback, type, name);
  }

  document(document: Document, folder: Python, key: Python | undefined): Python {
    const { content, modifiedField } = document;
    const path = infix("+", PRECEDENCE.sum, [folder, quoted(`/${document.file}`)]);
    const args = [path, atom(this.reader(content, document.name)), ...(key ? [key] : [])];
    const modified = content.kind === "record" && modifiedField !== undefined && content.fields[modifiedField];
    if (modified) args.push(atom(`modified=${quoted(modified.name).text}`));
    if (document.within.length > 0)
      args.push(atom(`within=[${document.within.map((name) => quoted(name).text).join(", ")}]`));
    const parts = { label: "*", code: this.helper("_document", ...args) };
    return enclosed(`${this.module.recordClass(document.type, `${document.name} document`)}(`, [parts], ")");
  }

  private helper(name: string, ...args: Python[]): Python {
    return call(this.module.use(name), args);
  }

  private notNullReader(type: Type, hint: string): Python {
    const wanted = quoted(describeType(type));
    const wide = (reader: string, scale: number, { min, max }: WideType): Python =>
      this.helper(reader, ...[scale, min, max].map((one) => atom(Number.isFinite(one) ? String(one) : "None")), wanted);
    const temporal = (): Python =>
      this.helper("_temporal", atom(`lambda text: ${this.module.parsed(atom("text"), type).text}`), wanted);
    switch (type.kind) {
      case "number": {
        if (type.keyOf) return wide("_number_key", type.scale, type.keyOf);
        const fit = atom(this.module.use(FITS[type.excess]));
        const number = this.helper("_number", ...[type.scale, type.min, type.max].map(integer), fit, wanted);
        return type.values ? this.helper("_listed", number, setOf(type.values.map(integer)), wanted) : number;
      }
      case "wide":
        return wide("_wide_number", type.scale < WIDE_PLACES ? type.scale : Infinity, type);
      case "temporal":
        return temporal();
      case "text":
        return type.values
          ? this.helper("_one_of", setOf(type.values.map(quoted)), wanted)
          : this.helper("_text", wanted);
      case "boolean":
        return this.helper("_boolean", wanted);
      case "list":
      case "map":
        return this.helper(
          `_${type.kind}`,
          atom(this.reader(type.item, `${hint} item`)),
          integer(type.maxItems),
          wanted,
        );
      case "record": {
        if (type.zoning) return temporal();
        const spellings = attributeNames(type.fields);
        const names = dictionary(type.fields.map(({ name }, at) => [name, quoted(spellings[at] ?? name)]));
        const closed = type.closed ? [atom("closed=True")] : [];
        return this.helper("_record", atom(this.builder(type, hint)), names, wanted, ...closed);
      }
    }
  }

  private builder(type: RecordType, hint: string): string {
    const record = this.module.recordClass(type, hint);
    const fields = type.fields.map((field) => this.field(field, "fields"));
    const body = line(1, "return ", call(record, fields));
    const write = (name: string): string => `${definition(name, ["fields: Mapping[str, object]"], record)}\n${body}`;
    return this.module.readers.once(body, `_build_${snakeCase(record)}`, write);
  }
}
