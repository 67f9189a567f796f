import decimal from "../../../templates/go/support/decimal.go?raw";
import documents from "../../../templates/go/support/documents.go?raw";
import fixtures from "../../../templates/go/support/fixtures_test.go?raw";
import inputs from "../../../templates/go/support/inputs.go?raw";
import json from "../../../templates/go/support/json.go?raw";
import marshal from "../../../templates/go/support/marshal.go?raw";
import numbers from "../../../templates/go/support/numbers.go?raw";
import readers from "../../../templates/go/support/readers.go?raw";
import results from "../../../templates/go/support/results.go?raw";
import temporal from "../../../templates/go/support/temporal.go?raw";
import text from "../../../templates/go/support/text.go?raw";
import times from "../../../templates/go/support/times.go?raw";
import values from "../../../templates/go/support/values.go?raw";
import wide from "../../../templates/go/support/wide.go?raw";
import { LIBRARY_VIEW, Library } from "../../emit/library.ts";
import { integer, line, quoted } from "./syntax.ts";

/** What standins.go stands in for. */
const LIMITS = {
  wideDigits: LIBRARY_VIEW.wide.digits,
  widePlaces: LIBRARY_VIEW.wide.places,
  wideMaxMagnitude: LIBRARY_VIEW.wide.magnitude,
  powerDigits: LIBRARY_VIEW.wide.powerDigits,
  pastReach: LIBRARY_VIEW.wide.pastReach,
  tooLarge: LIBRARY_VIEW.wide.tooLarge,
  minInstant: LIBRARY_VIEW.instant.min,
  maxInstant: LIBRARY_VIEW.instant.max,
  maxDuration: LIBRARY_VIEW.duration.max,
  maxMonths: LIBRARY_VIEW.months.max,
  maxEpoch: LIBRARY_VIEW.maxEpoch,
  maxDepth: LIBRARY_VIEW.maxDepth,
  maxBytes: LIBRARY_VIEW.maxBytes,
};

const limits = Object.entries(LIMITS).map(([name, value]) =>
  line(0, `const ${name} = `, typeof value === "string" ? quoted(value) : integer(value)),
);

const HEAD = /^package \w+\s+(import \([^)]*\))?/;
const DEFINES = /^(?:func \(\w+ \*?(\w+)|(?:func|type|var|const) (\w+))/m;
const LITERALS_AND_COMMENTS = /"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|`[^`]*`|\/\/.*/g;
/** A name after a dot is a field, a method or another package's. */
const PROSE = new RegExp(`${LITERALS_AND_COMMENTS.source}|(?<!\\.)\\.\\w+`, "g");

const libraryOf = (files: readonly string[]): Library =>
  new Library(files.map((file) => file.replace(HEAD, "")).join("\n\n"), DEFINES, PROSE);

export const LIBRARY = libraryOf([
  ...[inputs, decimal, times, documents, numbers, readers, results, marshal, json, values, wide, text, temporal],
  ...limits,
]);

export const TEST_LIBRARY = libraryOf([fixtures]);

const IMPORTS =
  `bytes encoding/json errors fmt math math/big math/bits os path/filepath reflect regexp sort strconv strings
  syscall testing time unicode/utf16 unicode/utf8`.split(/\s+/);

export const IMPORT_NAMES = IMPORTS.map((path) => path.slice(path.indexOf("/") + 1));

/** The standard packages that some code refers to. */
export function importsOf(code: string): string[] {
  const bare = code.replace(LITERALS_AND_COMMENTS, "");
  const named = new Set(bare.match(new RegExp(`(?<!\\w|\\w\\.)(?:${IMPORT_NAMES.join("|")})(?=\\.)`, "g")));
  return IMPORTS.filter((_, at) => named.has(IMPORT_NAMES[at] as string));
}
