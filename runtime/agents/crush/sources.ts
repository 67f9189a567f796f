import { realpathSync } from "node:fs";
import { attempt } from "../files.ts";
import type { Run, Source } from "../meter/source.ts";
import type { Spend } from "../meter/usage.ts";
import { dataFolder } from "./folder.ts";
import { CrushSource } from "./source.ts";

/** Meters the data folder that Crush says it uses, if that turns out not to be the expected one. */
class NotedFolder implements Source {
  private readonly open: () => CrushSource | undefined;
  private source: CrushSource | undefined;

  constructor(open: () => CrushSource | undefined) {
    this.open = open;
  }

  polls(): boolean {
    return true;
  }

  poll(): void {
    this.source ??= this.open();
    this.source?.poll();
  }

  spends(): Spend[] {
    return this.source?.spends() ?? [];
  }

  close(): void {
    this.source?.close();
  }
}

export function crushSources(run: Run): Source[] {
  const { expected, noted } = dataFolder(run);
  const source = new CrushSource(run, expected);
  if (!noted) return [source];
  let folder: string | undefined;
  const open = (): CrushSource | undefined => {
    // The first note counts: a later one is some other Crush's.
    folder ??= noted();
    return folder === undefined || isSameFolder(folder, expected)
      ? undefined
      : new CrushSource(run, folder, run.startedAtMs);
  };
  return [source, new NotedFolder(open)];
}

function isSameFolder(one: string, other: string): boolean {
  const [a, b] = [one, other].map((path) => attempt(() => realpathSync(path)) ?? path);
  return a === b;
}
