// What the user has typed in the dialog, for each window.
import { isCap } from "../../../caps/limits/range.ts";
import { capText } from "../../status/words.ts";
import type { Cap } from "../state.ts";

export interface Draft {
  /** The cap that the user was shown, and that the server must still find. */
  readonly seen: Cap;
  readonly entry: string;
  readonly paced: boolean;
}

export const capOf = ({ cap_pct, paced }: Cap): Cap => ({ cap_pct, paced });

export const draftOf = (cap: Cap): Draft => ({ seen: capOf(cap), entry: String(cap.cap_pct ?? ""), paced: cap.paced });

/** Blank or 0 is no cap. Anything else that is not a cap as it stands is undefined: nothing is rounded or clamped. */
export function wanted({ entry, paced }: Draft): Cap | undefined {
  const pct = Number(/^\s*(\d*)\s*%?\s*$/.exec(entry)?.[1]);
  if (pct === 0) return { cap_pct: null, paced: false };
  return isCap(pct) ? { cap_pct: pct, paced } : undefined;
}

export const capWords = ({ cap_pct, paced }: Cap): string => (cap_pct === null ? "no cap" : capText(cap_pct, paced));
