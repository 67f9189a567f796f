import { compileSources } from "../../generator/compile.ts";
import { locate, PolicyError } from "../../generator/diagnostic.ts";
import { readSources } from "../../generator/load/policy.ts";
import { examine } from "../../generator/verify.ts";

export const MONEY = { type: "number", minimum: 0, maximum: 1000, "x-scale": 2 };
export const SCHEMA = { type: "object", properties: { net: MONEY }, required: ["net"] };

const bytesOf = (content: unknown) =>
  content instanceof Uint8Array
    ? content
    : Buffer.from(typeof content === "string" ? content : JSON.stringify(content));

/** The policy in the folder `p` among these files, none of which is on the disk. */
export function fromFiles(files: Record<string, unknown>) {
  const all = new Map(Object.entries({ "p/schema.json": SCHEMA, ...files }));
  return compileSources(readSources("p", (path) => (all.has(path) ? bytesOf(all.get(path)) : undefined)));
}

/** Its errors, or else its findings. */
export function diagnosticsOf(files: Record<string, unknown>) {
  try {
    return examine(fromFiles(files));
  } catch (error) {
    if (error instanceof PolicyError) return error.diagnostics;
    throw error;
  }
}

/** Each as its place, its message and the other places that it shows. */
export function problems(files: Record<string, unknown>) {
  const place = ({ span }: { span: Parameters<typeof locate>[0] }) => `${span.file.path}:${locate(span).line}`;
  return diagnosticsOf(files).map((one) => [place(one), one.message, ...(one.related ?? []).map(place)].join(" | "));
}
