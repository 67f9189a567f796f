const NUMBER = String.raw`(-?\d*\.?\d+)`;
const RANGE = new RegExp(String.raw`^([[(\]]) *${NUMBER} *\.\. *${NUMBER} *([)\][])$`);
const BOUND = new RegExp(`^([<>]=?)? *${NUMBER}$`);

export interface Interval {
  readonly low: number;
  readonly high: number;
  readonly lowOpen: boolean;
  readonly highOpen: boolean;
}

function readInterval(text: string): Interval | undefined {
  const range = RANGE.exec(text);
  if (range)
    return { low: Number(range[2]), high: Number(range[3]), lowOpen: range[1] !== "[", highOpen: range[4] !== "]" };
  const [, operator = "", value] = BOUND.exec(text) ?? [];
  if (value === undefined) return undefined;
  return {
    low: operator.startsWith("<") ? -Infinity : Number(value),
    high: operator.startsWith(">") ? Infinity : Number(value),
    lowOpen: operator === ">",
    highOpen: operator === "<",
  };
}

/** In order, or none if some test is no number or range. */
export function readIntervals(text: string): Interval[] {
  const parts = text
    .split(",")
    .map((part) => part.trim())
    .filter((part) => part !== "null");
  const intervals = parts.flatMap((part) => readInterval(part) ?? []);
  intervals.sort((a, b) => a.low - b.low || Number(a.lowOpen) - Number(b.lowOpen));
  return intervals.length < parts.length ? [] : intervals;
}
