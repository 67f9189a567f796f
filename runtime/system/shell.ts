import { realpathSync } from "node:fs";
import { resolve } from "node:path";
import { onPath } from "./paths.ts";

export function shellQuote(text: string): string {
  return /^[\w@%+:,./-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}

/**
 * The words with which another program's shell is to start policygen. `script` is the command line's file. A
 * `node_modules` folder is on the PATH only while npm or npx runs.
 */
export function launcher(script: string): string {
  const isInstalled = onPath("policygen").some((path) => !path.includes("node_modules"));
  const program = isInstalled ? "policygen" : [process.execPath, realpathSync(script)].map(shellQuote).join(" ");
  const folder = process.env.SPEND_CAP_DIR;
  return folder ? `SPEND_CAP_DIR=${shellQuote(resolve(folder))} ${program}` : program;
}
