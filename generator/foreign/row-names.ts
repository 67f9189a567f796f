import { feelName } from "../feel/print.ts";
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

/** A row's or an output's name as it stands in a table. */
export const label = (name: string): string =>
  /^[\p{L}\d_][\p{L}\d_.-]*( [\p{L}\d_.-]+)*$/u.test(name) ? name : feelName(name);

/** What ends a row that has this note. */
export const noteText = (note: string | undefined): string =>
  note ? `  // ${note.replace(/[\s\p{Cc}\p{Cs}\ufffe\uffff]+/gu, " ")}` : "";
