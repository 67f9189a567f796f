import { existsSync, readFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { bannerPolicy, SHARED_BANNER } from "../../emit/banner.ts";
import type { OutputFile } from "../../emit/target.ts";

export const MODULE = "policies";

export const GO_MOD: OutputFile = { path: "go/go.mod", text: `// ${SHARED_BANNER}\n\nmodule ${MODULE}\n\ngo 1.19\n` };

function inUsersModule(folder: string): boolean {
  const file = join(folder, "go.mod");
  if (existsSync(file) && !bannerPolicy(readFileSync(file, "utf8"))) return true;
  return dirname(folder) !== folder && inUsersModule(dirname(folder));
}

/** The packages need a module to be built in. Within the user's own, a second go.mod would cut them off from it. */
export const moduleFiles = (out: string): OutputFile[] => (inUsersModule(resolve(out, "go")) ? [] : [GO_MOD]);
