import type { Bindings, Document } from "../../ir/policy.ts";
import { listOf } from "./module.ts";
import { atom, awkNumber, awkString, call, NULL } from "./syntax.ts";
import type { Types } from "./types.ts";

/** The files that the shell looks for, each once. */
export const filesOf = ({ documents }: Bindings): string[] => [...new Set(documents.map(({ file }) => file))];

/** The function that gives a document's record. */
export function documentReader(types: Types, bindings: Bindings, document: Document): string {
  const { content, file, keyed, within, modifiedField, name } = document;
  return types.module.function("open", name, (scope) => {
    const [key] = scope.takes(keyed || within.length > 0 ? ["key"] : []);
    const read = call(
      "read_document",
      awkString(file),
      awkNumber(filesOf(bindings).indexOf(file) + 1),
      types.of(content),
      key ? atom(key) : NULL,
      ...(within.length > 0 ? [listOf(within.map(awkString))] : []),
    );
    const modified = content.kind === "record" ? content.fields[modifiedField ?? -1] : undefined;
    return [`return ${(modified ? call("with_file_time", read, awkString(modified.name)) : read).text}`];
  });
}
