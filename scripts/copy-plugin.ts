import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Plugin } from "rolldown";

/** Copies some files of a folder into the output as they are. */
export function copy(folder: string, names: readonly string[]): Plugin {
  return {
    name: "copy",
    buildStart(): void {
      for (const fileName of names) {
        this.emitFile({ type: "asset", fileName, source: readFileSync(join(folder, fileName)) });
      }
    },
  };
}
