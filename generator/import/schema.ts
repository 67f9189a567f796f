import type { Json } from "../ir/type.ts";
import { DEFAULT_SCALE, MAX_SCALE } from "../limits.ts";
import type { Keywords, Shape } from "./draft.ts";

/** A schema would otherwise round a number to 6 places once it has both ends, and DMN rounds none. */
function placesOf({ kind, allowed = {} }: Shape): Keywords {
  if (kind !== "number") return {};
  if (!Array.isArray(allowed.enum)) return Object.keys(allowed).length > 1 ? { "x-scale": MAX_SCALE } : {};
  const isFine = allowed.enum.some((value) => Number(Number(value).toFixed(DEFAULT_SCALE)) !== value);
  return isFine ? { "x-scale": MAX_SCALE } : {};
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
export function schemaOf(shape: Shape): Keywords {
  const { kind = "string", format, items = {}, fields = new Map<string, Shape>() } = shape;
  const exact = exactKeywords(shape);
  if (exact && !shape.kind) return exact;
  const schema: Record<string, Json> = {
    type: [kind, "null"],
    ...(format && { format }),
    ...shape.allowed,
    ...(!exact && placesOf(shape)),
    ...(shape.fallback !== undefined && { default: shape.fallback }),
    ...(kind === "array" && { items: schemaOf(items) }),
    ...(kind === "object" && {
      properties: Object.fromEntries([...fields].map(([name, one]) => [name, schemaOf(one)])),
    }),
    ...exact,
  };
  if (Array.isArray(schema.enum) && Array.isArray(schema.type)) schema.enum = [...schema.enum, null];
  return schema;
}
