import type { Target, TargetId } from "./target.ts";

/** Loaded on demand, so that a build pays only for the targets that it writes. */
export const TARGETS: Partial<Record<TargetId, () => Promise<Target>>> = {
  // ts
  // sh
  // py
  // go
};
