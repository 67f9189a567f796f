import { Names } from "../../emit/names.ts";
import type { Func } from "../../ir/policy.ts";
import { notNull, shapeOf, spelled, type Type } from "../../ir/type.ts";
import { unitOf } from "../../ir/zoned.ts";
import { snakeCase } from "../../words.ts";

/** A name for a type that many inputs may share. */
function plainName(type: Type): string | undefined {
  if (type.nullable) return plainName(notNull(type))?.concat(" or null");
  if (type.kind === "list") return plainName(type.item)?.concat(" list");
  if (unitOf(type)) return unitOf(type);
  return type.kind === "boolean" || (type.kind === "text" && !type.values && !type.rules) ? type.kind : undefined;
}

function namespace(): (key: unknown, hint: string) => string {
  const [names, known] = [new Names(), new Map<unknown, string>()];
  return (key, hint) => {
    if (!known.has(key)) known.set(key, names.fresh(snakeCase(hint), "_"));
    return known.get(key) as string;
  };
}

/** What a policy's parts are called. Equal words mean the same thing. */
export class Words {
  private readonly funcs = namespace();
  private readonly readers = namespace();
  private readonly shapes = namespace();
  private readonly constants = namespace();

  func = (func: Func): string => this.funcs(func, func.name);
  reader = (type: Type, hint: string): string =>
    this.readers(spelled({ ...type, name: undefined }), type.name ?? plainName(type) ?? hint);
  held = (type: Type, hint: string): string => this.shapes(shapeOf(notNull(type)), type.name ?? hint);
  constant = (text: string, hint: string): string => this.constants(text, hint);
}
