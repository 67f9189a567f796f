/**
 * Which conditions the operator has been told of, shared by all processes with no lock. Each change of a condition is a
 * link with the next number, and only one process can make that. Its target is the time until which the condition is
 * known, or 0 once it has ended.
 */
import { readdirSync, readlinkSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { nameFor } from "../../system/hash.ts";
import { ensurePrivateFolder } from "../../system/paths.ts";
import { unless } from "../../system/store/errors.ts";

/** So many changes are kept, so that a process which was slow to look still finds its number taken. */
const KEPT = 8;

export class Episodes {
  readonly #folder: string;
  /** What could not be stored, as on a full disk. Each process then tells once. */
  readonly #unstored = new Map<string, number>();

  constructor(state: string) {
    this.#folder = join(state, "notices");
  }

  /** True for the one caller that is to tell of it. */
  begin(key: string, nowMs: number, quietUntilMs: number): boolean {
    return this.#change(key, quietUntilMs, (knownUntilMs) => knownUntilMs <= nowMs);
  }

  /** True for the one caller that ends a condition which was told of. */
  end(key: string): boolean {
    return this.#change(key, 0, (knownUntilMs) => knownUntilMs > 0);
  }

  #change(key: string, untilMs: number, isDue: (knownUntilMs: number) => boolean): boolean {
    const folder = join(this.#folder, nameFor(key));
    const link = (number: number): string => join(folder, String(number));
    let stored = 0;
    try {
      const last = Math.max(0, ...(unless(["ENOENT"], () => readdirSync(folder)) ?? []).map(Number).filter(Boolean));
      stored = last > 0 ? Number(readlinkSync(link(last))) : 0;
      if (!isDue(this.#unstored.get(key) ?? stored)) return false;
      ensurePrivateFolder(folder);
      symlinkSync(String(Math.ceil(untilMs)), link(last + 1));
      rmSync(link(last + 1 - KEPT), { force: true });
      this.#unstored.delete(key);
      return true;
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === "EEXIST" || !isDue(this.#unstored.get(key) ?? stored)) return false;
      this.#unstored.set(key, untilMs);
      return true;
    }
  }
}
