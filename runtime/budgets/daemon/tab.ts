/**
 * What a run has used, kept outside the ledger until it is settled there, so that a daemon which ends while the ledger
 * cannot be written refunds nothing. The numbers are in the name of an empty file, as a full disk still allows a rename.
 */
import { readdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ensurePrivateFolder } from "../../system/paths.ts";
import { unless } from "../../system/store/errors.ts";
import type { Usage } from "../ledger/writer.ts";

export interface TabEntry extends Pick<Usage, "tokens" | "source"> {
  readonly micros: number;
  /** Whether some of its tokens have no cost. */
  readonly unpriced: boolean;
  /** `owed` is a run that has ended and whose job goes on, and `done` one whose job does not. */
  readonly stage: "live" | "owed" | "done";
  readonly conversation: string | null;
}

const folderOf = (state: string): string => join(state, "tabs");

export class Tab {
  readonly #folder: string;
  readonly #key: string;
  #path: string | undefined;

  constructor(state: string, key: string) {
    this.#folder = folderOf(state);
    this.#key = key;
  }

  note({ tokens, micros, source, unpriced, stage, conversation }: TabEntry): void {
    const counts = [micros, tokens.input, tokens.output, tokens.cacheWrite, tokens.cacheRead, Number(unpriced)];
    const path = join(this.#folder, [this.#key, stage, source, ...counts, conversation].join());
    try {
      if (this.#path === undefined) {
        ensurePrivateFolder(this.#folder);
        writeFileSync(path, "");
      } else if (path !== this.#path) renameSync(this.#path, path);
      this.#path = path;
    } catch {
      // The ledger has most of it, and the caps go by what is in memory.
    }
  }

  close(): void {
    if (this.#path !== undefined) rmSync(this.#path, { force: true });
  }
}

/** The tabs that an earlier daemon left, by their runs' keys. */
export function readTabs(state: string): Map<string, TabEntry> {
  const names = unless(["ENOENT"], () => readdirSync(folderOf(state))) ?? [];
  return new Map(
    names.map((name) => {
      const [key = "", stage, source, ...rest] = name.split(",");
      const [micros = 0, input = 0, output = 0, cacheWrite = 0, cacheRead = 0, unpriced] = rest.map(
        (n) => Number(n) || 0,
      );
      const tokens = { input, output, cacheWrite, cacheRead };
      return [
        key,
        { stage, source, micros, tokens, unpriced: unpriced === 1, conversation: rest[6] || null } as TabEntry,
      ];
    }),
  );
}

export const dropTabs = (state: string): void => rmSync(folderOf(state), { recursive: true, force: true });
