import { DURATION_PATTERN, MINUTE_MS, parseDurationMs, SECOND_MS } from "../../system/duration.ts";
import { machineTimeZone } from "../../system/zones.ts";
import { parseResetAt } from "./instant.ts";
import { readWallTime } from "./wall-time.ts";

/** Words, field names and headers after which a reset is stated. An agent's own "retrying in 5s" is not one. */
const CUE_WORDS = [
  "(?:resets?|resetting|renews?|renewed|refresh(?:es|ed)?|resumes?|restored|replenish(?:es|ed)?|lifts?|refill(?:s|ed)?|unlocks?)",
  "try again",
  "(?<!will )retry",
  "regain access",
  "available(?: again)?",
  "(?:come |be )?back(?= (?:at|in|on|after|tomorrow) ?)",
  "again(?= (?:at|in|on|after) )",
  "you can (?:continue|send|use)(?: [a-z]{1,12}){0,3}?(?= (?:at|in|on|after) )",
  "(?:cycle|period|window) (?:ends|starts|begins)",
  "for another",
  "将[在于]",
  "wait",
  "until",
];
const CUE_TAILS = "at|on|in|after|for|again|delay|time|stamp|date|utc|requests|tokens|seconds|secs?|ms";
const CUE = new RegExp(
  String.raw`(?:${CUE_WORDS.join("|")})(?:[ _-]?(?:${CUE_TAILS})){0,4}(?![a-z])["':= ]{1,6}(?:about |approximately |around |~ ?)?|\|(?=\d{10})`,
  "gi",
);
const LEADING_DURATION = new RegExp(`^${DURATION_PATTERN}`, "i");
const INSTANT = /\d{4}-\d\d-\d\dT[\d:.]{8,30}(?:Z|[+-]\d\d:\d\d)/g;
const DATE = /(?<![\w-])\d{4}(?:-\d\d-\d\d|年\d\d?月\d\d?日)(?![\w-]| \d\d?:)/g;
const RETRIED = /retrying|retried|retries|retry limit|reconnecting|attempt/i;
/** Once the agent has tried again, a shorter delay in an earlier message has most likely been waited out. */
const RETRY_HINT_MS = 5 * MINUTE_MS;
const MAX_CUES = 32;
const PHRASE_LENGTH = 80;

/** From the most trusted to the least: a zoneless time may be in any zone, and an instant with no cue anything. */
const KINDS = ["instant", "delay", "zoneless", "uncued"] as const;

interface Stated {
  readonly kind: (typeof KINDS)[number];
  readonly atMs: number;
}

export interface Clock {
  readonly nowMs: number;
  /** For times that name no zone. Default: the machine's. */
  readonly timeZone?: string | undefined;
}

/** 2026年8月15日 and 20260815 as 2026-8-15. */
const isoDates = (text: string): string =>
  text.replace(/^(\d{4})年(\d\d?)月(\d\d?)日/, "$1-$2-$3 ").replace(/^(20\d\d)([01]\d)([0-3]\d)(?!\d)/, "$1-$2-$3");

function readNumber(cue: string, phrase: string, nowMs: number): Stated | undefined {
  const digits = /^\d{1,16}(?:\.\d{1,9})?(?=$|["',;)\]}]|\.(?!\d)| (?![ap]\.?m\b))/i.exec(phrase)?.[0];
  if (digits === undefined) return undefined;
  const value = Number(digits);
  if (value >= 1e9) return { kind: "instant", atMs: value >= 1e12 ? value : value * SECOND_MS };
  if (/ms\W*$/i.test(cue)) return { kind: "delay", atMs: nowMs + value };
  const inSeconds = /retry[ _-]?(?:after|delay)|sec|[a-z][_-]?(?:in|after)["':=]|limit[_-]reset/i.test(cue);
  return inSeconds ? { kind: "delay", atMs: nowMs + value * SECOND_MS } : undefined;
}

function readPhrase(cue: string, phrase: string, { nowMs, timeZone }: Clock): Stated | undefined {
  const instant = parseResetAt(/^[\dTZ:.+-]*[\dZ]/.exec(phrase)?.[0]);
  if (instant !== null) return { kind: "instant", atMs: instant };

  const counted = phrase.replace(/^(?:less than |under )?(?:an?|one) (?=minute|hour|day)/i, "1 ").replaceAll("(s)", "");
  const clock = /\b(?:in|after|wait)\W+$/i.test(cue) && /^(\d{1,3}):(\d\d):(\d\d)\b(?! ?[AP]M| [A-Z]{3})/.exec(phrase);
  const span = clock ? `${clock[1]}h${clock[2]}m${clock[3]}s` : LEADING_DURATION.exec(counted)?.[0];
  const delayMs = parseDurationMs(span ?? "");
  if (delayMs !== undefined) return { kind: "delay", atMs: nowMs + Math.ceil(delayMs) };

  const number = readNumber(cue, phrase, nowMs);
  if (number || !/\d|day|tomorrow|midnight|noon/i.test(phrase)) return number;
  const wall = readWallTime(isoDates(phrase), nowMs, timeZone ?? machineTimeZone());
  return wall && { kind: wall.zoned ? "instant" : "zoneless", atMs: wall.atMs };
}

function statedResets(text: string, clock: Clock): Stated[] {
  const cued = [...text.matchAll(CUE)].slice(0, MAX_CUES).flatMap(({ 0: cue, index }) => {
    const start = index + cue.length;
    return readPhrase(cue, text.slice(start, start + PHRASE_LENGTH), clock) ?? [];
  });
  const uncued = (text.match(INSTANT) ?? []).map((one): Stated => ({ kind: "uncued", atMs: parseResetAt(one) ?? 0 }));
  const dates = (text.match(DATE) ?? [])
    .slice(0, MAX_CUES)
    .map((one): Stated => ({ kind: "uncued", atMs: readPhrase("", one, clock)?.atMs ?? 0 }));
  // An instant within a second of now is a log line's own time.
  const ahead = [...uncued, ...dates].filter(({ atMs }) => atMs > clock.nowMs + SECOND_MS);
  return [...cued.filter(({ atMs }) => atMs > clock.nowMs), ...ahead];
}

/** The refusals just before a message. */
export interface Earlier {
  readonly text: string;
  /** Whether the message only tells of the same limit again. */
  readonly retold: boolean;
}

/**
 * The reset that `message` states, rounded up to a second; null if there is none in the future.
 * Failing that, the reset of the refusals just before it, `earlier`.
 */
export function findReset(message: string, earlier: Earlier, clock: Clock): number | null {
  const waitedMs = earlier.retold && !RETRIED.test(`${earlier.text} ${message}`) ? 0 : RETRY_HINT_MS;
  const best =
    statedResets(message, clock).sort((a, b) => KINDS.indexOf(a.kind) - KINDS.indexOf(b.kind))[0] ??
    statedResets(earlier.text, clock).findLast(({ kind, atMs }) => kind !== "delay" || atMs > clock.nowMs + waitedMs);
  return best ? Math.ceil(best.atMs / SECOND_MS) * SECOND_MS : null;
}
