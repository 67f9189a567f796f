import type { Faults } from "../diagnostic.ts";
import type { HitPolicy } from "../ir/policy.ts";
import { child, type Node, type Snippet, textOf } from "../ir/tree.ts";
import type { Type } from "../ir/type.ts";
import { type PolicyFiles, pathFrom } from "./files.ts";
import { changeBodies } from "./merge.ts";

// How a cell reads depends on its column's type: 01234 is a code or an amount. So a sheet's file is opened with the
// policy's others, and its cells are read once the checker has come to its table.

/** A body with `table: { file: ... }`, and that file. */
export interface NamedSheet {
  readonly body: Node;
  readonly path: string;
  readonly bytes: Uint8Array;
}

/** What the checker knows where a sheet's table stands. */
export interface SheetScope {
  readonly names: ReadonlySet<string>;
  readonly functions: ReadonlySet<string>;
  /** The outputs that the body names, under `outputs` or in its type. */
  readonly outputs: ReadonlyMap<string, Type | undefined>;
  /** The body's own type. Of a table that gives a list of hits, that of one hit. */
  readonly result: Type | undefined;
  /** The names under the body's `columns`, as FEEL. */
  readonly aliases: ReadonlySet<string>;
  readonly isMultiHit: boolean;
  readonly faults: Faults;
  typeOf(expression: Snippet): Type;
}

export interface Sheets {
  /** The cells that may name a time zone. */
  readonly zoneCells: readonly Node[];
  /** The hit policy that a body's sheet names. */
  hitOf(body: Node, faults: Faults): HitPolicy | undefined;
  /** The body with its sheet as the text of a table. */
  read(body: Node, scope: SheetScope): Node;
  /** What `read` has made of a body, or else the body. */
  asRead(body: Node): Node;
}

export type OpenSheets = (files: readonly NamedSheet[], faults: Faults) => Sheets | undefined;

export function sheetFiles(decisions: Node, files: PolicyFiles, faults: Faults): NamedSheet[] {
  const found: NamedSheet[] = [];
  changeBodies((body) => {
    const file = child(child(body, "table"), "file");
    if (file)
      faults.attempt(() => {
        const path = pathFrom(file.span, textOf(file) ?? "");
        found.push({ body, path, bytes: files.bytes(path, file.span) });
      });
    return body;
  })(decisions);
  return found;
}
