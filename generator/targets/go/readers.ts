import { perObject } from "../../emit/declarations.ts";
import type { Decision, Document } from "../../ir/policy.ts";
import { type Field, notNull, type RecordType, type Type } from "../../ir/type.ts";
import { pascalCase } from "../../words.ts";
import { type Checks, hasRule, wanted } from "./checks.ts";
import type { Package } from "./package.ts";
import { atom, composite, func, type Go, infix, integer, line, quoted, select } from "./syntax.ts";

const texts = (items: readonly Go[]): Go =>
  composite(
    "[]string",
    items.map((value) => ({ value })),
  );

/** Prints the code that turns JSON straight into what the policy holds, which is more than a caller's types can. */
export class Readers {
  private readonly pkg: Package;
  private readonly checks: Checks;

  constructor(pkg: Package, checks: Checks) {
    this.pkg = pkg;
    this.checks = checks;
  }

  /** The `fields` of the JSON that is named `inputs`. */
  inputs({ onlyKeys }: Decision): Go {
    const { pkg } = this;
    const given = pkg.helper("inputsOf", atom("inputs"));
    if (!onlyKeys) return given;
    const write = (name: string): string => line(0, `var ${name} = `, texts(onlyKeys.map(quoted)));
    return pkg.helper("onlyKeys", given, atom(pkg.codecs.once("the keys of inputs", "inputKeys", write)));
  }

  /** A field's value, out of the `fields` that are named `in`. */
  field(field: Field): Go {
    const { pkg } = this;
    const { declared, fallback } = field;
    const where = [atom("in"), quoted(field.name)];
    if (fallback === undefined) return pkg.helper("required", ...where, this.reader(declared));
    if (fallback === null)
      return pkg.helper(declared.nullable ? "nullOr" : "optional", ...where, this.present(declared));
    return pkg.helper("withDefault", ...where, this.reader(declared), pkg.fallback(field));
  }

  private reader(type: Type): Go {
    return type.nullable ? this.pkg.helper("orNull", this.present(type)) : this.present(type);
  }

  /** The reader of a value that is not null. */
  private present(type: Type): Go {
    if (hasRule(type)) return atom(`${this.checks.rule(type)}.read`);
    const words = this.pkg.words.reader(type);
    const write = (name: string): string => line(0, `var ${name} = `, this.made(type));
    return atom(this.pkg.codecs.once(`read ${words}`, `read${pascalCase(words)}`, write));
  }

  private made(type: Type): Go {
    const { pkg, checks } = this;
    switch (type.kind) {
      case "list": {
        const fits = checks.fits(type) ?? atom("nil");
        return pkg.helper("listReader", this.reader(type.item), integer(type.maxItems), fits, wanted(type));
      }
      case "map":
        return pkg.helper("mapReader", this.reader(type.item), integer(type.maxItems), wanted(type));
      case "record": {
        const allowed = type.closed ? texts(type.fields.map(({ name }) => quoted(name))) : atom("nil");
        return pkg.helper("recordReader", atom(this.record(type)), allowed, wanted(type));
      }
      case "text":
        return pkg.helper("enumReader", atom(checks.checker(type)));
      default:
        return pkg.helper("booleanReader", wanted(type));
    }
  }

  private record(type: RecordType): string {
    const { pkg } = this;
    const words = pkg.words.reader(notNull(type));
    return pkg.codecs.once(`fields ${words}`, `read${pascalCase(words)}Fields`, (name) => {
      const names = pkg.fields(type.fields);
      const body = type.fields.map((field, at) => line(1, `held.${names[at]} = `, this.field(field)));
      return func(`${name}(in *${pkg.use("fields")}) (held ${pkg.recordStruct(type)})`, [...body, "\treturn held"]);
    });
  }

  /** The name of a function `(folder, key?)` that reads the document. */
  readonly document = perObject(({ name, file, keyed, within, content, modifiedField, type }: Document): string => {
    const { pkg } = this;
    const only = (text: Go | undefined): Go => (text ? texts([text]) : atom("nil"));
    const modified = content.kind === "record" && modifiedField !== undefined && content.fields[modifiedField];
    const takesKey = keyed || within.length > 0;
    const read = pkg.helper(
      "readDocument",
      infix("+", [atom("folder"), quoted(`/${file}`)]),
      this.reader(content),
      only(takesKey ? atom("key") : undefined),
      only(modified ? quoted(modified.name) : undefined),
      ...within.map(quoted),
    );
    const value = content.nullable ? select(atom("value"), "value") : atom("value");
    const body = [
      line(1, "state, value, path, problem := ", read),
      line(1, "return ", pkg.record(type, [atom("state"), value, atom("path"), atom("problem")])),
    ];
    const write = (reader: string): string =>
      func(`${reader}(${takesKey ? "folder, key" : "folder"} string) ${pkg.held(type)}`, body);
    return pkg.codecs.once(write(""), `load${pascalCase(name)}`, write);
  });
}
