import type { Entry } from "./policy.ts";
import type { Type } from "./type.ts";

/** A change that an entry point may make: `NAME=value` or `NAME`. The underscore rules out such names as PATH and IFS. */
export const CHANGE_PATTERN = "^[A-Z][A-Z0-9]*(_[A-Z0-9]+)+(=|$)";

/** What a shell function says, in place of its answer, of any other. */
export const changeRefusal = ({ name }: Entry): string => `${name}: a variable's name is not of the form MY_NAME`;

/** Whether a shell function takes the word `null` for null. Where that word could be text, it is. */
export const hasNullWord = (type: Type): boolean =>
  type.nullable && (type.kind !== "text" || type.values?.includes("null") === false);
