import type { Names } from "./names.ts";

/** Top-level declarations that are made on first use, each once. One that is made for another comes before it. */
export class Declarations {
  readonly texts: string[] = [];
  private readonly names: Names;
  private readonly byKey = new Map<string, string>();

  constructor(names: Names) {
    this.names = names;
  }

  /** The name of the declaration known by `key`. The first call picks a name near `wanted` and has `write` print it. */
  once(key: string, wanted: string, write: (name: string) => string): string {
    let name = this.byKey.get(key);
    if (name === undefined) {
      name = this.names.fresh(wanted);
      this.byKey.set(key, name);
      this.texts.push(write(name));
    }
    return name;
  }
}

/** `compute`, run once for each object. Later arguments are hints, which only the first call's result shows. */
export function perObject<K extends object, A extends unknown[], V>(
  compute: (key: K, ...hints: A) => V,
): (key: K, ...hints: A) => V {
  const known = new WeakMap<K, V>();
  return (key, ...hints) => {
    if (!known.has(key)) known.set(key, compute(key, ...hints));
    return known.get(key) as V;
  };
}
