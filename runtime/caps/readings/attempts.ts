import { join } from "node:path";
import { asObject } from "../../system/lines.ts";
import { type JsonObject, objectAt } from "../../system/store/object.ts";
import { readJson } from "../../system/store/read.ts";
import { updateCache } from "./cache.ts";

/** An account's last tries at a reading, in epoch seconds. Every process shares them, so that each try is rationed. */
export interface Attempts {
  readonly refreshed_at: number | null;
  readonly probed_at: number | null;
  readonly backoff_s: number | null;
  /** Why the last probe that earned a backoff was stopped: it answered with no share, or said nothing at all. */
  readonly probe_failure: "no-share" | "silent" | null;
}

const MAX_SECONDS = 1e11;
export const attemptsPath = (directory: string): string => join(directory, "attempts.json");

function attemptsIn(content: JsonObject | undefined, slug: string): Attempts {
  const entry = asObject(asObject(content?.accounts)?.[slug]);
  const seconds = (field: keyof Attempts): number | null => {
    const value = entry?.[field];
    return typeof value === "number" && value >= 0 && value < MAX_SECONDS ? value : null;
  };
  const failure = entry?.probe_failure;
  return {
    refreshed_at: seconds("refreshed_at"),
    probed_at: seconds("probed_at"),
    backoff_s: seconds("backoff_s"),
    probe_failure: failure === "no-share" || failure === "silent" ? failure : null,
  };
}

export function readAttempts(directory: string, slug: string): Attempts {
  try {
    return attemptsIn(readJson(attemptsPath(directory)), slug);
  } catch {
    // The next claim sets a broken file aside.
    return attemptsIn(undefined, slug);
  }
}

/** Stores what `decide` gives for the latest attempts, under a lock, and says whether it gave anything. */
export function claimAttempt(
  directory: string,
  slug: string,
  decide: (latest: Attempts) => Partial<Attempts> | undefined,
): Promise<boolean> {
  return updateCache(attemptsPath(directory), (content) => {
    const change = decide(attemptsIn(content, slug));
    if (!change) return false;
    content.version ??= 1;
    Object.assign(objectAt(objectAt(content, "accounts"), slug), change);
    return true;
  });
}
