import type { classify } from "./classify.ts";

export type Classifier = typeof classify;

let loaded: Classifier | undefined;

export const loadedClassifier = (): Classifier | undefined => loaded;

/** The classifier is loaded at the first error: its rules and date parser are large, and most jobs meet none. */
export async function loadClassifier(): Promise<Classifier> {
  loaded ??= (await import("./classify.ts")).classify;
  return loaded;
}
