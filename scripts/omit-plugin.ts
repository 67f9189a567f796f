import type { Plugin } from "rolldown";

/** Leaves packages out of the bundle that a library loads but that we never make it call. */
export function omit(packages: readonly string[], importers: RegExp = /./): Plugin {
  return {
    name: "omit",
    resolveId: (id: string, importer: string = ""): string | undefined =>
      packages.includes(id) && importers.test(importer) ? "\0omitted.cjs" : undefined,
    load: (id: string): string | undefined => (id === "\0omitted.cjs" ? "module.exports = {};" : undefined),
  };
}
