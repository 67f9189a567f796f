export type JsonObject = Record<string, unknown>;

export function isObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** The object under `key`, put there if there is none. It has no prototype, so `__proto__` is a key like any other. */
export function objectAt(parent: JsonObject, key: string): JsonObject {
  if (!Object.hasOwn(parent, key) || !isObject(parent[key])) parent[key] = Object.create(null);
  return parent[key] as JsonObject;
}
