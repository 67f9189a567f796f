import { existsSync, type FSWatcher, realpathSync, watch } from "node:fs";
import { basename, dirname, resolve } from "node:path";
import { type ReadFile, readFromDisk } from "../generator/load/files.ts";
import { reportFailure } from "./exit.ts";

const SETTLE_MS = 50;

/** Folders are watched, not files, as editors save by replacing the file. */
class Watchers {
  private readonly folders = new Map<string, { watcher: FSWatcher; tests: ((name: string) => boolean)[] }>();
  private readonly onChange: () => void;

  constructor(onChange: () => void) {
    this.onChange = onChange;
  }

  folder(path: string, matters: (name: string) => boolean): void {
    const known = this.folders.get(path);
    if (known) return void known.tests.push(matters);
    // An event under the folder's own name says that it has been moved or removed.
    const tests = [matters, (name: string): boolean => name === basename(path)];
    const watcher = watch(path, (_, name) => {
      if (name === null || tests.some((test) => test(name))) this.onChange();
    });
    this.folders.set(path, { watcher: watcher.on("error", this.onChange), tests });
  }

  /** The file, or else the first folder on the way to it, need not exist yet. */
  file(path: string): void {
    let entry = resolve(path);
    while (!existsSync(dirname(entry))) entry = dirname(entry);
    for (const one of new Set([entry, existsSync(entry) ? realpathSync(entry) : entry]))
      this.folder(dirname(one), (name) => name === basename(one));
  }

  close(): void {
    for (const { watcher } of this.folders.values()) watcher.close();
  }
}

/** Runs `work` now, and again whenever a file that it tried to read changes, or one of `folders` gains or loses any. */
export function runOnChange(folders: readonly string[], work: (read: ReadFile) => Promise<void>): void {
  let timer: NodeJS.Timeout | undefined;
  let queue = Promise.resolve();
  let current: Watchers | undefined;
  const run = async (): Promise<void> => {
    const watchers = new Watchers(schedule);
    const read: ReadFile = (path) => {
      watchers.file(path);
      return readFromDisk(path);
    };
    try {
      for (const folder of folders.filter(existsSync)) watchers.folder(resolve(folder), () => true);
      await work(read);
    } finally {
      current?.close();
      current = watchers;
    }
  };
  const schedule = (): void => {
    clearTimeout(timer);
    timer = setTimeout(() => {
      queue = queue.then(run).catch(reportFailure);
    }, SETTLE_MS);
  };
  schedule();
}
