import { constraintCheck } from "../../check/constraints.ts";
import { perObject } from "../../emit/declarations.ts";
import { describeType } from "../../ir/describe.ts";
import type { Document, Func } from "../../ir/policy.ts";
import { type Field, notNull, type RecordType, type TextType, type Type, type WideType } from "../../ir/type.ts";
import { isPlainRecord, unitOf } from "../../ir/zoned.ts";
import { WIDE_PLACES } from "../../limits.ts";
import { snakeCase } from "../../words.ts";
import { BUILTINS, type Module } from "./module.ts";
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
  keywords,
  line,
  PRECEDENCE,
  type Python,
  quoted,
  unlabelled,
} from "./syntax.ts";

const FITS = { "half-even": "_divide", floor: "_cut_down", refuse: "_exact" } as const;

/** The names that a function which reads fields has of its own. */
export const READING = [...BUILTINS, "l", "fields", "kinds"];

const setOf = (items: readonly Python[]): Python =>
  items.length > 0 ? enclosed("{", unlabelled(items), "}") : atom("set()");

const namesOf = (fields: readonly Field[]): Python | undefined =>
  fields.length > 0 ? enclosed("[", unlabelled(fields.map(({ name }) => quoted(name))), "]") : undefined;

/** The name of a `_Fields`, and whether it refuses other keys. */
export interface Listing {
  readonly name: string;
  readonly closed: boolean;
}

/** The test that the value of the variable `local` fails a check. */
type Failure = (check: Func, local: string) => Python;

/** Prints the code that checks what callers give, and turns it into what the policy holds. */
export class Readers {
  private readonly module: Module;
  private readonly failure: Failure;

  constructor(module: Module, failure: Failure) {
    this.module = module;
    this.failure = failure;
  }

  /** The name of the function `(value, key, kinds)` that reads this type. */
  readonly reader = perObject((type: Type): string => {
    const words = this.module.words.reader(type);
    return this.module.declare("readers", words, `_read_${snakeCase(words)}`, (name) => {
      // A type of the schema's may be read both with and without null.
      if (isPlainRecord(type) && type.name && words.endsWith(" or null"))
        return line(
          0,
          `${name} = `,
          this.helper("_record_or_none", atom(this.reader(notNull(type))), this.wanted(type)),
        );
      if (isPlainRecord(type)) return this.record(name, type, words);
      const [unchecked, check] = [this.notNullReader(type), constraintCheck(type)];
      const present = check
        ? this.helper("_constrained", unchecked, atom(this.module.functionName(check)), this.wanted(type))
        : unchecked;
      return line(0, `${name} = `, type.nullable ? this.helper("_or_none", present) : present);
    });
  });

  read(field: Field, value: Python, kinds: string): Python {
    return call(this.reader(field.declared), [value, quoted(field.name), atom(kinds)]);
  }

  fallback(field: Field): Python {
    const { fallback = null, type } = field;
    if (typeof fallback !== "object" || fallback === null) return this.module.value(fallback, type);
    return this.module.constant(fallback, type, `default ${this.module.words.field(field)}`);
  }

  /** Declares the `_Fields` of a record, or of some inputs. */
  listing(words: string, fields: readonly Field[], closed = false): Listing {
    const name = this.module.declare("readers", `fields ${words}`, `_${snakeCase(words).toUpperCase()}`, (name) => {
      const spellings = attributeNames(fields);
      const respelt = fields.flatMap(({ name }, at) =>
        spellings[at] === name ? [] : [[name, quoted(spellings[at] ?? name)] as const],
      );
      const args = keywords({
        required: namesOf(fields.filter(({ fallback }) => fallback === undefined)),
        optional: namesOf(fields.filter(({ fallback }) => fallback !== undefined)),
        nullable: namesOf(fields.filter(({ declared }) => declared.nullable)),
        attributes: respelt.length > 0 ? dictionary(respelt) : undefined,
        closed: closed ? atom("True") : undefined,
      });
      return line(0, `${name} = `, enclosed(`${this.module.use("_Fields")}(`, args, ")"));
    });
    return { name, closed };
  }

  /** The body of a `try` that reads from the dict `fields` into `locals`. An absent key raises KeyError. */
  fields(fields: readonly Field[], locals: readonly string[], { name, closed }: Listing, kinds: string): string[] {
    const required = fields.filter(({ fallback }) => fallback === undefined).length;
    const others = `not ${name}.harmless.issuperset(fields)`;
    const test = closed || required === 0 ? others : `len(fields) > ${required} and ${others}`;
    return [
      ...(closed || required < fields.length
        ? [`        if ${test}:`, `            ${name}.check_keys(fields, ${kinds})`]
        : []),
      ...fields.flatMap((field, at) => this.field(field, locals[at] ?? "", kinds)),
    ];
  }

  document(document: Document, folder: Python, key: Python | undefined): Python {
    const { name: words, content, modifiedField, within, type, file } = document;
    const loader = this.module.declare("readers", `document ${words}`, `_load_${snakeCase(words)}`, (name) => {
      const modified =
        content.kind === "record" && modifiedField !== undefined ? content.fields[modifiedField] : undefined;
      const path = infix("+", PRECEDENCE.sum, [atom("folder"), quoted(`/${file}`)]);
      const args = [
        ...unlabelled([path, atom(this.reader(content)), ...(key ? [atom("key")] : [])]),
        ...keywords({
          modified: modified && quoted(modified.name),
          within: within.length > 0 ? enclosed("[", unlabelled(within.map(quoted)), "]") : undefined,
        }),
      ];
      const record = this.module.recordClass(type);
      return [
        definition(name, ["folder: str", ...(key ? ["key: str"] : [])], record),
        line(1, "parts = ", enclosed(`${this.module.use("_document")}(`, args, ")")),
        `    return ${record}(*parts)`,
      ].join("\n");
    });
    return call(loader, key ? [folder, key] : [folder]);
  }

  private field(field: Field, local: string, kinds: string): string[] {
    const { declared, fallback } = field;
    const key = quoted(field.name);
    const given = atom(`fields[${key.text}]`);
    const assign = (depth: number, value: Python): string => line(depth, `${local} = `, value);
    const doubt = this.doubt(declared, local);
    const unless = (test: Python): string[] => [
      line(2, "if ", test, ":"),
      assign(3, this.read(field, atom(local), kinds)),
    ];
    if (fallback === null && declared.nullable) {
      const present = atom(`${local} is not None`);
      return [
        assign(2, call("fields.get", [key])),
        ...unless(doubt ? infix("and", PRECEDENCE.and, [present, doubt]) : present),
      ];
    }
    if (fallback === undefined)
      return doubt ? [assign(2, given), ...unless(doubt)] : [assign(2, this.read(field, given, kinds))];
    if (doubt && fallback !== null)
      return [assign(2, call("fields.get", [key, this.fallback(field)])), ...unless(doubt)];
    const present = infix("in", PRECEDENCE.compare, [key, atom("fields")]);
    return [assign(2, conditional(present, this.read(field, given, kinds), this.fallback(field)))];
  }

  /** For a type whose usual value is held as it is given: a test that is false only for such a value. It saves a call. */
  private doubt(type: Type, local: string): Python | undefined {
    const check = constraintCheck(type);
    const either = (...tests: string[]): Python =>
      infix("or", PRECEDENCE.or, [...tests.map(atom), ...(check ? [this.failure(check, local)] : [])]);
    if (type.kind === "boolean") return atom(`type(${local}) is not bool`);
    if (type.kind === "text")
      return either(
        `type(${local}) is not str`,
        type.values ? `${local} not in ${this.values(type)}` : `not ${local}.isascii()`,
      );
    if (type.kind !== "number" || type.scale > 0 || type.values || type.keyOf) return undefined;
    return either(
      `type(${local}) is not int`,
      `${local} < ${integer(type.min).text}`,
      `${local} > ${integer(type.max).text}`,
    );
  }

  private record(name: string, type: RecordType, words: string): string {
    const { module } = this;
    const listing = this.listing(`${words} fields`, type.fields, type.closed);
    const locals = attributeNames(type.fields, [...READING, "value", "key", "error"]);
    const parameters = ["value: Any", "key: object", `kinds: ${module.hint("_Kinds")}`];
    const converted = call(`${listing.name}.of`, [
      atom("value"),
      atom("key"),
      ...(type.nullable ? [this.wanted(type)] : []),
    ]);
    return [
      definition(name, parameters, module.held(type)),
      ...(type.nullable ? ["    if value is None:", "        return None"] : []),
      line(1, "fields = ", conditional(atom("type(value) is dict"), atom("value"), converted)),
      "    try:",
      ...this.fields(type.fields, locals, listing, "kinds"),
      ...(type.fields.length > 0 || type.closed ? [] : ["        del fields"]),
      "    except (KeyError, InputError) as error:",
      `        raise ${module.use("_under")}(key, error) from None`,
      line(1, "return ", call(module.recordClass(type), locals.map(atom))),
    ].join("\n");
  }

  private helper(name: string, ...args: Python[]): Python {
    return call(this.module.use(name), args);
  }

  private wanted(type: Type): Python {
    return quoted(describeType(type));
  }

  private values(type: TextType): string {
    const words = `${this.module.words.shown(type, "input")} values`;
    const values = type.values ?? [];
    return this.module.declare("readers", `set ${words}`, `_${snakeCase(words).toUpperCase()}`, (name) =>
      line(0, values.length > 0 ? `${name} = ` : `${name}: set[str] = `, setOf(values.map(quoted))),
    );
  }

  private notNullReader(type: Type): Python {
    const wanted = this.wanted(type);
    const wide = (reader: string, scale: number, { min, max }: WideType): Python =>
      this.helper(reader, ...[scale, min, max].map((one) => atom(Number.isFinite(one) ? String(one) : "None")), wanted);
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
      case "record": {
        if (unitOf(type) === "date") return this.helper("_date", wanted);
        const parser = this.module.parsed(atom("text"), type).text.replace(/\(text\)$/, "");
        return this.helper("_temporal", atom(parser.endsWith(")") ? `lambda text: ${parser}` : parser), wanted);
      }
      case "text":
        return type.values ? this.helper("_one_of", atom(this.values(type)), wanted) : this.helper("_text", wanted);
      case "boolean":
        return this.helper("_boolean", wanted);
      case "list":
      case "map":
        return this.helper(`_${type.kind}`, atom(this.reader(type.item)), integer(type.maxItems), wanted);
    }
  }
}
