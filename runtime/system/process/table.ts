import { readdirSync, readFileSync } from "node:fs";

/** Names one process for good: a pid is used again, but never with the same start time. */
export interface ProcessIdentity {
  readonly pid: number;
  /** Opaque, and free of spaces and colons. Only compare it for equality. */
  readonly start: string;
}

export interface ProcessRow extends ProcessIdentity {
  readonly parent: number;
  /** The session on Linux; elsewhere the process group. */
  readonly group: number;
  /** Grows with the start time. */
  readonly order: number;
  /** Whether the process started with this text in its environment. */
  carries(marker: string): boolean;
}

/** Lists the live processes, or only one. A zombie is not live. */
export type TableReader = (pid?: number) => ProcessRow[];

/** The file's text, or nothing if its process has gone or is another user's. */
export function readKernelFile(path: string): string {
  try {
    return readFileSync(path, "utf8");
  } catch {
    return "";
  }
}

let bootId: string | undefined;

function procRow(pid: number): ProcessRow[] {
  const stat = readKernelFile(`/proc/${pid}/stat`);
  // The program's name comes first, in brackets, and may itself hold brackets and spaces.
  const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
  const [state, parent, , session] = fields;
  const threads = Number(fields[17]);
  const ticks = fields[19];
  // A process whose first thread has ended shows as a zombie while its other threads work on.
  if (ticks === undefined || state === "X" || (state === "Z" && threads <= 1)) return [];
  bootId ??= readKernelFile("/proc/sys/kernel/random/boot_id").slice(0, 8);
  let markers: string | undefined;
  const carries = (marker: string): boolean => {
    markers ??= markersIn(readKernelFile(`/proc/${pid}/environ`));
    return markers.includes(marker);
  };
  const start = `${bootId}-${ticks}`;
  return [{ pid, start, parent: Number(parent), group: Number(session), order: Number(ticks), carries }];
}

export const MARKER_PREFIX = "POLICYGEN_TREE_";

/** Keeps our own variables and drops the rest of an environment, which may hold secrets. */
function markersIn(environment: string): string {
  return environment.match(new RegExp(`${MARKER_PREFIX}[\\w]+=`, "g"))?.join("") ?? "";
}

const readProc: TableReader = (pid) =>
  (pid === undefined ? readdirSync("/proc").map(Number).filter(Number.isInteger) : [pid]).flatMap(procRow);

export const readPs: TableReader = (pid) => {
  const columns = ["-o", "pid=,ppid=,pgid=,stat=,lstart=,command="];
  // Loaded here because Linux never needs it, and quick commands check identities.
  const { stdout, error } = process
    .getBuiltinModule("node:child_process")
    .spawnSync("/bin/ps", pid === undefined ? ["axeww", ...columns] : ["-p", String(pid), ...columns], {
      env: { LC_ALL: "C", TZ: "UTC" },
      encoding: "utf8",
      maxBuffer: 1 << 28,
    });
  if (error) throw new Error(`cannot list processes: ${error.message}`);
  const rows = stdout.matchAll(/^ *(\d+) +(\d+) +(\d+) +[^Z\s]\S* +\w+ (\w+ +\d+ [\d:]+ \d+)(.*)$/gm);
  return Array.from(rows, ([, id, parent, group, started, rest = ""]) => {
    const order = Date.parse(`${started} UTC`) / 1000;
    const markers = markersIn(rest);
    const carries = (marker: string): boolean => markers.includes(marker);
    return { pid: Number(id), start: String(order), parent: Number(parent), group: Number(group), order, carries };
  });
};

export const readTable: TableReader = process.platform === "linux" ? readProc : readPs;

/** The identity of a live process, or null. */
export function identify(pid: number): ProcessIdentity | null {
  const [row] = readTable(pid);
  return row ? { pid, start: row.start } : null;
}

export function isAlive(identity: ProcessIdentity): boolean {
  return identify(identity.pid)?.start === identity.start;
}
