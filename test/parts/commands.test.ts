import { spawn } from "node:child_process";
import {
  appendFileSync,
  cpSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { findPolicies } from "../../generator/load/find.ts";
import { CLI, policygen, ROOT, scratch } from "../support/cli.ts";
import { until } from "../support/processes.ts";
import { MONEY, SCHEMA } from "./support.ts";

function folder(files = {}) {
  const cwd = scratch(files);
  const read = (path: string) => readFileSync(join(cwd, path), "utf8");
  const edit = (path: string, from: string, to: string) => writeFileSync(join(cwd, path), read(path).replace(from, to));
  return { cwd, read, edit, run: (line: string) => policygen(line.split(" "), { cwd }) };
}

function shop() {
  const made = folder();
  cpSync(join(ROOT, "examples/shop"), join(made.cwd, "schema"), { recursive: true });
  return made;
}

test("a library beside the policies is none of them, but a policy that lacks a file is", () => {
  const cwd = scratch({
    "a/schema.json": SCHEMA,
    "a/decisions.yaml": "include: [../rules/decisions.yaml, ../types/schema.json]",
    "rules/decisions.yaml": "decisions: { x: 1 }",
    "types/schema.json": { $defs: { Money: MONEY } },
    "unfinished/decisions.yaml": "decisions: { x: 1 }",
    "README.md": "",
  });
  expect(findPolicies(cwd)).toEqual([join(cwd, "a"), join(cwd, "unfinished")]);
});

async function watchedShop(watched: string) {
  const made = shop();
  const child = spawn(process.execPath, [CLI, "build", watched, "--watch", "--target", "py"], { cwd: made.cwd });
  onTestFinished(() => void child.kill());
  let text = "";
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (chunk) => (text += chunk));
  const built = (cell: string) => until(() => made.read("generated/docs/checkout.md").includes(cell));
  await until(() => text.includes("written"));
  return { ...made, built, said: () => text };
}

test.each(["schema", "schema/checkout"])("--watch waits for %s when a checkout takes it away", async (watched) => {
  const { cwd, edit, built, said } = await watchedShop(watched);
  renameSync(join(cwd, watched), join(cwd, "away"));
  await until(() => said().includes("no such folder"));
  renameSync(join(cwd, "away"), join(cwd, watched));
  edit("schema/checkout/rates.csv", "39.90", "41.23");
  await built("41.23");
});

test("--watch follows sheets, shared files, and a file that is yet to be made", async () => {
  const { cwd, edit, built, said } = await watchedShop("schema/checkout");
  edit("schema/checkout/rates.csv", "39.90", "41.23");
  await built("41.23");
  edit("schema/shared/tax.yaml", "[money.json]", "[money.json, ../later/more.yaml]");
  await until(() => said().includes("there is no file schema/later/more.yaml"));
  mkdirSync(join(cwd, "schema/later"));
  writeFileSync(join(cwd, "schema/later/more.yaml"), "decisions: { extra: 8642 }");
  await built("8642");
  renameSync(join(cwd, "schema/later"), join(cwd, "schema/earlier"));
  await until(() => said().split("there is no file").length > 2);
});

test("export leaves a policy's own sheet alone, and writes out what is in it", () => {
  const { cwd, run, read } = shop();
  symlinkSync("schema/checkout", join(cwd, "sheets"));
  const before = read("schema/checkout/rates.csv");
  for (const out of ["schema/checkout/rates.csv", "sheets/rates.csv"])
    expect(run(`export schema/checkout --decision shipping --out ${out}`)).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("rates.csv is a source of this policy"),
    });
  expect(read("schema/checkout/rates.csv")).toBe(before);
  expect(run("export schema/checkout").stdout).toMatch(/\(2\.\.10\].*net \* 0\.19/s);
});

test("import --force names what it replaces, and keeps each earlier policy", () => {
  const { cwd, run, read, edit } = folder({ "band.csv": "age,band\n< 18,minor\n>= 18,adult\n" });
  run("import band.csv --out p");
  expect(run("import band.csv --out p --force").stderr).not.toContain("kept");
  edit("p/schema.json", '"type": ["number", "null"]', '"type": "integer"');
  const example = "examples:\n  a child: { decision: band, given: { age: 5 }, expect: minor }\n";
  appendFileSync(join(cwd, "p/decisions.yaml"), `${example}invariants:\n  sure: band != "x"\n`);
  const edited = [read("p/schema.json"), read("p/decisions.yaml")];
  const { stdout, stderr } = run("import band.csv --out p --force --json");
  const lost = ['type of the input "age" (changed)', 'example "a child" (removed)', 'invariant "sure" (removed)'];
  expect(JSON.parse(stdout).replaced).toEqual({ copies: ["p/schema.json.1.bak", "p/decisions.yaml.1.bak"], lost });
  expect(stderr).toContain(lost.join("\n  "));

  writeFileSync(join(cwd, "p/decisions.yaml"), "[");
  expect(run("init p --force").stderr).toContain("p/decisions.yaml.2.bak. It does not parse");
  expect([read("p/schema.json.1.bak"), read("p/decisions.yaml.1.bak")]).toEqual(edited);
  expect(readdirSync(join(cwd, "p")).filter((name) => name.endsWith(".bak"))).toHaveLength(4);
});
