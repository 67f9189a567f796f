import type { HitPolicy } from "../ir/policy.ts";

/** Each hit policy with the letters that stand for it in a table's corner. */
const LETTERS: Readonly<Record<HitPolicy, string>> = {
  UNIQUE: "U",
  FIRST: "F",
  ANY: "A",
  PRIORITY: "P",
  "RULE ORDER": "R",
  "OUTPUT ORDER": "O",
  COLLECT: "C",
  "COLLECT SUM": "C+",
  "COLLECT MIN": "C<",
  "COLLECT MAX": "C>",
  "COLLECT COUNT": "C#",
};

const NAMES = Object.keys(LETTERS) as HitPolicy[];

export const HIT_POLICY_HELP = `use one of ${NAMES.join(", ")}`;

/** A hit policy by its name, in any case and with any separator, or by its capital letters. */
export function parseHitPolicy(text: string): HitPolicy | undefined {
  const squeezed = text.toUpperCase().replace(/[^A-Z]/g, "");
  return NAMES.find((name) => name.replace(" ", "") === squeezed || LETTERS[name] === text.trim());
}

export function isRanked(hit: HitPolicy): boolean {
  return hit === "PRIORITY" || hit === "OUTPUT ORDER";
}
