/** Runs the suites named on the command line, or all of them. */
import { fork } from "node:child_process";
import { once } from "node:events";
import { readdirSync } from "node:fs";
import { cpus } from "node:os";

const all = readdirSync(new URL("suites", import.meta.url)).map((file) => file.replace(/\.ts$/, ""));
const asked = process.argv.length > 2 ? process.argv.slice(2) : all;
const unknown = asked.find((name) => !all.includes(name));
if (unknown) {
  console.error(`no suite named ${unknown}; there are: ${all.join(", ")}`);
  process.exit(2);
}

console.log(`Node ${process.version}, ${process.arch}, ${cpus().length} cores`);
for (const name of asked) {
  console.log(`\n## ${name}\n`);
  // A process that an earlier suite has grown is slow to fork, which would flatter every ratio to `node -e 0`.
  const [code] = await once(fork(new URL("suite.ts", import.meta.url), [name]), "exit");
  if (code !== 0) process.exit(1);
}
