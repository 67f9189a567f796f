import { spellingOf } from "../../emit/temporal.ts";
import { notNull, type Type } from "../../ir/type.ts";
import { isZoned } from "../../ir/zoned.ts";
import { pascalCase } from "../../words.ts";
import type { Module } from "./module.ts";
import { arrow, atom, call, cast, infix, integer, line, method, object, PRECEDENCE, type Script } from "./syntax.ts";
import type { PublicTypes } from "./types.ts";

/** Turns held values into what callers get. Lists and objects are always copied, as they may be shared constants. */
export class Writers {
  private readonly module: Module;
  private readonly types: PublicTypes;

  constructor(module: Module, types: PublicTypes) {
    this.module = module;
    this.types = types;
  }

  /** `value` is written more than once only if the type is nullable. */
  write(value: Script, type: Type, hint: string): Script {
    const { module, types } = this;
    const shown = types.of(type, "result", hint);
    if (type.kind === "text") return shown.startsWith("string") ? value : cast(value, shown);
    if (type.kind === "boolean" || (type.kind === "number" && type.scale === 0)) return value;
    if (type.nullable)
      return {
        text: `${value.text} === null ? null : ${this.write(value, notNull(type), hint).text}`,
        precedence: PRECEDENCE.if,
      };
    if (type.kind === "number") return infix("/", PRECEDENCE.product, [value, integer(10 ** type.scale)]);
    if (type.kind === "wide") return call(module.use("wideResult"), [value]);
    if (type.kind === "temporal" || isZoned(type))
      return call(module.use(`format${pascalCase(spellingOf(type))}`), [value]);
    if (type.kind === "record") {
      const attributes = module.attributes(type.fields);
      const fields = object(
        type.fields.map((field, at) => [
          field.name,
          this.write(atom(`held.${attributes[at]}`), field.type, field.name),
        ]),
      );
      const parameter = `${type.fields.length === 0 ? "_" : ""}held: ${module.held(type, hint)}`;
      const writer = module.writers.once(`${parameter} ${shown} ${fields.text}`, `write${shown}`, (name) =>
        arrow(name, [parameter], shown, [line(1, "return ", fields, ";")]),
      );
      return call(writer, [value]);
    }
    const each = atom(`(item) => ${this.write(atom("item"), type.item, `${hint} item`).text}`);
    if (type.kind === "map") return call(module.use("objectOf"), [value, each]);
    return each.text === "(item) => item" ? method(value, "slice", []) : method(value, "map", [each]);
  }
}
