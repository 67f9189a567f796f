import { readdirSync } from "node:fs";
import { basename, join } from "node:path";
import type { Command } from "commander";
import { suggest } from "../../generator/diagnostic.ts";

/** The bundle is in dist/cli. */
const PACKAGE = join(import.meta.dirname, "..", "..");

function printPath(name: string): void {
  const files = ["generated", "schema", "examples"].flatMap((folder) =>
    readdirSync(join(PACKAGE, folder), { recursive: true, encoding: "utf8" })
      .sort()
      .map((path) => join(PACKAGE, folder, path)),
  );
  const [found, second] = files.filter((path) => path.endsWith(`/${name}`));
  if (!found)
    throw new Error(
      `the package has no ${JSON.stringify(name)}; ${suggest(name, new Set(files.map((path) => basename(path))))}`,
    );
  if (second) throw new Error(`both ${found} and ${second} match; add the folder's name`);
  console.log(found);
}

export function define(command: Command): void {
  command
    .argument("<file>", "a shipped file or folder, such as spend-cap.sh, spend_cap.py or decisions.schema.json")
    .action(printPath);
}
