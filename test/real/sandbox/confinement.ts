/** The namespaces and the unprivileged user that a vendor's program runs under. */
import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import type { Server } from "node:net";
import { userInfo } from "node:os";
import { join } from "node:path";
import type { Readable } from "node:stream";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { transform } from "sucrase";

const NOBODY = 65534;
const here = (path: string): string => fileURLToPath(new URL(path, import.meta.url));
const { uid, gid, homedir } = userInfo();

/** Who owns the sandbox's files, as seen from outside it. */
export const OWNER = uid === 0 ? { uid: NOBODY, gid: NOBODY } : { uid, gid };

// An ordinary user is root of a user namespace for the set-up, and is then itself again in a second one.
const GAIN = uid === 0 ? [] : ["--user", "--map-root-user"];
const GIVE_UP =
  uid === 0
    ? [`--reuid=${NOBODY}`, `--regid=${NOBODY}`, "--clear-groups"]
    : ["unshare", `--map-user=${uid}`, `--map-group=${gid}`];

export interface Confinement {
  /** Takes the orders and gives the reports of init.ts. */
  readonly init: ChildProcess;
  /** Listens on the loopback inside. */
  readonly door: Server;
}

/** `root` is an empty folder outside /tmp and the home. Inside, it holds `checkout` and `bin/node`. */
export async function confine(root: string): Promise<Confinement> {
  for (const folder of ["bin", "checkout"]) mkdirSync(join(root, folder));
  const node = join(root, "bin/node");
  writeFileSync(node, "");
  const { code } = transform(readFileSync(here("init.ts"), "utf8"), { transforms: ["typescript"] });
  const init = spawn(
    "unshare",
    [
      ...[...GAIN, "--net", "--pid", "--fork", "--mount-proc"],
      ...["sh", here("enter.sh"), root, here("../../.."), process.execPath, homedir],
      ...["setpriv", "--no-new-privs", ...GIVE_UP],
      ...[node, "--input-type=module", "--eval", code],
    ],
    { env: { PATH: "/usr/sbin:/usr/bin:/sbin:/bin" }, stdio: ["ignore", "ignore", "pipe", "ipc"] },
  );
  const complaint = text(init.stderr as Readable);
  const [, door] = await Promise.race([once(init, "message"), complaint.then(() => [])]);
  if (!door) throw new Error(`the sandbox could not be set up: ${await complaint}`);
  return { init, door };
}
