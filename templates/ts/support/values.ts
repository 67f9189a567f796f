/** By code point, which is not the order of `<` above U+FFFF. */
export function compareText(a: string, b: string): number {
  let at = 0;
  while (at < a.length && a.charCodeAt(at) === b.charCodeAt(at)) at++;
  return (a.codePointAt(at) ?? -1) - (b.codePointAt(at) ?? -1);
}

export function floorDivide(a: number, b: number): number {
  return Math.floor(a / b) + 0;
}

export function modulo(a: number, b: number): number {
  const rest = a % b;
  return rest !== 0 && rest < 0 !== b < 0 ? rest + b : rest + 0;
}

/** `a * b / c`, exactly, rounded half to even. */
export function mulDiv(a: number, b: number, c: number): number {
  const [product, divisor] = [Math.abs(a * b), Math.abs(c)];
  let rest = product % divisor;
  let whole = (product - rest) / divisor;
  if (product > Number.MAX_SAFE_INTEGER) {
    const exact = BigInt(Math.abs(a)) * BigInt(Math.abs(b));
    rest = Number(exact % BigInt(divisor));
    whole = Number(exact / BigInt(divisor));
  }
  if (rest * 2 > divisor || (rest * 2 === divisor && whole % 2 === 1)) whole++;
  return a * b < 0 !== c < 0 ? 0 - whole : whole;
}

export function formatNumber(count: number, scale: number): string {
  const figures = String(Math.abs(count)).padStart(scale + 1, "0");
  const point = figures.length - scale;
  return `${count < 0 ? "-" : ""}${figures.slice(0, point)}${`.${figures.slice(point)}`.replace(/\.?0*$/, "")}`;
}

export function sortedKeys(map: ReadonlyMap<string, unknown>): string[] {
  return Array.from(map.keys()).sort(compareText);
}

export function sortedIntegers(list: readonly number[]): number[] {
  const sorted = list.slice();
  if (sorted.length > 32) return sorted.sort((a, b) => a - b);
  // A few are put in place in less time than it takes `sort` to start.
  for (let next = 1; next < sorted.length; next++) {
    const item = sorted[next] as number;
    let at = next;
    for (; at > 0 && (sorted[at - 1] as number) > item; at--) sorted[at] = sorted[at - 1] as number;
    sorted[at] = item;
  }
  return sorted;
}

export function objectOf<T, R>(map: ReadonlyMap<string, T>, write: (item: T) => R): Record<string, R> {
  return Object.fromEntries(sortedKeys(map).map((key) => [key, write(map.get(key) as T)]));
}
