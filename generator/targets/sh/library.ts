import digits from "../../../templates/sh/awk/digits.hbs";
import host from "../../../templates/sh/awk/host.hbs";
import json from "../../../templates/sh/awk/json.hbs";
import number from "../../../templates/sh/awk/number.hbs";
import points from "../../../templates/sh/awk/points.hbs";
import text from "../../../templates/sh/awk/text.hbs";
import time from "../../../templates/sh/awk/time.hbs";
import values from "../../../templates/sh/awk/values.hbs";
import wide from "../../../templates/sh/awk/wide.hbs";
import { LIBRARY_VIEW, Library } from "../../emit/library.ts";
import { MAX_FILE_BYTES, MAX_NESTING } from "../../limits.ts";

// JSON's grammar between two brackets. The patterns are literals, as busybox compiles any other kind at each use.
const SPACE = String.raw`[ \t\r\n]*`;
const STRING = String.raw`"[]-\177 !#-[]*"`;
const SCALAR = `(${STRING}|-?(0|[1-9][0-9]*)([.][0-9]+)?([eE][-+]?[0-9]+)?|true|false|null)${SPACE}`;
const KEY = `${STRING}${SPACE}:${SPACE}`;
const MORE = String.raw`[\200-\277]`;
const UTF8 = String.raw`[\302-\337]${MORE}|(\340[\240-\277]|[\341-\354\356\357]${MORE}|\355[\200-\237])${MORE}|(\360[\220-\277]|[\361-\363]${MORE}|\364[\200-\217])${MORE}${MORE}`;

const view = {
  wide: LIBRARY_VIEW.wide,
  objectPiece: `^(([{]|${SPACE},)${SPACE}${KEY}(${SCALAR},${SPACE}${KEY})*(${SCALAR}[}])?|[{]?${SPACE}[}])$`,
  arrayPiece: String.raw`^((\[|${SPACE},)${SPACE}(${SCALAR},${SPACE})*(${SCALAR}\])?|\[?${SPACE}\])$`,
  escapeOrSequence: String.raw`\\(["\\bfnrt]|\/|u${"[0-9a-fA-F]".repeat(4)})|${UTF8}`,
  maxNesting: MAX_NESTING,
  maxFileMebibytes: MAX_FILE_BYTES / 2 ** 20,
};

/** Without their comments, which bash and awk would read past on every call. */
const helpers = [json, number, wide, digits, text, points, time, values, host]
  .map((render) => render(view).replace(/^ *#.*\n/gm, ""))
  .join("\n");

/** The helper functions and these, each of which mentions just what it calls. */
export function awkLibrary(definitions: readonly string[] = []): Library {
  return new Library([helpers, ...definitions].join("\n\n"), /^function (\w+)/m, /^ *#.*|\b\w+\b(?!\()/gm);
}
