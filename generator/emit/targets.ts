import type { Target, TargetId } from "./target.ts";

/** Loaded on demand, so that a build pays only for the targets that it writes. */
export const TARGETS: Record<TargetId, () => Promise<Target>> = {
  sh: async () => (await import("../targets/sh/index.ts")).shell,
  ts: async () => (await import("../targets/ts/index.ts")).typescript,
  py: async () => (await import("../targets/py/index.ts")).python,
  go: async () => (await import("../targets/go/index.ts")).go,
};
