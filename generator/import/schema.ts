import type { Json } from "../ir/type.ts";
import type { Keywords, Shape } from "./draft.ts";

/** The range and places given to a number for which the source states none. */
export interface Fit {
  readonly minimum: number;
  readonly maximum: number;
  readonly places: number;
  /** It is less than the widest, for the sake of the overflow proof. */
  readonly narrowed: boolean;
}

export type Fits = ReadonlyMap<Shape, Fit>;

/** A sum over a list overflows by its length as much as by its items. */
export const NARROWED_LIST_LENGTH = 1000;

function numberKeywords({ kind, allowed = {} }: Shape, fit: Fit | undefined): Keywords {
  if (!fit) return allowed;
  return {
    ...(!("enum" in allowed || "exclusiveMinimum" in allowed) && { minimum: fit.minimum }),
    ...(!("enum" in allowed || "exclusiveMaximum" in allowed) && { maximum: fit.maximum }),
    ...allowed,
    ...(kind === "number" && { "x-scale": fit.places }),
  };
}

export function shapesIn(shape: Shape, path: string): (readonly [Shape, string])[] {
  const fields = [...(shape.fields ?? [])].flatMap(([name, field]) => shapesIn(field, `${path}.${name}`));
  return [[shape, path], ...(shape.items ? shapesIn(shape.items, `${path}[]`) : fields)];
}

/** What `export` recorded, unless the type has since been changed in an editor. */
export function exactKeywords({ exact, kind }: Shape): Keywords | undefined {
  const recorded = String([exact?.type].flat()[0]).replace("integer", "number");
  return !kind || !exact?.type || recorded === kind ? exact : undefined;
}

/** A shape as JSON Schema. Any value may be null, as in DMN, unless `export` recorded otherwise. */
export function schemaOf(shape: Shape, fits: Fits): Keywords {
  const { kind = "string", format, items = {}, fields = new Map<string, Shape>() } = shape;
  const exact = exactKeywords(shape);
  if (exact && !shape.kind) return exact;
  const schema: Record<string, Json> = {
    type: [kind, "null"],
    ...(format && { format }),
    ...numberKeywords(shape, fits.get(shape)),
    ...(kind === "array" && { items: schemaOf(items, fits) }),
    ...(kind === "array" &&
      shapesIn(items, "").some(([one]) => fits.get(one)?.narrowed) && { maxItems: NARROWED_LIST_LENGTH }),
    ...(kind === "object" && {
      properties: Object.fromEntries([...fields].map(([name, one]) => [name, schemaOf(one, fits)])),
    }),
    ...exact,
  };
  if (Array.isArray(schema.enum) && Array.isArray(schema.type)) schema.enum = [...schema.enum, null];
  return schema;
}
