import { appendFileSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { nameFor } from "../../system/hash.ts";
import { parseJsonObject } from "../../system/lines.ts";
import { ensurePrivateFolder, stateFolder } from "../../system/paths.ts";
import { readText, updateText } from "../../system/store/file.ts";
import { isObject } from "../../system/store/object.ts";

const THIN_AT_BYTES = 512 << 10;
const KEEP_S = 62 * 86_400;

/** A line of the file: when an account's reading changed, and the numbers in it. */
export interface Sample {
  readonly v: 1;
  readonly at: number;
  readonly reading: Readonly<Record<string, number>>;
}

/** Named by a hash, as a slug may be any text and two spend-cap folders may use the same one. */
function historyPath(directory: string, slug: string): string {
  const name = nameFor(`${resolve(directory)}\0${slug}`);
  return join(stateFolder(), "history", `${name}.jsonl`);
}

function isSample(line: unknown): line is Sample {
  return isObject(line) && line.v === 1 && typeof line.at === "number" && isObject(line.reading);
}

/** Leaves out any line that a kill or a full disk cut short. */
function parseSamples(text: string): Sample[] {
  const lines: unknown[] = text.split("\n").map(parseJsonObject);
  return lines.filter(isSample).sort((a, b) => a.at - b.at);
}

/** Keeps samples a minute apart, or further apart the older they are, which leaves under 1,500. */
function thin(samples: readonly Sample[], nowS: number): Sample[] {
  const kept: Sample[] = [];
  for (const sample of samples.toReversed()) {
    const ageS = nowS - sample.at;
    const gapS = (kept.at(-1)?.at ?? Number.POSITIVE_INFINITY) - sample.at;
    if (ageS >= 0 && ageS <= KEEP_S && gapS >= Math.max(60, ageS / 200)) kept.push(sample);
  }
  return kept.reverse();
}

/** Notes a reading for the page's plot. No decision rests on the history, so a failure here fails nothing. */
export async function appendHistory(directory: string, slug: string, reading: object, nowS: number): Promise<void> {
  const numbers = Object.fromEntries(Object.entries(reading).filter(([, value]) => typeof value === "number"));
  const line = (sample: Sample): string => `${JSON.stringify(sample)}\n`;
  try {
    const path = historyPath(directory, slug);
    ensurePrivateFolder(dirname(path));
    appendFileSync(path, line({ v: 1, at: nowS, reading: numbers }), { mode: 0o600 });
    if (statSync(path).size < THIN_AT_BYTES) return;
    await updateText(path, (old) => old && thin(parseSamples(old.text), nowS).map(line).join(""));
  } catch {
    // The reading itself is stored already.
  }
}

/** Every reading of an account that is kept, oldest first. */
export function readSamples(directory: string, slug: string): Sample[] {
  try {
    return parseSamples(readText(historyPath(directory, slug))?.text ?? "");
  } catch {
    return [];
  }
}

/** Few enough of them for a plot. */
export const readHistory = (directory: string, slug: string, nowS: number): Sample[] =>
  thin(readSamples(directory, slug), nowS);
