import { perObject } from "../../emit/declarations.ts";
import type { Policy } from "../../ir/policy.ts";
import type { TextType, Type } from "../../ir/type.ts";
import { pascalCase } from "../../words.ts";
import type { Package } from "./package.ts";
import { aligned, doc, func, quoted, render } from "./syntax.ts";

interface Enum {
  readonly name: string;
  /** What the names of its constants start with. */
  readonly prefix: string;
  readonly values: readonly string[];
  readonly description: string | undefined;
}

/** A word or a few, as against a sentence for people to read. */
const CODE = /^(?=.{1,32}$)[\w+/.-]+( [\w+/.-]+){0,2}$/;

const SIGNS: Readonly<Record<string, string>> = { "+": "plus", "-": "minus", "<": "less", ">": "more", "=": "equal" };

/** Up to this many values, a switch is quicker than a table. */
const SWITCHED = 32;

function listedWithin(type: Type): TextType[] {
  if (type.kind === "record") return type.fields.flatMap((field) => listedWithin(field.declared));
  return "item" in type ? listedWithin(type.item) : type.kind === "text" && type.listed ? [type] : [];
}

/** The words for a value in its constant's name. A sign at either end counts: A+ is not A-. */
function valueWords(value: string): string {
  const signs = (run: string): string => ` ${Array.from(run, (sign) => SIGNS[sign]).join(" ")} `;
  return value === "" ? "empty" : value.replace(/^[-+<>=]+|[-+<>=]+$/g, signs);
}

/** The named string types, each with a constant per value. */
export class Enums {
  private readonly pkg: Package;
  private readonly listed: readonly TextType[];
  private readonly known = new Map<string, Enum>();

  constructor(pkg: Package, { types, inputs }: Policy) {
    this.pkg = pkg;
    this.listed = [...new Set([...types.values(), ...inputs.map(({ declared }) => declared)].flatMap(listedWithin))];
  }

  /** The type's name in Go, unless it is plain text. A result takes the schema's enumeration if that has its values. */
  readonly nameOf = perObject((type: TextType): string | undefined => {
    const { values = [] } = type;
    if (type.listed) return this.declare(type, "input");
    if (values.length < 2) return undefined;
    const [wider] = this.listed
      .filter((one) => one.values && new Set([...one.values, ...values]).size === one.values.length)
      .sort((a, b) => Number(a.values?.length) - Number(b.values?.length));
    if (wider) return this.nameOf(wider);
    return values.every((value) => CODE.test(value)) ? this.declare(type, "result") : undefined;
  });

  private declare(type: TextType, side: "input" | "result"): string {
    const { names, words } = this.pkg;
    const prefix = pascalCase(words.shown(type, side));
    const { values = [], description } = type;
    const key = JSON.stringify([prefix, values.toSorted()]);
    const known = this.known.get(key) ?? {
      name: names.fresh(names.has(prefix) ? `${prefix}Value` : prefix),
      prefix,
      values,
      description,
    };
    this.known.set(key, known);
    return known.name;
  }

  /** Ask last, as a constant gives way to any other name. */
  texts(): string[] {
    return [...this.known.values()].map((one) => this.print(one));
  }

  private print({ name, prefix, values, description }: Enum): string {
    const { names } = this.pkg;
    const constants = values.map((value) => names.fresh(prefix + pascalCase(`x ${valueWords(value)}`).slice(1)));
    const rows = constants.map((constant, at) => [constant, `${name} = ${render(quoted(values[at] ?? "")).text}`]);
    const set = values.length > SWITCHED ? names.fresh(`all${name}Values`) : undefined;
    const cases = constants.join(", ").length < 100 ? constants.join(", ") : constants.join(",\n\t\t");
    const body = set
      ? [`\treturn ${set}.has(string(value))`]
      : ["\tswitch value {", `\tcase ${cases}:`, "\t\treturn true", "\t}", "\treturn false"];
    return [
      ...doc(0, description ? `${name}: ${description}` : `${name} is an enumeration of the policy.`),
      `type ${name} string\n`,
      `const (\n${aligned(rows).join("\n")}\n)\n`,
      "// Valid reports whether the policy knows the value.",
      func(`(value ${name}) Valid() bool`, body),
      ...(set
        ? [`\nvar ${set} = ${this.pkg.use("textSetOf")}(\n${constants.map((one) => `\t${one},\n`).join("")})`]
        : []),
    ].join("\n");
  }
}
