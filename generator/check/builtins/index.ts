import type { Builtin } from "./builtin.ts";
import { CONTEXT_BUILTINS } from "./contexts.ts";
import { EDIT_BUILTINS } from "./edits.ts";
import { IDENTIFIER_BUILTINS } from "./identifiers.ts";
import { LIST_BUILTINS } from "./lists.ts";
import { NUMBER_BUILTINS } from "./numbers.ts";
import { PATTERN_BUILTINS } from "./patterns.ts";
import { RECORD_BUILTINS } from "./records.ts";
import { STATISTIC_BUILTINS } from "./statistics.ts";
import { TEMPORAL_BUILTINS } from "./temporal.ts";
import { TEXT_BUILTINS } from "./text.ts";

/** The functions of docs/expressions.md. */
export const BUILTINS: ReadonlyMap<string, Builtin> = new Map(
  Object.entries({
    ...STATISTIC_BUILTINS,
    ...NUMBER_BUILTINS,
    ...LIST_BUILTINS,
    ...EDIT_BUILTINS,
    ...TEXT_BUILTINS,
    ...PATTERN_BUILTINS,
    ...IDENTIFIER_BUILTINS,
    ...CONTEXT_BUILTINS,
    ...RECORD_BUILTINS,
    ...TEMPORAL_BUILTINS,
  }),
);
