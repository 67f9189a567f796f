import { listType, TEXT, type Type } from "../ir/type.ts";
import { isZoned, namesRead, unitOf } from "../ir/zoned.ts";
import type { Constant } from "../lower/program.ts";

/** The words in the names of the helpers that read and write a date, time or duration of this type. */
export const spellingOf = (type: Type): string => (isZoned(type) ? "zoned " : "") + unitOf(type);

/** What the reader of this type takes after the text: for a date and time, the zones that need no offset. */
export function zoneArgument(type: Type): Constant[] {
  const names = isZoned(type) ? namesRead(type.zoning) : [];
  return names.length > 0
    ? [{ kind: "constant", name: "zone names", declared: true, type: listType(TEXT, names.length), value: names }]
    : [];
}
