/** Readers of single TOML values. */
import { homedir } from "node:os";
import { resolve } from "node:path";
import { DAY_MS, parseDurationMs } from "../../system/duration.ts";
import { BadValue, type Reader } from "./table.ts";

const MAX_USD = 1_000_000;
const MAX_DURATION_DAYS = 24; // What a timer can hold.

export const anyText: Reader<string> = (node) => {
  if (node.type !== "TOMLValue" || node.kind !== "string") throw new BadValue("expected text in quotes");
  if (node.value.includes("\0")) throw new BadValue("text cannot hold a NUL character");
  return node.value;
};

export const text: Reader<string> = (node) => {
  const value = anyText(node);
  if (value.trim() === "") throw new BadValue("is empty; give a value or remove the key");
  return value;
};

export const flag: Reader<boolean> = (node) => {
  if (node.type === "TOMLValue" && node.kind === "boolean") return node.value;
  throw new BadValue("expected true or false, without quotes");
};

const numberIn: Reader<number> = (node) =>
  node.type === "TOMLValue" && typeof node.value === "number" ? node.value : Number.NaN;

export function count(least: number, most = 1_000_000): Reader<number> {
  return (node) => {
    const value = numberIn(node);
    if (Number.isInteger(value) && value >= least && value <= most) return value;
    throw new BadValue(`expected a whole number from ${least} to ${most}, without quotes`);
  };
}

export const usd: Reader<number> = (node) => {
  const value = numberIn(node);
  if (!(value >= 0 && value <= MAX_USD)) throw new BadValue(`expected dollars from 0 to ${MAX_USD}, such as 2.50`);
  if (Number(value.toFixed(6)) !== value) throw new BadValue("dollars have at most 6 decimal places");
  return Math.abs(value); // Not -0.
};

/** Text that `parse` reads. `example` is shown when the value is not text at all. */
export function parsed<T>(parse: (value: string) => T, example: string): Reader<T> {
  return (node) => {
    if (node.type === "TOMLValue" && node.kind === "string") return parse(text(node).trim());
    throw new BadValue(`expected text in quotes, such as "${example}"`);
  };
}

export function checkedDurationMs(value: string, leastMs: number): number {
  const ms = parseDurationMs(value);
  if (ms === undefined) throw new BadValue(`"${value}" is not a duration; give a unit, as in "90s", "15m" or "1h30m"`);
  if (ms < leastMs) throw new BadValue(`must be at least ${leastMs}ms`);
  if (ms > MAX_DURATION_DAYS * DAY_MS) throw new BadValue(`must be at most ${MAX_DURATION_DAYS} days`);
  return Math.ceil(ms);
}

export const duration = (leastMs = 1): Reader<number> => parsed((value) => checkedDurationMs(value, leastMs), "15m");

export function oneOf<const T extends string>(choices: readonly T[]): Reader<T> {
  return parsed((value) => {
    const choice = choices.find((one) => one === value.toLowerCase());
    if (choice) return choice;
    throw new BadValue(`"${value}" is not one of ${choices.map((one) => `"${one}"`).join(", ")}`);
  }, choices[0] ?? "");
}

export function list<T>(item: Reader<T>): Reader<T[]> {
  return (node) => {
    if (node.type === "TOMLArray") return node.elements.map(item);
    throw new BadValue('expected a list, such as ["a", "b"]');
  };
}

/** A path, with `~` for the home folder; a relative one starts at `folder`. */
export function path(folder: string): Reader<string> {
  return (node) => resolve(folder, text(node).replace(/^~(?=\/|$)/, homedir));
}

/** Names end up in file names, URLs and command lines. */
export function nameFault(name: string): string | undefined {
  if (/^[\p{L}\p{N}_][\p{L}\p{N}_.-]{0,63}$/u.test(name)) return undefined;
  return `${JSON.stringify(name)} is not a usable name: use up to 64 letters, digits, "_", "." and "-", the last two not first`;
}
