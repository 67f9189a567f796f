import { readFileSync } from "node:fs";
import { basename } from "node:path";
import type { Plugin } from "rolldown";

/** Copies files into the output folder as they are. */
export function copy(...paths: string[]): Plugin {
  return {
    name: "copy",
    buildStart(): void {
      for (const path of paths) this.emitFile({ type: "asset", fileName: basename(path), source: readFileSync(path) });
    },
  };
}
