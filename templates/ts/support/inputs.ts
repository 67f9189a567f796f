import { compareText } from "./values.ts";

/** An input that the policy's schema refuses. */
export class InputError extends Error {
  /** The keys and indexes that lead to the value. */
  readonly path: readonly (string | number)[];
  readonly problem: string;

  constructor(path: readonly (string | number)[], problem: string) {
    super(path.length > 0 ? `${path.join(".")} ${problem}` : problem);
    this.name = "InputError";
    this.path = path;
    this.problem = problem;
  }
}

/** Where a value stands in the one that holds it. Undefined for a whole input or document. */
export type Key = string | number | undefined;

export type Reader<T> = (value: unknown, key: Key) => T;

export type Fields = Readonly<Record<string, unknown>>;

export function missing(key: string | number): never {
  throw new InputError([key], "is required");
}

export function refused(value: unknown, key: Key, expected: string): InputError {
  if (value === undefined && key !== undefined) missing(key);
  return new InputError(key === undefined ? [] : [key], `must be ${expected}`);
}

/** Half of a surrogate pair is no character, and languages differ on what text that holds one contains. */
export const isUnicode = (text: string): boolean => !/\p{Cs}/u.test(text);

export function malformed(key: Key, problem = "is not well-formed Unicode"): never {
  throw new InputError(key === undefined ? [] : [key], problem);
}

/** The same error, as the value that holds its subject sees it. */
export function under(key: Key, error: unknown): unknown {
  return error instanceof InputError && key !== undefined ? new InputError([key, ...error.path], error.problem) : error;
}

/** Takes a Map and an instance of any class, but none of the language's own kinds, such as a Date, Promise or Set. */
export function fieldsOf(value: unknown, key: Key, expected: string): Fields {
  if (typeof value !== "object" || value === null) throw refused(value, key, expected);
  if (value.constructor === Object) return value as Fields;
  if (value instanceof Map) return Object.fromEntries(value);
  const tag = Object.prototype.toString.call(value);
  if (tag === "[object Object]" || tag === "[object Module]") return value as Fields;
  throw refused(value, key, expected);
}

/** For the names that every object inherits. */
export function own(fields: object, name: string): unknown {
  return Object.getOwnPropertyDescriptor(fields, name)?.value;
}

export function refuseUnknown(fields: object, known: readonly string[]): void {
  const [first] = Object.keys(fields)
    .filter((name) => !known.includes(name))
    .sort(compareText);
  if (first !== undefined) throw new InputError([first], "is not allowed");
}

export function listOf<T>(value: unknown, key: Key, expected: string, most: number, read: Reader<T>): T[] {
  const items: unknown = value instanceof Set ? [...value] : value;
  if (!Array.isArray(items) || items.length > most) throw refused(value, key, expected);
  try {
    const list: T[] = [];
    for (let index = 0; index < items.length; index++) list.push(read(items[index], index));
    return list;
  } catch (error) {
    throw under(key, error);
  }
}

export function mapOf<T>(value: unknown, key: Key, expected: string, most: number, read: Reader<T>): Map<string, T> {
  const fields = fieldsOf(value, key, expected);
  const names = Object.keys(fields);
  if (names.length > most) throw refused(value, key, expected);
  if (!names.every(isUnicode)) malformed(key, "has a key that is not well-formed Unicode");
  const readAll = (): Map<string, T> => {
    const map = new Map<string, T>();
    for (const name of names) map.set(name, read(fields[name], name));
    return map;
  };
  try {
    return readAll();
  } catch {
    // Every language reports the same fault: the first in code point order.
    names.sort(compareText);
  }
  try {
    return readAll();
  } catch (error) {
    throw under(key, error);
  }
}
