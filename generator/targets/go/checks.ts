import { constraintCheck } from "../../check/constraints.ts";
import { zoneArgument } from "../../emit/temporal.ts";
import { describeType } from "../../ir/describe.ts";
import {
  type Field,
  type ListType,
  type MapType,
  type NumberType,
  notNull,
  type RecordType,
  type TextType,
  type Type,
  type WideType,
} from "../../ir/type.ts";
import { isPlainRecord, unitOf } from "../../ir/zoned.ts";
import { camelCase, pascalCase } from "../../words.ts";
import type { Package } from "./package.ts";
import { roomFor } from "./room.ts";
import { numberForm, omission, type Surface } from "./surface.ts";
import {
  atom,
  call,
  composite,
  func,
  type Go,
  ifBlock,
  integer,
  line,
  margin,
  quoted,
  render,
  typed,
} from "./syntax.ts";

const EXCESS = { floor: "cutExcess", refuse: "refuseExcess" } as const;

/** Where a checked value goes: a variable that `declares` it, or a field or item that is still zero. */
export interface Place {
  readonly name: string;
  readonly declares: boolean;
  readonly depth: number;
  /** Where the check leaves its problem, unless an earlier one is there, if that is not in `err`. */
  readonly first?: string;
}

type Settings = Readonly<Record<string, Go | undefined>>;

export function wanted(type: Type): Go {
  const text = describeType(type);
  return /^[ -_a-~]*$/.test(text) && /["\\]/.test(text) ? atom(`\`${text}\``) : quoted(text);
}

/** Whether the type has a `rule`, which checks both a caller's value and JSON. */
export const hasRule = (type: Type): boolean =>
  !(type.kind === "boolean" || "item" in type || isPlainRecord(type) || (type.kind === "text" && type.values));

/** Prints the code that checks what callers give, and turns it into what the policy holds. */
export class Checks {
  private readonly pkg: Package;
  private readonly surface: Surface;

  constructor(pkg: Package, surface: Surface) {
    this.pkg = pkg;
    this.surface = surface;
  }

  /** The statements that put a field, as callers give it, in its place. */
  field(field: Field, given: string, place: Place): string[] {
    const { declared, fallback, type } = field;
    const { name, declares, depth } = place;
    const key = quoted(field.name);
    const omitted = omission(field);
    if (omitted === undefined || omitted === "zero") return this.value(declared, key, given, place);
    if (fallback === null) return this.unlessNil(declared, key, given, place);
    const inner = { name, declares: false, depth: depth + 1 };
    const present = [
      ...(declared.nullable ? [`${margin(depth + 1)}${name} = ${this.pkg.held(type)}{}`] : []),
      ...this.value(declared, key, omitted === "pointer" ? `*${given}` : given, inner),
    ];
    return [
      line(
        depth,
        `${name} ${declares ? ":=" : "="} `,
        (declares ? typed : (code: Go) => code)(this.pkg.fallback(field)),
      ),
      ifBlock(depth, `${given} != ${omitted === "unset" && declared.kind === "text" ? '""' : "nil"}`, present),
    ];
  }

  private value(type: Type, key: Go, given: string, place: Place): string[] {
    if (type.nullable) return this.unlessNil(type, key, given, place);
    const held = this.checked(type, key, given, place);
    return [line(place.depth, `${place.name} ${place.declares ? ":=" : "="} `, held)];
  }

  private unlessNil(type: Type, key: Go, given: string, place: Place): string[] {
    const { name, declares, depth } = place;
    const held = this.pkg.some(this.checked(type, key, `*${given}`, place));
    return [
      ...(declares ? [`${margin(depth)}var ${name} ${this.pkg.held({ ...type, nullable: true })}`] : []),
      ifBlock(depth, `${given} != nil`, [line(depth + 1, `${name} = `, held)]),
    ];
  }

  /** The copy of a list that is an input by itself starts on the stack. */
  private checked(type: Type, key: Go, given: string, { first = "&err", declares }: Partial<Place>): Go {
    if (type.kind === "boolean") return atom(given);
    const args = [atom(first), key, atom(isPlainRecord(type) ? `&${given}`.replace("&*", "") : given)];
    if (type.kind === "list" && this.isCopied(type)) {
      args.push(declares ? roomFor(type, this.pkg.heldNotNull(type)) : atom("nil"));
    }
    return call(this.checker(type), ...args);
  }

  /** A list that is held as it is given needs no copy, as the policy changes none and gives none back. */
  private isCopied(type: ListType): boolean {
    return this.surface.notNull(type, "input") !== this.pkg.heldNotNull(type);
  }

  /** The function `(first, key, given)` for a value that is not null. Its message says whether null would do. */
  checker(type: Type): string {
    if (hasRule(type)) return `${this.rule(type)}.check`;
    const words = this.pkg.words.reader(type.kind === "record" ? notNull(type) : type);
    return this.pkg.conversions.once(`check ${words}`, `check${pascalCase(words)}`, (name) => {
      const held = this.pkg.heldNotNull(type);
      const room = type.kind === "list" && this.isCopied(type) ? `, room ${held}` : "";
      const head = `${name}(first *error, key string, given ${type.kind === "record" ? "*" : ""}${this.surface.notNull(type, "input")}${room})`;
      if (type.kind === "record") return func(`${head} (held ${held})`, this.record(type));
      if (type.kind === "text") return func(`${head} ${held}`, this.enumeration(type));
      return func(`${head} ${held}`, type.kind === "list" ? this.list(type) : this.map(type as MapType));
    });
  }

  /** The test of a type's own constraints, if it has any. */
  fits(type: Type): Go | undefined {
    const check = constraintCheck(type);
    return check && atom(this.pkg.functionName(check));
  }

  private unfit(depth: number, type: Type): string {
    return line(depth, "", this.pkg.helper("unfit", atom("first"), atom("key"), wanted(type)));
  }

  private enumeration(type: TextType): string[] {
    return [ifBlock(1, "!given.Valid()", [this.unfit(2, type)]), "\treturn string(given)"];
  }

  private record({ fields }: RecordType): string[] {
    const [given, held] = [this.surface.fields(fields), this.pkg.fields(fields)];
    return [
      "\tvar err error",
      ...fields.flatMap((field, at) =>
        this.field(field, `given.${given[at]}`, { name: `held.${held[at]}`, declares: false, depth: 1 }),
      ),
      ifBlock(1, "err != nil", [`\t\t${this.pkg.use("refuseWithin")}(first, key, err)`]),
      "\treturn held",
    ];
  }

  private list(type: ListType): string[] {
    const { item } = type;
    const [fits, isCopied] = [this.fits(type), this.isCopied(type)];
    const held = isCopied ? "held" : "given";
    const each = isCopied
      ? this.value(item, quoted(""), "given[index]", { name: "held[index]", declares: false, depth: 2 })
      : [line(2, "", this.checked(item, quoted(""), "given[index]", {}))];
    const refusal = [`\t\t\t${this.pkg.use("refuseItem")}(first, key, index, err)`, "\t\t\treturn nil"];
    const loop = [
      "\tfor index := range given {",
      "\t\tvar err error",
      ...each,
      ifBlock(2, "err != nil", refusal),
      "\t}",
    ];
    return [
      ifBlock(1, `len(given) > ${render(integer(type.maxItems)).text}`, [this.unfit(2, type), "\t\treturn nil"]),
      ...(isCopied ? [`\theld := ${this.pkg.use("sized")}(room, len(given))`] : []),
      ...(isCopied || item.kind !== "boolean" ? loop : []),
      ...(fits ? [ifBlock(1, `!${render(fits).text}(${held})`, [this.unfit(2, type)])] : []),
      `\treturn ${held}`,
    ];
  }

  private map(type: MapType): string[] {
    const { item: of } = type;
    const words = this.pkg.words.reader(of);
    const write = (name: string): string => {
      const signature = `(first *error, key string, given ${this.surface.type(of, "input")}) (held ${this.pkg.held(of)})`;
      const body = this.value(of, atom("key"), "given", { name: "held", declares: false, depth: 1, first: "first" });
      return func(name + signature, [...body, "\treturn held"]);
    };
    const fitsAsItIs = !of.nullable && (hasRule(of) || of.kind === "text");
    const item = atom(
      fitsAsItIs
        ? this.checker(of)
        : this.pkg.conversions.once(`entry ${words}`, `check${pascalCase(words)}Entry`, write),
    );
    const args = [atom("first"), atom("key"), atom("given"), integer(type.maxItems), item, wanted(type)];
    return [line(1, "return ", this.pkg.helper("checkMap", ...args))];
  }

  /** The name of the variable that says what a scalar of this type has to be. */
  rule(type: Type): string {
    const words = this.pkg.words.reader(type);
    return this.pkg.conversions.once(`rule ${words}`, `${camelCase(words)}Rule`, (name) => {
      const [kind, settings] = this.settings(type);
      const items = Object.entries({ ...settings, wanted: wanted(type) }).flatMap(([key, value]) =>
        value ? [{ key, value }] : [],
      );
      return line(0, `var ${name} = `, composite(this.pkg.use(`${kind}Input`), items));
    });
  }

  private settings(type: Type): [kind: string, Settings] {
    if (type.kind === "text") return ["text", { fits: this.fits(type) }];
    if (type.kind === "number") return type.keyOf ? ["key", ends(type.scale, type.keyOf)] : this.number(type);
    if (type.kind === "wide") return [type.measured ? "wide" : "wideDecimal", ends(type.scale, type)];
    const [zones] = zoneArgument(type).map(({ value, type: of, name }) => this.pkg.constant(value, of, name));
    return [`${unitOf(type)}`, { zones }];
  }

  private number(type: NumberType): [kind: string, Settings] {
    const form = numberForm(type, "input");
    const range = { min: integer(type.min), max: integer(type.max) };
    const fits = type.values ? this.pkg.helper("oneOf", ...type.values.map(integer)) : this.fits(type);
    if (form === "int64" && !fits) return ["integer", range];
    const excess = type.excess === "half-even" ? undefined : atom(EXCESS[type.excess]);
    const kind = { int64: "chosen", float64: "float", Decimal: "decimal" }[form];
    return [kind, { scale: integer(type.scale), ...range, excess, fits }];
  }
}

function ends(scale: number, { min, max }: WideType): Settings {
  const end = (bound: number): Go =>
    Number.isFinite(bound) ? atom(String(bound)) : call("math.Inf", integer(Math.sign(bound)));
  return { scale: integer(scale), min: end(min), max: end(max) };
}
