import { spawnSync } from "node:child_process";
import { cpSync, readdirSync, readFileSync, statSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ROOT, scratch } from "../support/cli.ts";

test("the code cache is made once, and neither a cut-off cache nor a changed file is trusted", () => {
  const folder = scratch();
  cpSync(join(ROOT, "dist/cli"), folder, { recursive: true, filter: (path) => !path.includes(".cache") });
  const help = () => spawnSync(process.execPath, [join(folder, "main.cjs"), "--help"], { encoding: "utf8" }).stdout;
  const expected = help();
  expect(expected).toContain("Compile decision");
  const cache = join(
    folder,
    readdirSync(folder).find((name) => name.endsWith(".cache")),
  );
  const { ino, size } = statSync(cache);
  expect([help(), statSync(cache).ino]).toEqual([expected, ino]);

  truncateSync(cache, size - 100);
  expect(help()).toBe(expected);

  const program = join(folder, "program.cjs");
  writeFileSync(program, readFileSync(program, "utf8").replace("Compile decision", "Compose decision"));
  expect(help()).toContain("Compose decision");
});
