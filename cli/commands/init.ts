import { join } from "node:path";
import type { Command } from "commander";
import { describeReplaced } from "../../generator/starter/replace.ts";
import { refuseExisting, savePolicy } from "../../generator/starter/save.ts";
import { starterPolicy } from "../../generator/starter/starter.ts";

export function define(command: Command): void {
  command
    .argument("<dir>", "the policy's folder, whose name names the generated files")
    .option("--force", "replace a policy that is already there, and keep a copy of it")
    .action((folder: string, options: { force?: boolean }) => {
      if (!options.force) refuseExisting(folder);
      const replaced = savePolicy(folder, starterPolicy());
      if (replaced) console.error(describeReplaced(replaced));
      console.log(`Wrote ${join(folder, "decisions.yaml")} and ${join(folder, "schema.json")}. Next:

  echo '{"zone": "home", "weight": 12}' | policygen eval ${folder} price
  policygen build ${folder}`);
    });
}
