import { notNull, type RecordType, shapeOf, type Type } from "../../ir/type.ts";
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

/** A result is a dict, whose methods stay as they are, and its annotations name these types. */
const TAKEN = `clear copy fromkeys get items keys pop popitem setdefault update values
  bool dict float int list str`.split(/\s+/);

const looped = (open: string, value: string, loop: string, close: string): Python =>
  comprehension(open, unlabelled([atom(value), atom(loop)]), close);

/** Prints the code that turns what the policy holds into what callers get. */
export class Results {
  /** The public classes. */
  readonly classes: string[] = [];
  private readonly module: Module;

  constructor(module: Module) {
    this.module = module;
  }

  annotation(type: Type, hint: string): string {
    if (type.nullable) return `${this.annotation(notNull(type), hint)} | None`;
    switch (type.kind) {
      case "number":
        return type.scale === 0 ? "int" : "float";
      case "wide":
        return "float";
      case "temporal":
      case "text":
        return "str";
      case "boolean":
        return "bool";
      case "list":
        return `list[${this.annotation(type.item, `${hint} item`)}]`;
      case "map":
        return `dict[str, ${this.annotation(type.item, `${hint} item`)}]`;
      case "record":
        return type.zoning ? "str" : this.resultClass(type, hint);
    }
  }

  /** `held` as callers get it; lists are always copies. A nullable value may be evaluated twice. */
  give(held: Python, type: Type, hint: string, level = 1): Python {
    if (type.nullable) {
      const present = this.give(held, notNull(type), hint, level);
      if (present === held) return held;
      return conditional(infix("is", PRECEDENCE.compare, [held, atom("None")]), atom("None"), present);
    }
    const suffix = level > 1 ? `_${level}` : "";
    const inner = (name: string, item: Type): string => this.give(atom(name), item, `${hint} item`, level + 1).text;
    switch (type.kind) {
      case "number":
        return type.scale === 0 ? held : call(this.module.use("_plain"), [held, integer(10 ** type.scale)]);
      case "wide":
        return call(this.module.use("_wide_result"), [held]);
      case "temporal":
        return call(this.module.use(`_format_${type.unit}`), [held]);
      case "text":
      case "boolean":
        return held;
      case "list": {
        const item = `item${suffix}`;
        const value = inner(item, type.item);
        return value === item ? call("list", [held]) : looped("[", value, `for ${item} in ${held.text}`, "]");
      }
      case "map": {
        const [key, item] = [`key${suffix}`, `item${suffix}`];
        const loop = `for ${key}, ${item} in sorted(${held.text}.items())`;
        return looped("{", `${key}: ${inner(item, type.item)}`, loop, "}");
      }
      case "record":
        return call(type.zoning ? this.module.use(`_format_zoned_${type.zoning.unit}`) : this.giver(type, hint), [
          held,
        ]);
    }
  }

  private resultClass(type: RecordType, hint: string): string {
    return this.module.results.once(
      `class ${shapeOf(type)}`,
      pascalCase(this.module.vocabulary.typeWords(type, hint)),
      (name) => {
        this.classes.push(name);
        const attributes = attributeNames(type.fields, TAKEN);
        const fields = type.fields.map((field, at) => {
          const getter = call(this.module.use("_field"), [quoted(field.name)]);
          return line(1, `${attributes[at]}: ${this.annotation(field.type, field.name)} = `, getter);
        });
        return [`class ${name}(_Result):`, "    __slots__ = ()", ...fields].join("\n");
      },
    );
  }

  private giver(type: RecordType, hint: string): string {
    const result = this.resultClass(type, hint);
    return this.module.results.once(`give ${result}`, `_give_${snakeCase(result)}`, (name) => {
      this.module.use("_Result");
      const attributes = this.module.attributes(type.fields);
      const fields = dictionary(
        type.fields.map(({ name, type }, at) => [name, this.give(atom(`held.${attributes[at]}`), type, name)]),
      );
      const value = fields.group && { ...fields.group, open: `${result}({`, close: "})" };
      const body = line(1, "return ", { text: `${result}(${fields.text})`, group: value });
      return `${definition(name, [`held: ${this.module.recordClass(type, hint)}`], result)}\n${body}`;
    });
  }
}
