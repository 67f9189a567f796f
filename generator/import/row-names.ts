import { OTHERWISE } from "../load/table-text.ts";

/** Distinct row names: each row's own label where it has a usable one, and else its number. */
export function rowNames(labels: readonly (string | undefined)[]): string[] {
  const taken = new Set([OTHERWISE]);
  return labels.map((label, index) => {
    const wanted = /^\d*$/.test(label ?? "") ? `rule-${label || index + 1}` : (label as string);
    let name = wanted;
    while (taken.has(name)) name += `-${index + 1}`;
    taken.add(name);
    return name;
  });
}
