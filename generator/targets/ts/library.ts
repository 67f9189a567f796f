import documents from "../../../templates/ts/support/documents.ts?raw";
import exact from "../../../templates/ts/support/exact.ts?raw";
import fixtures from "../../../templates/ts/support/fixtures.ts?raw";
import inputs from "../../../templates/ts/support/inputs.ts?raw";
import * as limits from "../../../templates/ts/support/limits.ts";
import node from "../../../templates/ts/support/node.ts?raw";
import numbers from "../../../templates/ts/support/numbers.ts?raw";
import temporal from "../../../templates/ts/support/temporal.ts?raw";
import text from "../../../templates/ts/support/text.ts?raw";
import values from "../../../templates/ts/support/values.ts?raw";
import wide from "../../../templates/ts/support/wide.ts?raw";
import { Library } from "../../emit/library.ts";
import { integer, quoted } from "./syntax.ts";

/** The helpers that a generated module exports too. The others are exported only to each other. */
const PUBLIC = ["InputError", "Documents", "DocumentFile", "Aliased"];

const LIMITS = Object.entries(limits).map(
  ([name, value]) => `const ${name} = ${(typeof value === "string" ? quoted(value) : integer(value)).text};`,
);

function libraryOf(...modules: string[]): Library {
  const source = modules
    .join("\n\n")
    .replace(/^import [^;]*;\n/gm, "")
    .replace(/^export (\w+ (\w+))/gm, (whole, plain: string, name: string) => (PUBLIC.includes(name) ? whole : plain));
  return new Library(
    [...LIMITS, source].join("\n\n"),
    /^(?:export )?(?:function|const|let|type|interface|class) (\w+)/m,
    /\/\*\*[\s\S]*?\*\/|\/\/ .*|"(?:[^"\\\n]|\\.)*"/g,
  );
}

/** The helpers of `<policy>.ts`, `<policy>.node.ts` and `<policy>.test.ts`. */
export const SUPPORT = libraryOf(inputs, numbers, values, wide, exact, text, temporal, documents);
export const NODE_SUPPORT = libraryOf(node);
export const TEST_SUPPORT = libraryOf(fixtures);
