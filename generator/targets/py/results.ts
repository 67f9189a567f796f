import { notNull, type RecordType, type Type } from "../../ir/type.ts";
import { pascalCase, snakeCase } from "../../words.ts";
import type { Module } from "./module.ts";
import {
  atom,
  attributeNames,
  call,
  comprehension,
  conditional,
  definition,
  dictionary,
  infix,
  integer,
  line,
  PRECEDENCE,
  type Python,
  quoted,
  unlabelled,
} from "./syntax.ts";
import { givesFraction, type InputTypes, isLiteralResult } from "./types.ts";

/** A result is a dict, whose methods stay as they are, and its annotations name these types. */
const TAKEN = `clear copy fromkeys get items keys pop popitem setdefault update values
  bool dict float int list str`.split(/\s+/);

const looped = (open: string, value: Python, loop: string, close: string, label = ""): Python =>
  comprehension(open, [{ label, code: value }, ...unlabelled([atom(loop)])], close);

/** Prints the code that turns what the policy holds into what callers get. */
export class Results {
  /** The public classes. */
  readonly classes: string[] = [];
  /** One of them has the class of its numbers as a parameter. */
  hasGeneric = false;
  private readonly module: Module;
  private readonly types: InputTypes;

  constructor(module: Module, types: InputTypes) {
    this.module = module;
    this.types = types;
  }

  annotation(type: Type): string {
    if (type.nullable) return `${this.annotation(notNull(type))} | None`;
    switch (type.kind) {
      case "number":
      case "wide":
        return givesFraction(type) ? this.module.hint("_Number") : "int";
      case "temporal":
      case "text":
        return isLiteralResult(type) ? this.types.enumeration(type) : "str";
      case "boolean":
        return "bool";
      case "list":
        return `list[${this.annotation(type.item)}]`;
      case "map":
        return `dict[str, ${this.annotation(type.item)}]`;
      case "record":
        return type.zoning ? "str" : this.resultClass(type) + (givesFraction(type) ? "[_Number]" : "");
    }
  }

  /**
   * `held` as callers get it; lists are always copies. `kinds` names the list that says which class numbers get.
   * A nullable value may be evaluated twice.
   */
  give(held: Python, type: Type, kinds: Python): Python {
    if (type.nullable) {
      const present = this.give(held, notNull(type), kinds);
      if (present === held) return held;
      return conditional(infix("is", PRECEDENCE.compare, [held, atom("None")]), atom("None"), present);
    }
    // A comprehension's variable is its own, so one within another may have the same name.
    const item = atom("item");
    switch (type.kind) {
      case "number":
        return type.scale === 0
          ? held
          : call(this.module.use("_give_number"), [held, integer(10 ** type.scale), kinds]);
      case "wide":
        return call(this.module.use("_give_wide"), [held, kinds]);
      case "temporal":
        return call(this.module.use(`_format_${type.unit}`), [held]);
      case "text":
      case "boolean":
        return held;
      case "list": {
        const value = this.give(item, type.item, kinds);
        return value === item ? call("list", [held]) : looped("[", value, `for item in ${held.text}`, "]");
      }
      case "map":
        return looped(
          "{",
          this.give(item, type.item, kinds),
          `for key, item in sorted(${held.text}.items())`,
          "}",
          "key: ",
        );
      case "record":
        if (type.zoning) return call(this.module.use(`_format_zoned_${type.zoning.unit}`), [held]);
        return call(this.giver(type), givesFraction(type) ? [held, kinds] : [held]);
    }
  }

  private resultClass(type: RecordType): string {
    const words = this.module.words.shown(type, "result");
    return this.module.declare("results", `class ${words}`, pascalCase(words), (name) => {
      this.classes.push(name);
      this.hasGeneric ||= givesFraction(type);
      const attributes = attributeNames(type.fields, TAKEN);
      const fields = type.fields.map((field, at) => {
        const getter = call(this.module.use("_field"), [quoted(field.name)]);
        return line(1, `${attributes[at]}: ${this.annotation(field.type)} = `, getter);
      });
      const generic = givesFraction(type) ? `, ${this.module.hint("Generic")}[_Number]` : "";
      return [`class ${name}(${this.module.use("_Result")}${generic}):`, "    __slots__ = ()", ...fields].join("\n");
    });
  }

  private giver(type: RecordType): string {
    const result = this.resultClass(type);
    return this.module.declare("results", `give ${result}`, `_give_${snakeCase(result)}`, (name) => {
      const attributes = this.module.attributes(type.fields);
      const fields = dictionary(
        type.fields.map(({ name, type }, at) => [name, this.give(atom(`held.${attributes[at]}`), type, atom("kinds"))]),
      );
      const value = fields.group && { ...fields.group, open: `${result}({`, close: "})" };
      const body = line(1, "return ", { text: `${result}(${fields.text})`, group: value });
      const parameters = [
        `held: ${this.module.recordClass(type)}`,
        ...(givesFraction(type) ? ["kinds: list[type[_Number]]"] : []),
      ];
      return `${definition(name, parameters, this.annotation(type))}\n${body}`;
    });
  }
}
