import { type Source, windowKey, windows } from "../../generated/ts/spend-cap.ts";
import { asObject, type JsonObject, type LineSplitter, parseJsonObject, splitLines } from "../system/lines.ts";

export interface SeenWindow {
  readonly used_pct: number;
  readonly reset_at: number | null;
}

/** What one message says about an account's windows. */
export interface Sighting {
  readonly source: Source;
  /** In epoch seconds; absent for "now". */
  readonly at?: number;
  /** By the policy's window key. */
  readonly windows: ReadonlyMap<string, SeenWindow>;
}

/** Where messages come from: the answer to a refresh, a job that is running now, or anywhere else. */
export type Channel = "refresh" | "job" | "recorded";

/** A window as a provider reports it: its length in minutes, the percentage used, and its reset. */
type Reported = readonly [minutes: unknown, usedPct: unknown, reset: unknown];

/** Every format below holds one of these, so no other line of a job's output is parsed. */
const NEEDLES = ['"rate_limit', '"rateLimits'];
/** As seconds this is the year 5138, and as milliseconds 1973. */
const MILLISECONDS_FROM = 1e11;
const MAX_NUMBER = 1e9;

const COUNTS = new Map(
  Object.entries({
    one: 1,
    two: 2,
    three: 3,
    four: 4,
    five: 5,
    six: 6,
    seven: 7,
    twelve: 12,
    fourteen: 14,
    thirty: 30,
  }),
);

/** The length of Claude's `five_hour` or `seven_day`. A model's own bucket, such as `seven_day_opus`, has none. */
function minutesOf(name: unknown): number | undefined {
  const [, count = "", unit] = /^([a-z]+)_(hour|day)$/.exec(typeof name === "string" ? name : "") ?? [];
  const units = COUNTS.get(count);
  return units && units * (unit === "hour" ? 60 : 1440);
}

function isAmount(value: unknown): value is number {
  return typeof value === "number" && value >= 0 && value <= MAX_NUMBER;
}

/** Epoch seconds of a time as agents report it: as text, in seconds or in milliseconds. */
export function reportedEpoch(value: unknown): number | null {
  const time = typeof value === "string" ? Date.parse(value) / 1000 : value;
  if (typeof time !== "number") return null;
  const seconds = time >= MILLISECONDS_FROM ? time / 1000 : time;
  return seconds > 0 && seconds < MILLISECONDS_FROM ? seconds : null;
}

function statusLine(limits: JsonObject | undefined): Reported[] {
  return Object.entries(limits ?? {}).map(([name, value]) => {
    const window = asObject(value);
    return [minutesOf(name), window?.used_percentage, window?.resets_at];
  });
}

/** Claude's stream-json gives shares from 0 to 1. `overageStatus` is no refusal, so it is not read. */
function rateLimitEvent(info: JsonObject): Reported[] {
  const unified = asObject(info.unifiedWindows) ?? {};
  return [...new Set([...Object.keys(unified), info.rateLimitType])].map((name) => {
    const listed = typeof name === "string" ? asObject(unified[name]) : undefined;
    const named = name === info.rateLimitType ? info : undefined;
    const shares = [listed?.utilization, named?.utilization, named?.status === "rejected" && 1].filter(isAmount);
    return [minutesOf(name), Math.max(...shares) * 100, named?.resetsAt ?? listed?.resetsAt];
  });
}

/** A snapshot in a Codex rollout (snake case) or from its app server (camel case). Only the main bucket counts. */
function codexSnapshot(snapshot: JsonObject | undefined, at: number | null): Reported[] {
  if (!snapshot || (snapshot.limit_id ?? snapshot.limitId ?? "codex") !== "codex") return [];
  return [snapshot.primary, snapshot.secondary].map((value) => {
    const window = asObject(value) ?? {};
    const relative = at !== null && isAmount(window.resets_in_seconds) ? at + window.resets_in_seconds : null;
    const minutes = window.window_minutes ?? window.windowDurationMins;
    return [minutes, window.used_percent ?? window.usedPercent, window.resets_at ?? window.resetsAt ?? relative];
  });
}

function appServer(message: JsonObject): Reported[] {
  const answer = asObject(message.result) ?? asObject(message.params) ?? message;
  return codexSnapshot(asObject(asObject(answer.rateLimitsByLimitId)?.codex ?? answer.rateLimits), null);
}

/** An entry as health_cache.json holds it, which is the simplest thing for an operator's command to print. */
function healthEntry(entry: JsonObject): Reported[] {
  return windows.map((window) => [window.minutes, entry[window.used_field], entry[window.reset_field]]);
}

function byKey(reported: readonly Reported[]): Map<string, SeenWindow> {
  const seen = new Map<string, SeenWindow>();
  for (const [minutes, usedPct, reset] of reported) {
    const key = isAmount(minutes) ? windowKey({ length_minutes: minutes }) : null;
    // Rounded so that 0.29 * 100 is stored as 29.
    if (key && isAmount(usedPct))
      seen.set(key, { used_pct: Number(usedPct.toFixed(6)), reset_at: reportedEpoch(reset) });
  }
  return seen;
}

/** A quick look, as every event of a job comes by. */
function holdsReading(message: JsonObject): boolean {
  return message.type === undefined || Boolean(message.rate_limit_info ?? message.rate_limits ?? message.payload);
}

/** The reading in one of an agent's messages, if it holds one. */
export function sightingOf(message: JsonObject, channel: Channel): Sighting | undefined {
  if (!holdsReading(message)) return undefined;
  const at = reportedEpoch(message.timestamp ?? message.written_at ?? message.checked_at);
  const info = asObject(message.rate_limit_info);
  const resendable = byKey(statusLine(asObject(message.rate_limits)));
  const seen = byKey([
    ...(info ? rateLimitEvent(info) : []),
    ...codexSnapshot(asObject((asObject(message.payload) ?? message).rate_limits), at),
    ...appServer(message),
    ...healthEntry(message),
  ]);
  const found = seen.size > 0 ? seen : resendable;
  if (found.size === 0) return undefined;
  if (at !== null) return { source: "timed", at, windows: found };
  if (channel === "refresh") return { source: "refresh", windows: found };
  return { source: channel === "job" && found === seen ? "timed" : "untimed", windows: found };
}

/** Finds the readings in a stream of JSON lines, among any other output. */
export function sightingLines(channel: Channel, onSighting: (sighting: Sighting) => void): LineSplitter {
  return splitLines({
    needles: NEEDLES,
    maxBytes: 1 << 20,
    onLine: (line) => {
      const message = parseJsonObject(line);
      const sighting = message && sightingOf(message, channel);
      if (sighting) onSighting(sighting);
    },
  });
}
