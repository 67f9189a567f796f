// The program that the watchdog becomes when its parent has died. Each argument is "<id>:<pid>:<start>".
import { endTree } from "./stop.ts";

/** Short, as nothing enforces a cap any longer. */
const ORPHAN_GRACE_MS = 2000;

for (const entry of process.argv.slice(2)) {
  const [id = "", pid, start] = entry.split(":");
  const leader = start ? { pid: Number(pid), start } : null;
  void endTree({ id, leader }, ORPHAN_GRACE_MS, leader?.pid);
}
