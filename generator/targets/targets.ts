import type { Target, TargetId } from "../emit/target.ts";

/** Loaded on demand, so that a build pays only for the targets that it writes. */
export const TARGETS: Record<TargetId, () => Promise<Target>> = {
  sh: async () => (await import("./sh/index.ts")).shell,
  ts: async () => (await import("./ts/index.ts")).typescript,
  py: async () => (await import("./py/index.ts")).python,
  go: async () => (await import("./go/index.ts")).go,
};
