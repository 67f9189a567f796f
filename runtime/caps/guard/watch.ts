import { realpathSync, unwatchFile, watch, watchFile } from "node:fs";
import { basename, dirname, join } from "node:path";
import { ensurePrivateFolder } from "../../system/paths.ts";
import { unless } from "../../system/store/errors.ts";
import { RULES_FILES } from "../accounts/providers.ts";
import { registryPath } from "../accounts/registry.ts";
import { HEALTH_FILE } from "../readings/record.ts";

/** Lets a writer that is not atomic finish, and makes one look serve a burst of changes. */
const SETTLE_MS = 25;
const STAT_MS = 400;

/** Folders are watched, not files, as an atomic write replaces the file; and so are those that symlinks lead to. */
function watchDocuments(directory: string, onChange: () => void): () => void {
  const names = [HEALTH_FILE, ...Object.values(RULES_FILES)];
  const paths = [...names.map((name) => join(directory, name)), registryPath(directory)];
  const closers: (() => void)[] = [];
  try {
    ensurePrivateFolder(directory);
    const files = paths.flatMap((path) => [path, unless(["ENOENT"], () => realpathSync(path)) ?? path]);
    const wanted = new Set(files.map((file) => basename(file)));
    for (const folder of new Set(files.map(dirname))) {
      const watcher = watch(
        folder,
        { persistent: false },
        (_, name) => (name === null || wanted.has(name)) && onChange(),
      );
      closers.push(watcher.on("error", () => {}).close.bind(watcher));
    }
  } catch {
    // Linux allows a user only so many watchers, and a big fleet can use them up.
    for (const path of paths) watchFile(path, { persistent: false, interval: STAT_MS }, onChange);
    closers.push(...paths.map((path) => () => unwatchFile(path, onChange)));
  }
  return () => {
    for (const close of closers) close();
  };
}

const watched = new Map<string, { readonly listeners: Set<() => void>; readonly close: () => void }>();

/** Calls back soon after a spend-cap document changes. Listeners share one watcher. Returns the function that unsubscribes. */
export function onDocumentChange(directory: string, listener: () => void): () => void {
  let entry = watched.get(directory);
  if (!entry) {
    const listeners = new Set<() => void>();
    let timer: NodeJS.Timeout | undefined;
    const tell = (): void => {
      timer = undefined;
      for (const each of [...listeners]) if (listeners.has(each)) each();
    };
    const close = watchDocuments(directory, () => {
      if (!timer) timer = setTimeout(tell, SETTLE_MS);
    });
    entry = { listeners, close };
    watched.set(directory, entry);
  }
  const { listeners, close } = entry;
  const own = (): void => listener();
  listeners.add(own);
  return () => {
    if (!listeners.delete(own) || listeners.size > 0) return;
    close();
    watched.delete(directory);
  };
}
