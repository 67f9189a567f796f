import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { build } from "rolldown";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { objectAt } from "../../runtime/system/store/object.ts";
import { readJson } from "../../runtime/system/store/read.ts";
import { updateJson } from "../../runtime/system/store/update.ts";
import { ROOT, scratch } from "../support/cli.ts";

const read = (file) => fs.readFileSync(file, "utf8");
const fileOf = (content) => join(scratch({ "a.json": content }), "a.json");
const setOne = (file) => updateJson(file, (draft) => Object.assign(draft, { one: 1 }));

describe("an edit", () => {
  test("keeps the exact text and order of everything else", async () => {
    const kept = `"big": 12345678901234567890123,\n\t"huge": 1e999,\n\t"7": [1.0,  -0],\n\t"__proto__": {"\\u0061": 1}`;
    const file = fileOf(`{\n\t${kept},\n\t"caps": {"a": 1e1}\n}\n`);
    await updateJson(file, (draft) => Object.assign(objectAt(objectAt(draft, "caps"), "__proto__"), { "7d": 5 }));
    expect(read(file)).toBe(
      `{\n\t${kept},\n\t"caps": {\n\t\t"a": 1e1,\n\t\t"__proto__": {\n\t\t\t"7d": 5\n\t\t}\n\t}\n}\n`,
    );
  });

  test("keeps a BOM and CRLF, and changes the last of duplicate keys", async () => {
    const file = fileOf('\uFEFF{\r\n  "one": 5,\r\n  "\\u006fne": 6\r\n}\r\n');
    await setOne(file);
    expect(read(file)).toBe('\uFEFF{\r\n  "\\u006fne": 1\r\n}\r\n');
  });

  test("gives, for any JSON, what the same edit gives on the parsed value", async () => {
    const file = fileOf("{}");
    const key = fc.constantFrom("a", "b", "1", "__proto__", "constructor", '"\n');
    const { object } = fc.letrec((tie) => ({
      value: fc.oneof({ maxDepth: 3 }, fc.jsonValue({ maxDepth: 0 }), tie("object"), fc.array(tie("value"))),
      object: fc.dictionary(key, tie("value"), { noNullPrototype: true }),
    }));
    const property = fc.asyncProperty(object, object, fc.nat(3), async (before, changes, indent) => {
      fs.writeFileSync(file, JSON.stringify(before, null, indent));
      await updateJson(file, (draft) => Object.assign(draft, changes));
      const asMap = (text) => new Map(Object.entries(JSON.parse(text)).map(([k, v]) => [k, canonical(v)]));
      expect(asMap(read(file))).toEqual(asMap(JSON.stringify({ ...before, ...changes })));
    });
    const canonical = (value) =>
      value && typeof value === "object"
        ? [Array.isArray(value), new Map(Object.entries(value).map(([k, v]) => [k, canonical(v)]))]
        : value;
    await fc.assert(property, { seed: 4, numRuns: 100 });
  });

  test("keeps the mode and a symlink, and makes a new file owner-only behind a dangling one", async () => {
    const folder = scratch({ "real/a.json": {} });
    fs.chmodSync(join(folder, "real/a.json"), 0o664);
    for (const [name, mode] of Object.entries({ "a.json": 0o664, "b.json": 0o600 })) {
      fs.symlinkSync(`real/${name}`, join(folder, name));
      await setOne(join(folder, name));
      expect(fs.readlinkSync(join(folder, name))).toBe(`real/${name}`);
      expect(JSON.parse(read(join(folder, "real", name)))).toEqual({ one: 1 });
      expect(fs.statSync(join(folder, name)).mode & 0o777).toBe(mode);
    }
    expect(fs.readdirSync(join(folder, "real"))).toEqual(["a.json", "b.json"]);
  });

  test("that changes nothing creates nothing", async () => {
    const folder = scratch();
    expect(await updateJson(join(folder, "a.json"), () => "result")).toBe("result");
    expect(fs.readdirSync(folder)).toEqual([]);
  });

  test.each([
    ["", "is empty"],
    ['{\n"a": 1,\n}', "is not valid JSON at line 3"],
    ["// note\n{}", "is not valid JSON at line 1"],
    ["[]", "must hold a JSON object"],
    [`{"a":${"[".repeat(64)}${"]".repeat(64)}}`, "is nested deeper than 64 levels"],
  ])("never overwrites the broken file %j", async (text, problem) => {
    const file = fileOf(text);
    await expect(setOne(file)).rejects.toThrow(`${file}: ${problem}`);
    expect(read(file)).toBe(text);
  });
});

describe("real writers", () => {
  const folder = fs.mkdtempSync(join(tmpdir(), "policygen-"));
  const writer = join(folder, "writer.cjs");
  beforeAll(async () => {
    const input = join(ROOT, "test/store/writer.ts");
    const resolve = { mainFields: ["module", "main"] };
    await build({ input, platform: "node", resolve, output: { file: writer, format: "cjs" } });
  });
  afterAll(() => fs.rmSync(folder, { recursive: true }));

  async function holder(file) {
    const child = spawn(process.execPath, [writer, file, "hang", "held"]);
    onTestFinished(() => void child.kill("SIGKILL"));
    await once(child.stdout, "data");
    return child;
  }

  test("fifty at once lose no update, even when they all find a dead writer's lock", async () => {
    const file = fileOf({ count: 0 });
    const dead = await holder(file);
    const writers = Array.from({ length: 50 }, (_, n) => spawn(process.execPath, [writer, file, "count", `w${n}`]));
    dead.kill("SIGKILL");
    expect(await Promise.all(writers.map(async (child) => (await once(child, "exit"))[0]))).toEqual(Array(50).fill(0));
    const content = JSON.parse(read(file));
    expect([content.count, Object.keys(content).length]).toEqual([50, 51]);
    expect(fs.existsSync(`${file}.policygen-lock`)).toBe(false);
  });

  test("one that stalls loses the lock, and on waking redoes its edit instead of undoing another's", async () => {
    const file = fileOf({ count: 0 });
    const stalled = await holder(file);
    fs.utimesSync(join(`${file}.policygen-lock`, fs.readdirSync(`${file}.policygen-lock`)[0]), 1, 1);
    await setOne(file);
    const waking = setInterval(() => stalled.kill("SIGCONT"), 20);
    await once(stalled, "exit");
    clearInterval(waking);
    expect(JSON.parse(read(file))).toEqual({ count: 1, one: 1, held: true });
  });

  test("a write that runs out of room leaves the old file whole, and no lock", () => {
    const file = fileOf('{"count": 0}');
    const limited = ["-c", 'ulimit -f 8; exec "$@"', "sh", process.execPath, writer, file, "grow", "big"];
    const { status, stderr } = spawnSync("sh", limited, { encoding: "utf8" });
    expect([status, read(file), fs.existsSync(`${file}.policygen-lock`)]).toEqual([2, '{"count": 0}', false]);
    expect(stderr).toContain(`${file} was left as it is`);
  });
});

test("a syntax error is placed on its line, whichever line has it", () => {
  const lines = JSON.stringify({ a: { b: [1, "x\ny", null] }, c: true }, null, 2).split("\n");
  for (const stray of ["oops", "'", "@", '"\t"']) {
    for (const at of lines.keys()) {
      const file = fileOf(lines.with(at, `${stray}${lines[at]}`).join("\r\n"));
      expect(() => readJson(file)).toThrow(`is not valid JSON at line ${at + 1};`);
    }
  }
});
