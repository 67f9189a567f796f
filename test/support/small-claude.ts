import { chmodSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT, scratch } from "./cli.ts";

/** A stand-in `claude` program, the variables that it needs, and what the provider would have billed. */
export function smallClaude(settings: Record<string, string | number> = {}) {
  const folder = scratch();
  const [program, paidFile] = [join(folder, "claude"), join(folder, "paid")];
  writeFileSync(
    program,
    `#!/bin/sh\nexec '${process.execPath}' '${join(ROOT, "test/support/small-claude.mjs")}' "$@"\n`,
  );
  chmodSync(program, 0o755);
  const env = Object.fromEntries(Object.entries({ PAID: paidFile, ...settings }).map(([k, v]) => [k, String(v)]));
  const paid = () =>
    (existsSync(paidFile) ? readFileSync(paidFile, "utf8").split("\n").filter(Boolean) : []).map((line) => {
      const [home, harness, step, budget] = line.split(" ");
      return { home, harness, step: Number(step), budget: Number(budget) };
    });
  const variables = (more = {}) =>
    Object.entries({ CLAUDE_CONFIG_DIR: join(folder, "home"), ...env, ...more }).map(([k, v]) => `${k} = "${v}"`);
  return {
    folder,
    program,
    env,
    paid,
    command: [program, "-p", "--output-format", "stream-json", "--verbose", "fix it"],
    /** A one-shot that runs it. */
    harness: (name: string, keys = "", more = {}) =>
      `[harness.${name}]\nharness = "claude-code"\ncmd = "${program}"\nprompt = "go"\nworkdir = "${folder}"\nenv = { ${variables(more).join(", ")} }\n${keys}\n`,
  };
}
