import type { Builtin } from "./builtin.ts";
import { LIST_BUILTINS } from "./lists.ts";
import { NUMBER_BUILTINS } from "./numbers.ts";
import { RECORD_BUILTINS } from "./records.ts";
import { TEMPORAL_BUILTINS } from "./temporal.ts";
import { TEXT_BUILTINS } from "./text.ts";

/** The functions of docs/expressions.md. */
export const BUILTINS: ReadonlyMap<string, Builtin> = new Map(
  Object.entries({ ...NUMBER_BUILTINS, ...LIST_BUILTINS, ...TEXT_BUILTINS, ...RECORD_BUILTINS, ...TEMPORAL_BUILTINS }),
);
