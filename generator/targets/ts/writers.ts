import { spellingOf } from "../../emit/temporal.ts";
import { notNull, type Type } from "../../ir/type.ts";
import { isZoned } from "../../ir/zoned.ts";
import { pascalCase } from "../../words.ts";
import type { Module } from "./module.ts";
import {
  access,
  arrow,
  atom,
  call,
  cast,
  infix,
  integer,
  line,
  method,
  object,
  PRECEDENCE,
  relation,
  type Script,
  ternary,
} from "./syntax.ts";
import type { PublicTypes } from "./types.ts";

/** Whether callers get a value of this type just as it is held. */
export const isShownAsHeld = (type: Type): boolean =>
  type.kind === "text" || type.kind === "boolean" || (type.kind === "number" && type.scale === 0);

/** Turns held values into what callers get. Lists and objects are copied, as they may be shared constants. */
export class Writers {
  private readonly module: Module;
  private readonly types: PublicTypes;

  constructor(module: Module, types: PublicTypes) {
    this.module = module;
    this.types = types;
  }

  /** A value, or a list of them, that is shown as it is held. The rules hold an enumeration as any text. */
  typed(value: Script, type: Type): Script {
    const shown = this.types.of(type, "result");
    return shown === this.module.held(type) ? value : cast(value, shown);
  }

  /** `value` is written more than once only if the type is nullable. */
  write(value: Script, type: Type): Script {
    const { module, types } = this;
    if (isShownAsHeld(type)) return this.typed(value, type);
    if (type.nullable)
      return ternary(relation(`${value.text} === null`), atom("null"), this.write(value, notNull(type)));
    if (type.kind === "number") return infix("/", PRECEDENCE.product, [value, integer(10 ** type.scale)]);
    if (type.kind === "wide") return call(module.use("wideResult"), [value]);
    if (type.kind === "temporal" || isZoned(type))
      return call(module.use(`format${pascalCase(spellingOf(type))}`), [value]);
    if (type.kind === "record") {
      const [held, shown] = [module.held(type), types.of(type, "result")];
      const writer = module.writers.once(`${held} ${shown}`, `write${shown}`, (name) => {
        const attributes = module.attributes(type.fields);
        const fields = type.fields.map(
          (field, at) => [field.name, this.write(atom(`held${access(attributes[at] as string)}`), field.type)] as const,
        );
        return arrow(name, [`${fields.length === 0 ? "_" : ""}held: ${held}`], shown, [
          line(1, "return ", object(fields), ";"),
        ]);
      });
      return call(writer, [value]);
    }
    if (type.kind !== "list" && type.kind !== "map") return value;
    if (type.kind === "list" && isShownAsHeld(type.item)) return this.typed(method(value, "slice", []), type);
    const { text } = this.write(atom("item"), type.item);
    const each = atom(/^(\w+)\(item\)$/.exec(text)?.[1] ?? `(item) => ${text}`);
    return type.kind === "map" ? call(module.use("objectOf"), [value, each]) : method(value, "map", [each]);
  }
}
