import { spellingOf } from "../../emit/temporal.ts";
import { notNull, type RecordType, type Type } from "../../ir/type.ts";
import { mayBeTooLarge } from "../../ir/wide.ts";
import { isPlainRecord, isZoned } from "../../ir/zoned.ts";
import { pascalCase } from "../../words.ts";
import type { Package } from "./package.ts";
import { numberForm, type Surface } from "./surface.ts";
import { atom, call, composite, func, type Go, integer, line, quoted, select } from "./syntax.ts";

/** The milliseconds that a time.Duration can hold. */
const MAX_DURATION = 2 ** 63 / 1e6;

const HELD = atom("held");

/** Whether giving a result of this type may fail: a number past a double, a long duration or an unknown zone. */
export function mayBeUnheld(type: Type): boolean {
  if (isZoned(type)) return type.zoning.unit === "instant" && type.zoning.suffixes.includes("zone");
  if (type.kind === "record") return type.fields.some((field) => mayBeUnheld(field.type));
  if (type.kind === "temporal") return type.unit === "duration" && Math.max(type.max, -type.min) >= MAX_DURATION;
  return "item" in type ? mayBeUnheld(type.item) : mayBeTooLarge(type);
}

/** The function that `code` calls, if all that it does is to call that on `held`. */
const calleeOf = (code: Go): Go | undefined =>
  code.kind === "call" && code.args.length === 1 && code.args[0] === HELD ? atom(code.callee) : undefined;

/** Prints the code that turns what the policy holds into a caller's types, and into JSON. */
export class Results {
  private readonly pkg: Package;
  private readonly surface: Surface;

  constructor(pkg: Package, surface: Surface) {
    this.pkg = pkg;
    this.surface = surface;
  }

  /** `held` as callers get it. Lists and maps are always copies. */
  give(held: Go, type: Type): Go {
    const { pkg } = this;
    if (type.nullable) return pkg.helper("givePointer", held, this.giver(notNull(type)));
    switch (type.kind) {
      case "number": {
        const form = numberForm(type, "result");
        return form === "int64"
          ? held
          : pkg.helper(form === "Decimal" ? "NewDecimal" : "toFloat", held, integer(type.scale));
      }
      case "wide":
        return pkg.helper(type.measured ? "wideToFloat" : "wideToDecimal", held);
      case "text": {
        const name = this.surface.type(type, "result");
        return name === "string" ? held : call(name, held);
      }
      case "boolean":
        return held;
      case "list":
      case "map":
        return pkg.helper(`give${pascalCase(type.kind)}`, held, this.giver(type.item));
      default:
        if (isPlainRecord(type)) return call(this.recordGiver(type), held);
        return pkg.helper(`give${pascalCase(spellingOf(type))}`, held);
    }
  }

  /** The same as a function. */
  private giver(type: Type): Go {
    const { pkg } = this;
    const [code, result] = [this.give(HELD, type), this.surface.type(type, "result")];
    if (code === HELD) return atom(`${pkg.use("same")}[${result}]`);
    if (type.kind === "text" && !type.nullable) return atom(`${pkg.use("giveEnum")}[${result}]`);
    const write = (name: string): string =>
      func(`${name}(held ${pkg.held(type)}) ${result}`, [line(1, "return ", code)]);
    return calleeOf(code) ?? atom(pkg.conversions.once(write(""), `give${this.title(type, true)}`, write));
  }

  private recordGiver(type: RecordType): string {
    const { pkg, surface } = this;
    const [result, own] = [surface.type(type, "result"), pkg.held(type)];
    return pkg.conversions.once(`give ${own} as ${result}`, `give${result}`, (name) => {
      const [keys, names] = [surface.fields(type.fields), pkg.fields(type.fields)];
      const members = type.fields.map((field, at) => ({
        key: keys[at],
        value: this.give(select(HELD, `${names[at]}`), field.type),
      }));
      return func(`${name}(held ${own}) ${result}`, [line(1, "return ", composite(result, members))]);
    });
  }

  /** `held` as the JSON that `eval` prints. */
  write(held: Go, type: Type): Go {
    const { pkg } = this;
    if (type.nullable) return pkg.helper("writeOrNull", held, this.writer(notNull(type)));
    switch (type.kind) {
      case "number":
        return type.scale === 0
          ? pkg.helper("writeInteger", held)
          : pkg.helper("writeNumber", held, integer(type.scale));
      case "wide":
      case "text":
      case "boolean":
        return pkg.helper(`write${pascalCase(type.kind)}`, held);
      case "list":
      case "map":
        return pkg.helper(`write${pascalCase(type.kind)}`, held, this.writer(type.item));
      default:
        if (isPlainRecord(type)) return call(this.recordWriter(type), held);
        return pkg.helper("writeText", pkg.helper(`format${pascalCase(spellingOf(type))}`, held));
    }
  }

  private writer(type: Type): Go {
    const code = this.write(HELD, type);
    const write = (name: string): string =>
      func(`${name}(held ${this.pkg.held(type)}) jsonValue`, [line(1, "return ", code)]);
    return calleeOf(code) ?? atom(this.pkg.codecs.once(write(""), `write${this.title(type, false)}`, write));
  }

  private recordWriter(type: RecordType): string {
    const { pkg } = this;
    const words = pkg.words.held(type);
    return pkg.codecs.once(`write ${words}`, `write${pascalCase(words)}`, (name) => {
      const names = pkg.fields(type.fields);
      const members = type.fields.map((field, at) => ({
        value: composite("", [
          { value: quoted(field.name) },
          { value: this.write(select(HELD, `${names[at]}`), field.type) },
        ]),
      }));
      const object = pkg.helper("writeObject", composite("[]member", members));
      return func(`${name}(held ${pkg.held(type)}) jsonValue`, [line(1, "return ", object)]);
    });
  }

  /** What a function that gives or writes the type is called after. It says no more than the function depends on. */
  private title(type: Type, isGiven: boolean): string {
    if (type.nullable) return `${this.title(notNull(type), isGiven)}OrNull`;
    if ("item" in type) return this.title(type.item, isGiven) + pascalCase(type.kind);
    const shown = isGiven ? this.surface.type(type, "result") : "string";
    if (shown !== "string" && (isPlainRecord(type) || type.kind === "text")) return shown;
    return pascalCase(this.pkg.words.held(type)) + (shown === "float64" ? "AsFloat" : "");
  }
}
