// Installing the package needs the npm registry, so those tests run only under POLICYGEN_TEST_ALL.
import { execFileSync } from "node:child_process";
import { cpSync, existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { ROOT, scratch } from "../support/cli.ts";

const run = (cwd: string, command: string, ...args: string[]) =>
  execFileSync(command, args, { cwd, encoding: "utf8", stdio: ["ignore", "pipe", "pipe"] });

const SOURCES: Record<string, () => string> = {
  "npm pack": () => {
    const folder = scratch();
    // Its prepare script would replace dist/ under the other tests, so a copy is packed.
    for (const path of ["package.json", "dist", "schema", "generated", "examples"])
      cpSync(join(ROOT, path), join(folder, path), { recursive: true });
    run(folder, "npm", "pkg", "delete", "scripts");
    return join(folder, run(folder, "npm", "pack", "--silent").trim());
  },
  "a git URL": () => `git+file://${ROOT}`,
};

const USE_AS_LIBRARY = `
import { runDispatch } from "policygen";
import { decide, loadPolicy } from "policygen/generator";
import { cappedWindows, spendCapStatus } from "policygen/spend-cap";
const [decision] = loadPolicy("schema/mine").decisions;
const windows: string[] = cappedWindows({ secondary_used_pct: 90 }, { "7d": 10 });
console.log(JSON.stringify([typeof runDispatch, decision && "error" in decide(decision, []), windows, spendCapStatus("a", ".").status]));
`;

test("each library that the source imports is either installed, or bundled with its licence", () => {
  const read = (path: string) => readFileSync(join(ROOT, path), "utf8");
  const imported = run(ROOT, "git", "ls-files", "cli/*.ts", "generator/*.ts", "runtime/*.ts", "runtime/*.tsx")
    .trim()
    .split("\n")
    .flatMap((file) => [...read(file).matchAll(/^import (?!type )[^;]*? from "((?:@[\w-]+\/)?\w[\w.-]*)[/"]/gm)])
    .map(([, name]) => name);
  const licensed = ["cli", "page"]
    .flatMap((bundle) => read(`dist/${bundle}/THIRD-PARTY-LICENSES.txt`).split(/^Name: /m))
    .filter((entry) => entry.includes("License Text:"))
    .map((entry) => entry.split("\n")[0]);
  const installed = Object.keys(JSON.parse(read("package.json")).dependencies);
  expect(imported).toEqual(expect.arrayContaining(["yaml", "@hono/node-server", "preact", "pg"]));
  expect(imported.filter((name) => installed.includes(name) === licensed.includes(name))).toEqual([]);
});

test.runIf(process.env.POLICYGEN_TEST_ALL).each(Object.entries(SOURCES))(
  "installed from %s",
  { timeout: 300_000 },
  (_, source) => {
    const cwd = scratch({
      "package.json": { private: true, type: "module" },
      "routing_rules.json": { account_caps: { a: { "7d": 10 } } },
    });
    run(cwd, "npm", "install", "--prefer-offline", source());
    const policygen = (...args: string[]) => run(cwd, join(cwd, "node_modules/.bin/policygen"), ...args);

    expect(Number.parseInt(run(cwd, "du", "-sm", "node_modules"), 10)).toBeLessThan(50);
    // What the bundle leaves out has to be installed: the time zones and the ledger's drivers.
    const installed = join(cwd, "node_modules/policygen");
    policygen("check", join(installed, "examples/freeze"));
    for (const driver of ["libsql", "pg"]) run(installed, process.execPath, "--require", driver, "--eval", "");

    policygen("init", "schema/mine");
    policygen("build");
    expect(readdirSync(join(cwd, "generated")).sort()).toEqual([
      "docs",
      "fixtures",
      "go",
      "py",
      "sh",
      "ts",
      "ts-tests",
    ]);
    expect(policygen("test", "--target", "ts")).toMatch(/mine in ts: \d+ passed, 0 failed/);

    const library = policygen("path", "spend-cap.sh").trim();
    expect(library.startsWith(join(cwd, "node_modules"))).toBe(true);
    expect(run(cwd, "bash", "-c", 'set -euo pipefail; . "$0"; SPEND_CAP_DIR=. spend_cap_status a', library)).toBe(
      "stale\n",
    );
    expect(existsSync(join(dirname(library), "../../dist/page/page.js"))).toBe(true);

    writeFileSync(join(cwd, "use.ts"), USE_AS_LIBRARY);
    const types = ["--typeRoots", join(ROOT, "node_modules/@types"), "--types", "node"];
    run(
      cwd,
      join(ROOT, "node_modules/.bin/tsc"),
      "--strict",
      "--module",
      "nodenext",
      "--target",
      "es2023",
      ...types,
      "use.ts",
    );
    expect(JSON.parse(run(cwd, process.execPath, "use.js"))).toEqual(["function", true, ["7d"], "stale"]);
  },
);
