import { mkdtempSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";

export const SOCKET_NAME = "control.sock";

/** What macOS allows, less the closing NUL. Linux allows four bytes more, and both cut a longer path silently. */
const LONGEST_ADDRESS = 103;

/** Calls `use` with an address for the socket in `folder`: its path, or else one through a short, private link. */
export async function withAddress<T>(folder: string, use: (address: string) => Promise<T>): Promise<T> {
  const path = join(folder, SOCKET_NAME);
  if (Buffer.byteLength(path) <= LONGEST_ADDRESS) return use(path);
  // Not TMPDIR, which may be as long.
  const short = mkdtempSync("/tmp/policygen-");
  try {
    symlinkSync(folder, join(short, "state"));
    return await use(join(short, "state", SOCKET_NAME));
  } finally {
    rmSync(short, { recursive: true, force: true });
  }
}
