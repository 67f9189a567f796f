import { spawnSync } from "node:child_process";
import { dirname, relative, resolve } from "node:path";
import { MAX_FILE_BYTES } from "../limits.ts";
import { type ListFolder, listOnDisk, type ReadFile } from "./files.ts";

/** A repository's files as one commit has them, by the paths that they would have in the working tree. */
export interface Revision {
  /** The top of the working tree. */
  readonly top: string;
  readonly read: ReadFile;
  readonly list: ListFolder;
}

const HEADER_BYTES = 200;

function git(cwd: string, args: readonly string[], input = ""): Buffer | undefined {
  const { status, stdout, error } = spawnSync("git", args, { cwd, input, maxBuffer: MAX_FILE_BYTES + HEADER_BYTES });
  if ((error as NodeJS.ErrnoException | undefined)?.code === "ENOBUFS")
    throw new Error(`${input.trim()}: larger than the limit of 16 MiB; split the policy`);
  return status === 0 ? stdout : undefined;
}

/** The commit that `name` stands for in the repository that `near` lies in, if there is one. */
export function openRevision(name: string, near: string): Revision | undefined {
  let base = resolve(near);
  while (!listOnDisk(base)) base = dirname(base);
  const found = git(base, ["rev-parse", "--show-cdup", "--verify", "--end-of-options", `${name}^{commit}`]);
  if (!found) return undefined;
  const [up = "", commit] = found.toString().split("\n");
  const object = (path: string, wanted: "blob" | "tree"): { id: string; content: Buffer } | undefined => {
    const reply = git(base, ["cat-file", "--batch", "--follow-symlinks"], `${commit}:./${relative(base, path)}\n`);
    const start = (reply?.indexOf("\n") ?? 0) + 1;
    const [id = "", kind] = reply?.toString("utf8", 0, start).split(" ") ?? [];
    return reply && kind === wanted ? { id, content: reply.subarray(start, -1) } : undefined;
  };
  return {
    top: relative(".", resolve(base, up)),
    read: (path) => object(path, "blob")?.content,
    list(path: string): string[] | undefined {
      const tree = object(path, "tree");
      const names = tree && git(base, ["ls-tree", "-z", "--full-tree", "--name-only", tree.id]);
      return names?.toString().split("\0").slice(0, -1);
    },
  };
}
