const rotated = (word: number, bits: number): number => (word << bits) | (word >>> (32 - bits));

/** The 32-bit MurmurHash3 of the UTF-8, with seed 0. */
export function murmur3(text: string): number {
  const size = Buffer.byteLength(text);
  const padded = Buffer.from(`${text}\0\0\0\0`);
  let hash = 0;
  for (let at = 0; at <= size; at += 4) {
    hash ^= Math.imul(rotated(Math.imul(padded.readInt32LE(at), 0xcc9e2d51), 15), 0x1b873593);
    if (at + 4 <= size) hash = Math.imul(rotated(hash, 13), 5) + 0xe6546b64;
  }
  hash ^= size;
  hash = Math.imul(hash ^ (hash >>> 16), 0x85ebca6b);
  hash = Math.imul(hash ^ (hash >>> 13), 0xc2b2ae35);
  return (hash ^ (hash >>> 16)) >>> 0;
}
