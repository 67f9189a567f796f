/** A file name for any text (FNV-1a). Loading node:crypto for this would cost a quick command megabytes. */
export function nameFor(text: string): string {
  return Buffer.from(text)
    .reduce((sum, byte) => BigInt.asUintN(64, (sum ^ BigInt(byte)) * 0x100000001b3n), 0xcbf29ce484222325n)
    .toString(16);
}
