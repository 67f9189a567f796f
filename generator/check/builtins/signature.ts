import type { Sort } from "../expect.ts";

/**
 * What a function takes or gives. `whole` is a number without places, and `text[]` a list of text.
 * `same` is of the first argument's type, and `item` of the type of that argument's items. A `function` takes two items.
 */
export type Kind = Sort | `${Sort}[]` | "whole" | "any" | "function" | "same" | "item";

/** FEEL's parameter names, in order. One that ends in `?` may be left out, and one that ends in `...` repeats. */
export type ParameterKinds = Readonly<Record<string, Kind | readonly Kind[]>>;

export interface Parameter {
  readonly name: string;
  /** Any of these. The importer takes the first for an input that has no type. */
  readonly kinds: readonly Kind[];
}

export interface Signature {
  readonly parameters: readonly Parameter[];
  /** The fewest and the most arguments. */
  readonly arity: readonly [number, number];
  readonly gives: Kind;
}

export function signature(takes: ParameterKinds, gives: Kind): Signature {
  const keys = Object.keys(takes);
  const parameters = Object.entries(takes).map(([key, kinds]) => ({
    name: key.replace(/\?$|\.\.\.$/, ""),
    kinds: [kinds].flat(),
  }));
  const least = keys.filter((key) => !key.endsWith("?")).length;
  return { parameters, arity: [least, keys.at(-1)?.endsWith("...") ? Infinity : keys.length], gives };
}

/** The parameter for an argument within the arity. */
export function parameterAt({ parameters }: Signature, index: number): Parameter {
  return parameters[Math.min(index, parameters.length - 1)] as Parameter;
}

/** The sort of the items, if a kind is a list of one sort. */
export function itemSort(kind: Kind): Sort | undefined {
  return kind.endsWith("[]") ? (kind.slice(0, -2) as Sort) : undefined;
}

/** The forms that take so many arguments, or that have all of these names and need no other. */
export function formsFor<F extends Signature>(forms: readonly F[], count: number, names: readonly string[]): F[] {
  return forms.filter(({ parameters, arity: [least, most] }) =>
    names.length === 0
      ? least <= count && count <= most
      : names.every((given) => parameters.some(({ name }) => name === given)) &&
        parameters.slice(0, least).every(({ name }) => names.includes(name)),
  );
}

/** Named arguments in the order of the parameters, up to the last one that is given. */
export function inOrder<T extends { readonly name: string }>(form: Signature, named: readonly T[]): (T | undefined)[] {
  const ordered = form.parameters.map(({ name }) => named.find((one) => one.name === name));
  return ordered.slice(0, ordered.findLastIndex(Boolean) + 1);
}
