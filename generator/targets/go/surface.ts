import { perObject } from "../../emit/declarations.ts";
import { type Field, notNull, type RecordType, shapeOf, type Type } from "../../ir/type.ts";
import { isPlainRecord } from "../../ir/zoned.ts";
import { pascalCase } from "../../words.ts";
import { fieldNames, type Package } from "./package.ts";
import { atom, call, composite, doc, func, type Go, integer, line, quoted, render, select, struct } from "./syntax.ts";

/** Callers give inputs and get results. The two differ where a field may be left out or a number is rounded. */
export type Side = "input" | "result";

/** A field that has a default, or may be absent but not null, needs a pointer to say that it is left out. */
export const isOptional = ({ fallback, declared }: Field): boolean =>
  fallback !== undefined && !(fallback === null && declared.nullable);

/** The names that encoding/json takes in a tag. */
const JSON_NAME = /^(?!-$)[\w!#$%&()*+./:;<=>?@[\]^{|}~ -]+$/;

function tag(name: string, omitEmpty: boolean): string {
  const text = JSON_NAME.test(name)
    ? `json:"${name}${omitEmpty ? ",omitempty" : ""}"`
    : `key:${render(quoted(name)).text}`;
  return text.includes("`") ? render(quoted(text)).text : `\`${text}\``;
}

/** The types that callers see, and the code that turns what the policy holds into them. */
export class Surface {
  private readonly pkg: Package;

  constructor(pkg: Package) {
    this.pkg = pkg;
  }

  readonly fields = perObject((fields: readonly Field[]): string[] => fieldNames(fields, pascalCase));

  type(type: Type, side: Side, hint: string): string {
    const pointer = type.nullable ? "*" : "";
    switch (type.kind) {
      case "number":
        return pointer + (type.scale === 0 && (side === "result" || type.excess === "refuse") ? "int64" : "float64");
      case "wide":
        return `${pointer}float64`;
      case "temporal":
      case "text":
        return `${pointer}string`;
      case "boolean":
        return `${pointer}bool`;
      case "list":
        return `${pointer}[]${this.type(type.item, side, `${hint} item`)}`;
      case "map":
        return `${pointer}map[string]${this.type(type.item, side, `${hint} item`)}`;
      case "record":
        return pointer + (type.zoning ? "string" : this.records[side](type, hint));
    }
  }

  inputType(field: Field): string {
    return (isOptional(field) ? "*" : "") + this.type(field.declared, "input", field.name);
  }

  /** A struct of these fields. Records with the same fields share one, unless `own` gives it a key to itself. */
  struct(fields: readonly Field[], side: Side, wanted: string, summary: string, own = ""): string {
    const names = this.fields(fields);
    const members = fields.map((field, at) => ({
      name: names[at] ?? "",
      type: side === "input" ? this.inputType(field) : this.type(field.type, side, field.name),
      tag: tag(field.name, side === "input" && isOptional(field)),
      description: field.description ?? field.declared.description,
    }));
    const key = own || members.map((member) => member.type + member.tag).join();
    const free = this.pkg.names.has(wanted) ? wanted + pascalCase(side) : wanted;
    return this.pkg.publicTypes.once(key, free, (name) =>
      [...doc(0, name + summary), struct(name, members)].join("\n"),
    );
  }

  private readonly records = { input: this.recordStruct("input"), result: this.recordStruct("result") };

  private recordStruct(side: Side): (type: RecordType, hint: string) => string {
    return perObject((type: RecordType, hint: string) => {
      const summary = type.description ? `: ${type.description}` : " is a record of the policy.";
      return this.struct(type.fields, side, pascalCase(this.pkg.vocabulary.typeWords(type, hint)), summary);
    });
  }

  /** `held` as callers get it. Lists and maps are always copies. */
  give(held: Go, type: Type, hint: string): Go {
    const { pkg } = this;
    if (type.nullable) return pkg.helper("givePointer", held, this.giver(notNull(type), hint));
    switch (type.kind) {
      case "number":
        return type.scale === 0 ? held : pkg.helper("toFloat", held, integer(type.scale));
      case "wide":
        return pkg.helper("wideResult", held);
      case "temporal":
        return pkg.helper(`format${pascalCase(type.unit)}`, held);
      case "text":
      case "boolean":
        return held;
      case "list":
      case "map":
        return pkg.helper(`give${pascalCase(type.kind)}`, held, this.giver(type.item, `${hint} item`));
      case "record":
        if (type.zoning) return pkg.helper(`formatZoned${pascalCase(type.zoning.unit)}`, held);
        return call(render(this.giver(type, hint)).text, held);
    }
  }

  /** The same as a function. */
  private giver(type: Type, hint: string): Go {
    const { pkg } = this;
    const held = atom("held");
    const isRecord = isPlainRecord(type) && !type.nullable;
    const simple = isRecord ? undefined : this.give(held, type, hint);
    if (simple === held) return atom(`${pkg.use("same")}[${pkg.held(type, hint)}]`);
    const result = this.type(type, "result", hint);
    const write = (name: string): string => {
      const { fields } = type as RecordType;
      const member = (field: Field, at: number): { key: string | undefined; value: Go } => ({
        key: this.fields(fields)[at],
        value: this.give(select(held, `${pkg.fields(fields)[at]}`), field.type, field.name),
      });
      const body = line(1, "return ", simple ?? composite(result, fields.map(member)));
      return func(`${name}(held ${pkg.held(type, hint)}) ${result}`, [body]);
    };
    return atom(
      pkg.results.once(
        shapeOf(type),
        `give${isRecord ? result : pascalCase(pkg.vocabulary.checkWords(type, hint))}`,
        write,
      ),
    );
  }
}
