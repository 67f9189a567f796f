import { existsSync, readFileSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { policygen, scratch } from "../support/cli.ts";

const SHEET = "age,band\n< 18,minor\n>= 18,adult\n";

test("an import builds, answers and exports, and replaces a policy only with --force", () => {
  const cwd = scratch({ "band.csv": SHEET });
  const run = (line: string, input?: string) => policygen(line.split(" "), { cwd, input });
  expect(run("import band.csv --out p")).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('"age": a number, or null'),
  });
  expect(run("eval p band --target ts", '{"age":18}\n{}\n').stdout).toBe('"adult"\nnull\n');
  expect(run("export p --format csv").stdout).toContain('rule-1,< 18,"""minor"""');
  expect(run("export p --out p.dmn").code).toBe(0);

  const before = readFileSync(join(cwd, "p/decisions.yaml"), "utf8");
  expect(run("import p.dmn --out p")).toMatchObject({ code: 2, stderr: expect.stringContaining("--force") });
  expect(readFileSync(join(cwd, "p/decisions.yaml"), "utf8")).toBe(before);
  expect(JSON.parse(run("import p.dmn --out p --force --json").stdout)).toMatchObject({
    ok: true,
    decisions: ["band"],
  });
});

test("a forbidden overlap is written for its author to settle, with exit 1", () => {
  const cwd = scratch({ "band.csv": `${SHEET}> 60,senior\n` });
  const { code, stderr } = policygen(["import", "band.csv", "--out", "p", "--hit", "unique"], { cwd });
  expect({ code, stderr }).toEqual({ code: 1, stderr: expect.stringContaining("band.csv:4:1: error") });
  expect(policygen(["check", "p"], { cwd }).code).toBe(1);
});

test("a refused file writes nothing", () => {
  const cwd = scratch({ "huge.dmn": "" });
  truncateSync(join(cwd, "huge.dmn"), 65 * 1024 * 1024);
  const { code, stderr } = policygen(["import", "huge.dmn", "--out", "p"], { cwd });
  expect({ code, stderr }).toEqual({ code: 2, stderr: "policygen: huge.dmn is larger than 64 MiB; split it\n" });
  expect(existsSync(join(cwd, "p"))).toBe(false);
});
