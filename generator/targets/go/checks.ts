import { constraintCheck } from "../../check/constraints.ts";
import { perObject } from "../../emit/declarations.ts";
import { describeType } from "../../ir/describe.ts";
import type { Document } from "../../ir/policy.ts";
import type { Field, RecordType, Type, WideType } from "../../ir/type.ts";
import { camelCase, pascalCase } from "../../words.ts";
import type { Package } from "./package.ts";
import { isOptional, type Surface } from "./surface.ts";
import { atom, call, composite, func, type Go, infix, integer, line, quoted, select } from "./syntax.ts";

const FITS = { "half-even": "halfEven", floor: "cutDown", refuse: "exactly" } as const;

/** Every check leaves its problem in this variable, unless an earlier one is there. */
const FIRST_ERROR = atom("&err");

/** Prints the code that decodes and checks what callers give, and turns it into what the policy holds. */
export class Checks {
  private readonly pkg: Package;
  private readonly surface: Surface;

  constructor(pkg: Package, surface: Surface) {
    this.pkg = pkg;
    this.surface = surface;
  }

  /** The name of the `rule` for this type. */
  readonly rule = perObject((type: Type, hint: string): string => {
    const name = this.pkg.vocabulary.checkWords(type, hint);
    const [unchecked, check] = [this.notNullRule(type, hint), constraintCheck(type)];
    const present = check
      ? this.pkg.helper("constrainedRule", unchecked, atom(this.pkg.functionName(check)))
      : unchecked;
    const code = type.nullable ? this.pkg.helper("orNull", present) : present;
    const write = (rule: string): string => line(0, `var ${rule} = `, code);
    return this.pkg.checks.once(write(""), `${camelCase(name)}Rule`, write);
  });

  /** Turns a field as callers give it into what the policy holds. */
  check(field: Field, given: Go): Go {
    const { name, declared, fallback = null, type } = field;
    const method = (suffix: string, ...more: Go[]): Go =>
      call(`${this.rule(declared, name)}.check${suffix}`, FIRST_ERROR, quoted(name), given, ...more);
    if (!isOptional(field)) return method("");
    if (fallback === null) return method("OrNull");
    const shared = typeof fallback === "object";
    return method(
      "Or",
      shared ? this.pkg.constant(fallback, type, `default ${name}`) : this.pkg.value(fallback, type, name),
    );
  }

  /** Turns a field's JSON, which may be absent, into what callers give. */
  decode(field: Field, json: Go): Go {
    const method = field.fallback === undefined ? "decode" : isOptional(field) ? "decodeOptional" : "decodeOrNull";
    return call(`${this.rule(field.declared, field.name)}.${method}`, FIRST_ERROR, quoted(field.name), json);
  }

  /** The name of a function that decodes a JSON object into the public struct `struct`. */
  decoder(fields: readonly Field[], closed: boolean, struct: string): string {
    const names = this.surface.fields(fields);
    const keys = fields.map(({ name }) => quoted(name));
    const body = [
      `\tvar fields [${fields.length}]jsonValue`,
      line(1, "err = ", this.pkg.helper("pickFields", atom("value"), atom("fields[:]"), atom(String(closed)), ...keys)),
      ...fields.map((field, at) => line(1, `given.${names[at]} = `, this.decode(field, atom(`fields[${at}]`)))),
      "\treturn given, err",
    ];
    const write = (name: string): string => func(`${name}(value jsonValue) (given ${struct}, err error)`, body);
    return this.pkg.checks.once(write(""), `decode${struct}`, write);
  }

  /** The name of a function `(folder, key?)` that reads the document. */
  readonly document = perObject(({ name, file, keyed, within, content, modifiedField, type }: Document): string => {
    const { pkg } = this;
    const only = (text: Go | undefined): Go => (text ? composite("[]string", [{ value: text }]) : atom("nil"));
    const modified = content.kind === "record" && modifiedField !== undefined && content.fields[modifiedField];
    const takesKey = keyed || within.length > 0;
    const read = pkg.helper(
      "readDocument",
      infix("+", [atom("folder"), quoted(`/${file}`)]),
      atom(this.rule(content, name)),
      only(takesKey ? atom("key") : undefined),
      only(modified ? quoted(modified.name) : undefined),
      ...within.map(quoted),
    );
    const value = content.nullable ? select(atom("value"), "value") : atom("value");
    const hint = `${name} document`;
    const body = [
      line(1, "state, value, path, problem := ", read),
      line(1, "return ", pkg.record(type, hint, [atom("state"), value, atom("path"), atom("problem")])),
    ];
    const write = (reader: string): string =>
      func(`${reader}(${takesKey ? "folder, key" : "folder"} string) ${pkg.held(type, hint)}`, body);
    return pkg.checks.once(write(""), `read${pascalCase(name)}`, write);
  });

  private notNullRule(type: Type, hint: string): Go {
    const { pkg } = this;
    const wanted = quoted(describeType(type));
    switch (type.kind) {
      case "number": {
        if (type.keyOf) return this.wideRule("keyRule", type.scale, type.keyOf, wanted);
        const range = [integer(type.min), integer(type.max)];
        const number =
          type.scale === 0 && type.excess === "refuse"
            ? pkg.helper("integerRule", ...range, wanted)
            : pkg.helper("decimalRule", integer(type.scale), ...range, atom(pkg.use(FITS[type.excess])), wanted);
        return type.values ? pkg.helper("listedRule", number, ...type.values.map(integer)) : number;
      }
      case "wide":
        return this.wideRule("wideRule", type.scale, type, wanted);
      case "temporal":
        return pkg.helper("temporalRule", pkg.parser(type), wanted);
      case "text":
        return type.values
          ? pkg.helper("enumRule", wanted, ...type.values.map(quoted))
          : pkg.helper("textRule", wanted);
      case "boolean":
        return pkg.helper("booleanRule", wanted);
      case "list":
      case "map":
        return pkg.helper(
          `${type.kind}Rule`,
          atom(this.rule(type.item, `${hint} item`)),
          integer(type.maxItems),
          wanted,
        );
      case "record": {
        if (type.zoning) return pkg.helper("temporalRule", pkg.parser(type), wanted);
        const struct = this.surface.type(type, "input", hint).replace("*", "");
        const decoder = this.decoder(type.fields, type.closed, struct);
        return pkg.helper("recordRule", atom(decoder), atom(this.holder(type, hint, struct)), wanted);
      }
    }
  }

  private wideRule(rule: string, scale: number, { min, max }: WideType, wanted: Go): Go {
    const { pkg } = this;
    const end = (bound: number): Go =>
      Number.isFinite(bound) ? atom(String(bound)) : pkg.standard("math", "Inf", integer(Math.sign(bound)));
    return pkg.helper(rule, integer(scale), end(min), end(max), wanted);
  }

  private holder(type: RecordType, hint: string, struct: string): string {
    const [given, held] = [this.surface.fields(type.fields), this.pkg.fields(type.fields)];
    const record = this.pkg.recordStruct(type, hint);
    const body = type.fields.map((field, at) =>
      line(1, `held.${held[at]} = `, this.check(field, select(atom("given"), `${given[at]}`))),
    );
    const write = (name: string): string =>
      func(`${name}(given ${struct}) (held ${record}, err error)`, [...body, "\treturn held, err"]);
    return this.pkg.checks.once(write(""), `hold${struct}`, write);
  }
}
