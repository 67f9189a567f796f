import { readFileSync } from "node:fs";
import type { Plugin } from "rolldown";

const SUFFIX = "?raw";

/** Imports a file as its text, as vitest does. */
export function raw(): Plugin {
  return {
    name: "raw",
    load(id: string): { code: string; moduleType: "text" } | undefined {
      if (!id.endsWith(SUFFIX)) return undefined;
      return { code: readFileSync(id.slice(0, -SUFFIX.length), "utf8"), moduleType: "text" };
    },
  };
}
