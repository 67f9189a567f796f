import { spawnSync } from "node:child_process";
import { dirname, join, relative, resolve } from "node:path";
import { MAX_FILE_BYTES } from "../limits.ts";
import { type ListFolder, listOnDisk, type ReadFile, type RealPath } from "./files.ts";

/** A repository's files as one commit has them, by the paths that they would have in the working tree. */
export interface Revision {
  readonly name: string;
  /** The top of the working tree. */
  readonly top: string;
  readonly read: ReadFile;
  readonly list: ListFolder;
  readonly realPath: RealPath;
}

function git(cwd: string, args: readonly string[], input = ""): Buffer | undefined {
  const { status, stdout } = spawnSync("git", args, { cwd, input, maxBuffer: MAX_FILE_BYTES });
  return status === 0 ? stdout : undefined;
}

/** The commit that `name` stands for in the repository that `near` lies in, if there is one. */
export function openRevision(name: string, near: string): Revision | undefined {
  let base = resolve(near);
  while (!listOnDisk(base)) base = dirname(base);
  const found = git(base, ["rev-parse", "--show-cdup", "--verify", "--end-of-options", `${name}^{commit}`]);
  if (!found) return undefined;
  const [up = "", commit = ""] = found.toString().split("\n");
  const top = resolve(base, up);
  const idOf = (path: string, wanted: "blob" | "tree"): string | undefined => {
    const name = `${commit}:./${relative(base, path)}\n`;
    const [id, kind] = git(base, ["cat-file", "--batch-check", "--follow-symlinks"], name)?.toString().split(" ") ?? [];
    return kind === wanted ? id : undefined;
  };
  const targets = new Map<string, string | undefined>();
  const linkTarget = (path: string): string | undefined => {
    if (!targets.has(path)) {
      const entry = git(top, ["--literal-pathspecs", "ls-tree", commit, "--", relative(top, path)]);
      const [, id] = /^120000 blob (\w+)/.exec(entry?.toString() ?? "") ?? [];
      targets.set(path, id && git(top, ["cat-file", "blob", id])?.toString());
    }
    return targets.get(path);
  };
  /** Only for a file that the commit has, as links could otherwise run in a circle. */
  const follow = (folder: string, path: string): string =>
    path.split("/").reduce((parent, name) => {
      const entry = join(parent, name);
      const target = linkTarget(entry);
      return target === undefined ? entry : follow(parent, target);
    }, folder);
  return {
    name,
    top: relative(".", top),
    realPath: (path) => (idOf(path, "blob") === undefined ? resolve(path) : follow(top, relative(top, path))),
    read(path: string): Buffer | undefined {
      const id = idOf(path, "blob");
      if (id === undefined) return undefined;
      // As a checkout would write it, since a workbook is often kept in Git LFS.
      const content = git(top, ["cat-file", "--filters", `--path=${relative(top, path)}`, id]);
      if (content) return content;
      throw new Error(
        `${path}: git cannot give this file; it is past the limit of 16 MiB, or a filter such as LFS failed`,
      );
    },
    list(path: string): string[] | undefined {
      const id = idOf(path, "tree");
      const names = id === undefined ? undefined : git(base, ["ls-tree", "-z", "--full-tree", "--name-only", id]);
      return names?.toString().split("\0").slice(0, -1);
    },
  };
}
