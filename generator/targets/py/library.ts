import documents from "../../../templates/py/support/documents.py?raw";
import errors from "../../../templates/py/support/errors.py?raw";
import foreign from "../../../templates/py/support/foreign.py?raw";
import hints from "../../../templates/py/support/hints.py?raw";
import inputs from "../../../templates/py/support/inputs.py?raw";
import records from "../../../templates/py/support/records.py?raw";
import scaled from "../../../templates/py/support/scaled.py?raw";
import temporal from "../../../templates/py/support/temporal.py?raw";
import text from "../../../templates/py/support/text.py?raw";
import wide from "../../../templates/py/support/wide.py?raw";
import { LIBRARY_VIEW, Library } from "../../emit/library.ts";
import { integer, quoted } from "./syntax.ts";

/** The values of templates/py/support/limits.pyi. */
const LIMITS = {
  _WIDE_DIGITS: LIBRARY_VIEW.wide.digits,
  _WIDE_PLACES: LIBRARY_VIEW.wide.places,
  _WIDE_MAGNITUDE: LIBRARY_VIEW.wide.magnitude,
  _POWER_DIGITS: LIBRARY_VIEW.wide.powerDigits,
  _POWER_REACH: LIBRARY_VIEW.wide.pastReach,
  _MAX_COUNT: LIBRARY_VIEW.wide.maxCount,
  _TOO_LARGE: LIBRARY_VIEW.wide.tooLarge,
  _MAX_DURATION_MS: LIBRARY_VIEW.duration.max,
  _MAX_MONTHS: LIBRARY_VIEW.months.max,
  _MAX_EPOCH: LIBRARY_VIEW.maxEpoch,
  _MAX_NESTING: LIBRARY_VIEW.maxDepth,
  _MAX_FILE_BYTES: LIBRARY_VIEW.maxBytes,
};

/** A name that an import binds. Without `from`, the name is that of a module. */
interface Import {
  readonly from: string | undefined;
  /** As it is written, with any `as`. */
  readonly text: string;
  readonly name: string;
}

function importsOf(source: string): Import[] {
  return Array.from(source.matchAll(/^(?:from ([a-z][\w.]*) )?import (.*)/gm)).flatMap(([, from, list = ""]) =>
    list.split(", ").map((text) => ({ from, text, name: text.replace(/.* as /, "") })),
  );
}

/** The lines that bind these names, each once, as isort would order them. */
function importLines(imports: readonly Import[]): string[] {
  const texts = (some: readonly Import[]): string[] => [...new Set(some.map(({ text }) => text))].sort();
  const sources = [...new Set(imports.flatMap(({ from }) => from ?? []))].sort();
  return [
    ...texts(imports.filter(({ from }) => !from)).map((text) => `import ${text}`),
    ...sources.map(
      (source) => `from ${source} import ${texts(imports.filter(({ from }) => from === source)).join(", ")}`,
    ),
  ];
}

const definitionsOf = (source: string): string => source.slice(source.indexOf("\n\n\n"));

const libraryOf = (parts: readonly string[]): Library =>
  new Library(
    parts.join("\n\n"),
    /^(?:def |class )?(\w+)/m,
    /"""[\s\S]*?"""|#.*|from \w+ import|"\w+"|(?<=\w|\])\.\w+/g,
  );

const FILES = [errors, foreign, inputs, records, scaled, wide, text, temporal, documents];
const HELPERS = libraryOf([
  ...Object.entries(LIMITS).map(
    ([name, is]) => `${name} = ${(typeof is === "string" ? quoted(is) : integer(is)).text}`,
  ),
  ...FILES.map(definitionsOf),
]);
const HINTS = libraryOf([definitionsOf(hints)]);

/** Type checkers bring `typing_extensions` with them, and nothing else imports it. */
const FOR_INPUT_TYPES =
  "from typing import Generic, Literal, SupportsFloat, TypedDict\nfrom typing_extensions import NotRequired";
const FOR_ROUTINES = "from bisect import bisect as _bisect";
const IMPORTS = [...FILES, FOR_ROUTINES].flatMap(importsOf).filter(({ from }) => from !== "typing");
const TYPING_IMPORTS = [hints, FOR_INPUT_TYPES].flatMap(importsOf);

export const LIBRARY_NAMES = [
  ...HELPERS.names,
  ...HINTS.names,
  ...[...IMPORTS, ...TYPING_IMPORTS].map(({ name }) => name),
];

export interface Support {
  readonly helpers: readonly string[];
  readonly imports: readonly string[];
  /** What only type checkers see. */
  readonly hints: readonly string[];
  readonly typingImports: readonly string[];
}

/** What a module needs whose code has the names `used`, and whose annotations have `hinted` too. */
export function supportFor(used: Iterable<string>, hinted: Iterable<string>): Support {
  const running = HELPERS.select(used);
  const checked = HINTS.select([...running.mentions, ...hinted]);
  const isImported = (name: string): boolean => running.mentions.has(name) && IMPORTS.some((one) => one.name === name);
  return {
    helpers: running.texts,
    imports: importLines(IMPORTS.filter(({ name }) => isImported(name))),
    hints: checked.texts,
    typingImports: importLines(TYPING_IMPORTS.filter(({ name }) => checked.mentions.has(name) && !isImported(name))),
  };
}
