export function textLength(text: string): number {
  let length = 0;
  for (let at = 0; at < text.length; at += (text.codePointAt(at) as number) > 0xffff ? 2 : 1) length++;
  return length;
}

/** The index that lies `count` code points after `from`, or else the end. */
export function indexAfter(text: string, from: number, count: number): number {
  let at = from;
  for (let left = count; left > 0 && at < text.length; left--) at += (text.codePointAt(at) as number) > 0xffff ? 2 : 1;
  return at;
}

export function sliceText(text: string, start: number, count: number): string {
  const from = indexAfter(text, 0, start);
  return text.slice(from, indexAfter(text, from, count));
}

export function codePoints(text: string): number[] {
  const points: number[] = [];
  for (let at = 0; at < text.length; at++) {
    const point = text.codePointAt(at) as number;
    if (point > 0xffff) at++;
    points.push(point);
  }
  return points;
}

export function fromCodePoints(points: readonly number[]): string {
  let text = "";
  // An engine takes only so many arguments.
  for (let at = 0; at < points.length; at += 4096) {
    text += String.fromCodePoint(...(points.length > 4096 ? points.slice(at, at + 4096) : points));
  }
  return text;
}

/** On short text this is quicker than `split`. */
export function splitText(text: string, separator: string): string[] {
  const pieces: string[] = [];
  let from = 0;
  for (let at = text.indexOf(separator); at >= 0; at = text.indexOf(separator, from)) {
    pieces.push(text.slice(from, at));
    from = at + separator.length;
  }
  pieces.push(text.slice(from));
  return pieces;
}

export function upTo(count: number): number[] {
  const numbers: number[] = [];
  for (let next = 0; next < count; next++) numbers.push(next);
  return numbers;
}

export function toMap<T>(keys: readonly string[], items: readonly T[]): Map<string, T> {
  return new Map(keys.map((key, at) => [key, items[at] as T]));
}

export function scrambled(block: number): number {
  const product = Math.imul(block, 0xcc9e2d51);
  return Math.imul((product << 15) | (product >>> 17), 0x1b873593);
}

/** The 32-bit MurmurHash3 of the UTF-8, with seed 0. */
export function murmur3(text: string): number {
  let [hash, block, size] = [0, 0, 0];
  for (let at = 0; at < text.length; at++) {
    const point = text.codePointAt(at) as number;
    if (point > 0xffff) at++;
    const last = point < 0x80 ? 0 : point < 0x800 ? 1 : point < 0x10000 ? 2 : 3;
    for (let left = last; left >= 0; left--) {
      const bits = point >> (6 * left);
      const byte = last === 0 ? point : left === last ? ((0xf80 >> last) & 0xff) | bits : 0x80 | (bits & 0x3f);
      block |= byte << (8 * (size++ & 3));
      if (size & 3) continue;
      hash ^= scrambled(block);
      hash = (Math.imul((hash << 13) | (hash >>> 19), 5) + 0xe6546b64) | 0;
      block = 0;
    }
  }
  hash ^= scrambled(block) ^ size;
  hash = Math.imul(hash ^ (hash >>> 16), 0x85ebca6b);
  hash = Math.imul(hash ^ (hash >>> 13), 0xc2b2ae35);
  return (hash ^ (hash >>> 16)) >>> 0;
}

export const tailHash = (text: string, tail: number): number => {
  let hash = text.length;
  for (let at = Math.max(0, text.length - tail); at < text.length; at++) {
    hash = Math.imul(hash ^ text.charCodeAt(at), 0x9e3779b1);
  }
  return hash;
};

/** Finds a text's place among these. It hashes only as much of the end as tells them apart, which beats a Map. */
export function placesAmong(texts: readonly string[]): (text: string) => number | null {
  const tellsApart = (tail: number): boolean =>
    new Set(texts.map((text) => tailHash(text, tail))).size >= texts.length * 0.99;
  const tail = [2, 3, 4, 6, 8, 12].find(tellsApart);
  if (tail === undefined) {
    const places = new Map(texts.map((text, place) => [text, place]));
    return (text) => places.get(text) ?? null;
  }
  const shift = Math.clz32(texts.length * 4);
  const firstInSlot = new Int32Array(2 ** (32 - shift)).fill(-1);
  const nextInSlot = new Int32Array(texts.length);
  for (const [place, text] of texts.entries()) {
    const slot = tailHash(text, tail) >>> shift;
    nextInSlot[place] = firstInSlot[slot] as number;
    firstInSlot[slot] = place;
  }
  return (text) => {
    let place = firstInSlot[tailHash(text, tail) >>> shift] as number;
    while (place >= 0 && texts[place] !== text) place = nextInSlot[place] as number;
    return place < 0 ? null : place;
  };
}
