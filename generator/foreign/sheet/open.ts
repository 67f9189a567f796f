import { isUtf8 } from "node:buffer";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { type Diagnostic, Fault, PolicyError, type Span } from "../../diagnostic.ts";
import { readCsv, type Sheet } from "./sheet.ts";
import type { DecimalMark } from "./spelling.ts";

export interface SheetRequest {
  readonly path: string;
  readonly bytes: Uint8Array;
  readonly sheet: string | undefined;
  readonly encoding: string | undefined;
  readonly delimiter: string | undefined;
  readonly decimal: DecimalMark | undefined;
}

export type SheetReply =
  { readonly sheet: Sheet } | { readonly diagnostics: readonly Diagnostic[] } | { readonly failure: string };

/**
 * The libraries that read workbooks and other encodings are large, and one is asynchronous. In a process of their own
 * they cost nothing to a policy that has no need of them, and loading stays synchronous.
 */
function openElsewhere(request: SheetRequest): SheetReply {
  const require = createRequire(import.meta.url);
  const { spawnSync } = require("node:child_process") as typeof import("node:child_process");
  const { serialize, deserialize } = require("node:v8") as typeof import("node:v8");
  const script = join(dirname(require.resolve("policygen/package.json")), "dist/cli/open-sheet.cjs");
  const { status, signal, error, stdout } = spawnSync(process.execPath, [script], {
    input: serialize(request),
    maxBuffer: Infinity,
  });
  if (status === 0) return deserialize(stdout) as SheetReply;
  return {
    failure: `cannot read ${request.path} (${error?.message ?? signal ?? `exit ${status}`}); save it as CSV in UTF-8`,
  };
}

/** Throws PolicyError, or a Fault at `at` if the trouble is with the file as a whole. */
export function openSheet(request: SheetRequest, at: Span): Sheet {
  const { path, bytes, sheet, encoding, delimiter } = request;
  if (sheet === undefined && encoding === undefined && isUtf8(bytes) && !bytes.includes(0))
    return readCsv({ path, text: new TextDecoder().decode(bytes).replace(/\r\n?/g, "\n") }, delimiter);
  const reply = openElsewhere(request);
  if ("sheet" in reply) return reply.sheet;
  throw "failure" in reply ? new Fault(at, reply.failure) : new PolicyError(reply.diagnostics);
}
