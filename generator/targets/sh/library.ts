import answers from "../../../templates/sh/awk/answers.awk?raw";
import digits from "../../../templates/sh/awk/digits.awk?raw";
import documents from "../../../templates/sh/awk/documents.awk?raw";
import host from "../../../templates/sh/awk/host.awk?raw";
import json from "../../../templates/sh/awk/json.awk?raw";
import number from "../../../templates/sh/awk/number.awk?raw";
import points from "../../../templates/sh/awk/points.awk?raw";
import text from "../../../templates/sh/awk/text.awk?raw";
import time from "../../../templates/sh/awk/time.awk?raw";
import types from "../../../templates/sh/awk/types.awk?raw";
import values from "../../../templates/sh/awk/values.awk?raw";
import wide from "../../../templates/sh/awk/wide.awk?raw";
import launch from "../../../templates/sh/launch.sh?raw";
import { LIBRARY_VIEW, Library } from "../../emit/library.ts";
import { CHANGE_PATTERN } from "../../ir/environment.ts";
import { awkString } from "./syntax.ts";

// JSON's grammar between two brackets. The patterns are literals, as busybox compiles any other kind at each use.
const SPACE = String.raw`[ \t\r\n]*`;
const NUMBER = "-?(0|[1-9][0-9]*)([.][0-9]+)?([eE][-+]?[0-9]+)?";
const STRING = String.raw`"[]-\177\002 !#-[]*"`;
const SCALAR = `(${STRING}|${NUMBER}|true|false|null)${SPACE}`;
const KEY = `${STRING}${SPACE}:${SPACE}`;
const MORE = String.raw`[\200-\277]`;
const UTF8 = String.raw`[\302-\337]${MORE}|(\340[\240-\277]|[\341-\354\356\357]${MORE}|\355[\200-\237])${MORE}|(\360[\220-\277]|[\361-\363]${MORE}|\364[\200-\217])${MORE}${MORE}`;

/** What stands in capitals in the helper files. */
const FILLED: Readonly<Record<string, string | number>> = {
  OBJECT_PIECE: `^(([{]|${SPACE},)${SPACE}${KEY}(${SCALAR},${SPACE}${KEY})*(${SCALAR}[}])?|[{]?${SPACE}[}])$`,
  ARRAY_PIECE: String.raw`^((\[|${SPACE},)${SPACE}(${SCALAR},${SPACE})*(${SCALAR}\])?|\[?${SPACE}\])$`,
  JSON_NUMBER: NUMBER,
  ESCAPE_OR_SEQUENCE: String.raw`\\(["\\bfnrt]|\/|u${"[0-9a-fA-F]".repeat(4)})|${UTF8}`,
  /** The bytes with which an escape for half of a surrogate pair is held. */
  SURROGATE: String.raw`\355[\240-\277]`,
  CHANGE_PATTERN,
  MAX_NESTING: LIBRARY_VIEW.maxDepth,
  TOO_DEEP: awkString(`is nested deeper than ${LIBRARY_VIEW.maxDepth} levels`).text,
  MAX_FILE_BYTES: LIBRARY_VIEW.maxBytes,
  TOO_MANY_BYTES: awkString(`is larger than ${LIBRARY_VIEW.maxMiB} MiB`).text,
  WIDE_DIGITS: LIBRARY_VIEW.wide.digits,
  WIDE_PLACES: LIBRARY_VIEW.wide.places,
  WIDE_MAGNITUDE: LIBRARY_VIEW.wide.magnitude,
  POWER_DIGITS: LIBRARY_VIEW.wide.powerDigits,
  PAST_REACH: LIBRARY_VIEW.wide.pastReach,
  MAX_COUNT: LIBRARY_VIEW.wide.maxCount,
  TOO_LARGE: awkString(LIBRARY_VIEW.wide.tooLarge).text,
};

/** The helper files, without their comments, which bash and awk would read past on every call. */
const helpers = [host, answers, documents, types, json, number, wide, digits, text, points, time, values]
  .join("\n")
  .replace(/^ *#.*\n/gm, "")
  .replace(/\b[A-Z][A-Z_]+\b/g, (word) => String(FILLED[word] ?? word));

/** In awk, only a call names a function, and a global variable starts with a capital. */
export const AWK_PROSE = /^ *#.*|\b[a-z_]\w*\b(?!\()/gm;

/** These definitions of functions and of global variables, and then the helper functions. */
export function awkLibrary(definitions: readonly string[] = []): Library {
  return new Library([...definitions, helpers].join("\n\n"), /^function (\w+)|^(\w+) = /m, AWK_PROSE);
}

/** A shell helper file, without the lines at its head that are for shellcheck alone. */
export const withoutDirectives = (source: string): string => source.replace(/^(# shellcheck .*\n)+/, "").trim();

/** The shell functions that start awk: those named and what they call, with `own` as the start of each private name. */
export function launchers(used: readonly string[], own: string): string {
  const library = new Library(withoutDirectives(launch), /^(\w+)\(\)/m, /^ *#.*/gm);
  const { texts } = library.select(used.map((name) => `_policy_${name}`));
  return texts.join("\n\n").replaceAll("_policy_", `${own}_`);
}
