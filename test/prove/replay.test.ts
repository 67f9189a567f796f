import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, mkdirSync, readFileSync, renameSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { Replay } from "../../generator/diff/replay.ts";
import { CLI, policygen, ROOT, scratch } from "../support/cli.ts";
import { ask, compile, inputs, policyFiles } from "../support/policy.ts";
import { PRICES, PROPERTIES, SCHEMA, table } from "./parcels.ts";

const TOTAL = "  total: price * count\n";
const OLD = table("UNIQUE", PRICES, TOTAL);
const DEARER = OLD.replace("|| 19", "|| 21");
const withProperties = (changes) => inputs({ ...PROPERTIES, ...changes });
const LATER = withProperties({ heavy_from: { const: 12.5 } });
const lines = (...all: unknown[]) => all.map((one) => `${JSON.stringify(one)}\n`).join("");
const home = (weight: number) => ({ zone: "home", weight });
const ABROAD = { zone: "abroad", weight: 1 };

function replayed(schema, decisions, traffic: string, ...flags: string[]) {
  const folders = [policyFiles(SCHEMA, OLD), policyFiles(schema, decisions)].map((files) => scratch(files));
  const cwd = scratch({ "traffic.jsonl": traffic });
  return policygen(["diff", ...folders, "--inputs", "traffic.jsonl", ...flags], { cwd });
}

describe("--inputs", () => {
  test("groups the changed answers by row, the largest group first", () => {
    expect(replayed(LATER, DEARER, lines(home(1), home(11), ABROAD, ABROAD, home(13), { weight: 3 }))).toEqual({
      code: 1,
      stderr: "",
      stdout: `price: 3 of 5 answers change
  2  price: row abroad
       line 3: {"zone":"abroad","weight":1}
       before: 19
       after:  21
  1  price: row heavy -> row light
       line 2: {"zone":"home","weight":11}
       before: 9
       after:  4.5
  Both versions refuse 1 line (line 6): zone is required

total: edited, but no line has inputs for it
  Both versions refuse 6 lines, the first of them (line 1): count is required
`,
    });
  });

  test("a call that an edit drops does not shift the blame to the calls after it", () => {
    const schema = inputs({ sizes: { type: "array", items: { type: "integer", minimum: 1, maximum: 3 } } });
    const version = (least: number, large: number) =>
      compile(
        schema,
        `functions:
  rate:
    parameters: { size: null }
    table: |
      row    | size || euros
      small  | < 2  || 1
      medium | 2    || 2
      large  | > 2  || ${large}
decisions:
  total: sum(for size in sizes[item >= ${least}] return rate(size))
`,
      );
    const causes = (large: number) => {
      const replay = new Replay(version(1, 3), version(2, large));
      replay.add({ sizes: [1, 2, 3] }, 1);
      return replay.result().decisions[0].groups.map(({ cause }) => cause);
    };
    expect(causes(3)).toEqual([{ kind: "rows", table: "rate", before: ["small"], after: null }]);
    expect(causes(9)).toEqual([{ kind: "rows", table: "rate", before: ["large"], after: ["large"] }]);
  });

  test("an edit that no line can meet is no all-clear", () => {
    const entry = `${OLD}bindings:\n  entries:\n    quote: { arguments: [zone, weight], returns: price + 1 }\n`;
    expect(replayed(SCHEMA, entry, lines(ABROAD))).toMatchObject({
      code: 1,
      stdout: "binding entries.quote changes\n",
    });
  });

  test("what callers lose is named, with it and without", () => {
    const narrower = `export: { all: [total], ts: [price, heavy_from] }\n${OLD}`;
    const said = { code: 1, stdout: "price is no longer public in sh, py, go\n" };
    expect(replayed(SCHEMA, narrower, lines(ABROAD))).toMatchObject(said);
    const [old, now, traced] = [OLD, narrower, `trace: true\n${narrower}`].map((one) =>
      scratch(policyFiles(SCHEMA, one)),
    );
    expect(policygen(["diff", old, now])).toMatchObject(said);
    expect(policygen(["diff", traced, now]).stdout).toContain("price_traced is no longer public in ts\n");
    expect(policygen(["diff", now, traced]).code).toBe(0);
  });

  test("gives JSON, and Markdown in which a recorded text is inert", () => {
    const input = { ...ABROAD, note: "| @all <b>`" };
    const json = JSON.parse(replayed(SCHEMA, DEARER, lines(input), "--json", "--decision", "price").stdout);
    const first = { line: 1, input, before: { value: 19 }, after: { value: 21 } };
    const group = { kind: "rows", table: "price", before: ["abroad"], after: ["abroad"], count: 1, first };
    expect(json).toEqual({
      changed: true,
      added: [],
      removed: [],
      withdrawn: [],
      bindings: [],
      decisions: [{ name: "price", answered: 1, changed: 1, refused: 0, first_refusal: null, groups: [group] }],
    });
    expect(replayed(SCHEMA, DEARER, lines(input), "--markdown").stdout).toContain(
      '| 1 | `price`: row `abroad` | ``{"zone":"abroad","weight":1,"note":"\\| @all <b>`"}`` | `19` | `21` |',
    );
  });

  test("exits 0 where the edit misses the traffic, and 1 where no line could tell", () => {
    expect(replayed(SCHEMA, DEARER, lines(home(1)))).toMatchObject({ code: 0 });
    expect(replayed(SCHEMA, OLD, lines(home(1)))).toMatchObject({ code: 0, stdout: expect.stringMatching(/^No rec/) });
    const blind = replayed(SCHEMA, DEARER, lines({ input: ABROAD }), "--json");
    expect([blind.code, JSON.parse(blind.stdout).changed]).toEqual([1, null]);
  });

  test("an input that only one version takes is a change, and so is one that no table causes", () => {
    const narrower = withProperties({ weight: { ...PROPERTIES.weight, maximum: 20 } });
    expect(replayed(narrower, OLD, lines(home(25))).stdout).toMatch(
      /1 {2}the input is now refused\n.*\n.*\n.*refused: /,
    );
    const { stdout } = replayed(SCHEMA, OLD.replace("* count", "* count + 1"), lines({ ...ABROAD, count: 2 }));
    expect(stdout).toMatch(/^total: 1 of 1 answer changes\n {2}1 {2}an expression changes, and no row\n/);
  });

  test("an edit to a sheet shows at its row, and not at the tables that its value passes through", () => {
    const cwd = scratch();
    cpSync(join(ROOT, "examples/shop"), cwd, { recursive: true });
    const sheet = join(cwd, "checkout/rates.csv");
    writeFileSync(sheet, readFileSync(sheet, "utf8").replace("19.90", "21.90"));
    const flags = ["--inputs", "checkout/traffic.jsonl", "--json"];
    const { code, stdout } = policygen(["diff", join(ROOT, "examples/shop"), ".", ...flags], { cwd });
    const orders = readFileSync(join(cwd, flags[1]), "utf8")
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
    const count = orders.filter(({ country, weight }) => country === "FR" && weight > 2).length;
    const groups = [{ table: "shipping", before: ["france heavy"], after: ["france heavy"], count }];
    expect([code, JSON.parse(stdout).policies]).toMatchObject([
      1,
      [
        { name: "checkout", decisions: ["shipping", "total"].map((name) => ({ name, changed: count, groups })) },
        { name: "invoice", changed: false },
      ],
    ]);
  });

  test("an edited expression shows at the rows that it leads to", () => {
    const rules = (kilos: string) => `${OLD.replace("| weight", "| kilos")}  kilos: ${kilos}\n`;
    const replay = new Replay(compile(SCHEMA, rules("weight")), compile(SCHEMA, rules("ceiling(weight)")), "price");
    replay.add(home(9.5), 1);
    expect(replay.result().decisions[0].groups.map(({ cause }) => cause)).toEqual([
      { kind: "rows", table: "price", before: ["light"], after: ["heavy"] },
    ]);
  });

  test("takes a file as Windows saves it, and names what is no input without losing the rest", () => {
    const clean = lines(home(1), ABROAD);
    const expected = replayed(SCHEMA, DEARER, clean);
    expect(replayed(SCHEMA, DEARER, `\ufeff${clean.replaceAll("\n", "\r\n")}\r\n`)).toEqual(expected);
    expect(replayed(SCHEMA, DEARER, `${clean}{"zone": "ho`)).toEqual({
      code: 2,
      stdout: expected.stdout,
      stderr: "policygen: traffic.jsonl line 3: is not valid JSON; give one JSON object on each line\n",
    });
    expect(replayed(SCHEMA, DEARER, "")).toMatchObject({ code: 2, stderr: expect.stringContaining("has no inputs") });
    expect(replayed(SCHEMA, DEARER, clean, "--decision", "prise").stderr).toContain('did you mean "price"');
    expect(replayed(SCHEMA, DEARER, clean, "--decision", "x").stderr.match(/"price"/g)).toHaveLength(1);
  });

  test("a file larger than the heap is replayed from stdin", () => {
    const folders = [OLD, DEARER].map((decisions) => scratch(policyFiles(SCHEMA, decisions)));
    const input = lines({ ...ABROAD, note: "x".repeat(4000) }).repeat(20_000);
    const args = ["--max-old-space-size=48", CLI, "diff", ...folders, "--inputs", "-", "--decision", "price"];
    expect(spawnSync(process.execPath, args, { input, encoding: "utf8" }).stdout).toMatch(/^price: 20,000 of 20,000/);
  });

  test("the counts are those of asking both versions each line", () => {
    const order = fc.record({
      zone: fc.constantFrom("home", "abroad"),
      weight: fc.integer({ min: 0, max: 30 }),
      count: fc.integer({ min: 0, max: 2 }),
    });
    const versions = [compile(SCHEMA, OLD), compile(LATER, DEARER)] as const;
    const property = fc.property(fc.array(order), (traffic) => {
      const replay = new Replay(...versions);
      for (const [at, input] of traffic.entries()) replay.add(input, at + 1);
      const counts = replay.result().decisions.map(({ name, changed, groups }) => {
        return [name, changed, groups.reduce((sum, { count }) => sum + count, 0)];
      });
      const expected = ["price", "total"].map((name) => {
        const { length } = traffic.filter((input) => ask(versions[0], name, input) !== ask(versions[1], name, input));
        return [name, length, length];
      });
      expect(counts).toEqual(expected);
    });
    fc.assert(property, { seed: 1, numRuns: 50 });
  });
});

describe("revisions and folders of policies", () => {
  /** Two policies that share their table through a link, committed and tagged. */
  function repository() {
    const policy = (name: string) => ({
      [`rules/schema/${name}/schema.json`]: SCHEMA,
      [`rules/schema/${name}/decisions.yaml`]: "include: [../../lib/prices.yaml]\n",
    });
    const top = scratch({ ...policy("letters"), ...policy("parcels"), "prices.yaml": OLD });
    const cwd = join(top, "rules");
    mkdirSync(join(cwd, "lib"));
    symlinkSync("../../prices.yaml", join(cwd, "lib/prices.yaml"));
    const git = (...args: string[]) =>
      execFileSync("git", ["-c", "user.name=test", "-c", "user.email=test@example.com", ...args], { cwd: top });
    const commit = (tag: string) => [git("add", "-A"), git("commit", "-qm", tag), git("tag", tag)];
    git("init", "-q");
    commit("v1");
    const diff = (...args: string[]) => policygen(["diff", ...args], { cwd });
    return { cwd, git, commit, diff, edit: (text: string) => writeFileSync(join(top, "prices.yaml"), text) };
  }

  test("a file is read as a checkout would write it, which Git LFS needs", () => {
    const { cwd, git, commit, diff } = repository();
    git("config", "filter.shift.clean", "tr a-y b-z");
    git("config", "filter.shift.smudge", "tr b-z a-y");
    writeFileSync(join(cwd, ".gitattributes"), "schema/letters/decisions.yaml filter=shift\n");
    git("add", "--renormalize", ".");
    commit("v2");
    expect(git("show", "v2:rules/schema/letters/decisions.yaml").toString()).toMatch(/^jodmvef/);
    expect(diff("v2", "schema/letters")).toMatchObject({ code: 0, stdout: "No answer changes.\n" });
  });

  test("a file counts once, whichever links lead to it, on the disk and in a revision", () => {
    const { cwd, commit, diff, edit } = repository();
    const write = (path: string, text: string) => writeFileSync(join(cwd, path), text);
    symlinkSync("../lib", join(cwd, "schema/common"));
    write("lib/types.json", '{ "$defs": { "Flag": { "type": "boolean" } } }');
    const prices = "../../lib/prices.yaml, ../common/prices.yaml, ../../../prices.yaml";
    write("schema/parcels/decisions.yaml", `include: [${prices}, ../../lib/types.json, ../common/types.json]`);
    commit("v2");
    expect(diff("v1", "schema/parcels")).toMatchObject({ code: 0, stdout: "No answer changes.\n" });
    edit(DEARER);
    // The revision's links are its own.
    rmSync(join(cwd, "schema/common"));
    expect(diff("v2", "v1:./schema/parcels")).toMatchObject({ code: 0, stdout: "No answer changes.\n" });
    symlinkSync(".", join(cwd, "schema/letters/self"));
    write("schema/letters/decisions.yaml", "include: [self/decisions.yaml]");
    expect(diff("v1", "schema/letters").stderr).toContain("self/decisions.yaml includes itself");
  });

  test("a revision's own included files are read, however it is named", () => {
    const { cwd, commit, diff, edit } = repository();
    expect(diff("HEAD")).toMatchObject({
      code: 0,
      stdout: "== letters ==\nNo answer changes.\n\n== parcels ==\nNo answer changes.\n",
    });
    edit(DEARER);
    const one = diff("HEAD", "schema/parcels");
    expect(one).toMatchObject({ code: 1, stdout: expect.stringMatching(/^price: 1 region.*before: {2}19\n.*21/s) });
    expect(diff("v1:rules/schema/parcels")).toEqual(one);
    expect(diff("v1:./schema/parcels", "schema/letters")).toEqual(one);
    expect(policygen(["diff", "v1", join(cwd, "schema/parcels")], { cwd: dirname(dirname(cwd)) })).toEqual(one);
    const all = diff("v1");
    expect(all.stdout).toBe(`== letters ==\n${one.stdout}\n== parcels ==\n${one.stdout}`);
    commit("v2");
    edit("broken: [");
    expect(diff("v1", "v2")).toEqual(all);
  });

  test("policies are paired by name, and traffic is put to each", () => {
    const { cwd, diff, edit } = repository();
    renameSync(join(cwd, "schema/letters"), join(cwd, "schema/cards"));
    edit(DEARER);
    writeFileSync(join(cwd, "traffic.jsonl"), lines(ABROAD));
    expect(JSON.parse(diff("HEAD", "--inputs", "traffic.jsonl", "--json").stdout)).toMatchObject({
      changed: true,
      policies: [
        { name: "letters", changed: true, state: "removed" },
        { name: "parcels", changed: true, decisions: [{ name: "price", changed: 1 }, { name: "total" }] },
        { name: "cards", changed: true, state: "new" },
      ],
    });
    expect(diff("HEAD", "schema/cards")).toMatchObject({ code: 1, stdout: "This policy is new.\n" });
  });

  test("what cannot be compared is named", () => {
    const { cwd, commit, diff, edit } = repository();
    const refusal = (...args: string[]) => [diff(...args)].map(({ code, stderr }) => `${code} ${stderr}`)[0];
    expect(refusal("mian")).toMatch(/^2 policygen: mian: no such folder or git revision/);
    expect(refusal("--", "--output=x")).toMatch(/^2 policygen: --output=x: no such folder or git revision/);
    expect(refusal("schema")).toMatch(/^2 .*policygen diff HEAD schema/);
    expect(refusal("v1:nowhere")).toMatch(/^2 policygen: revision v1 has no policy in/);
    edit("decisions:\n  price: wieght\n");
    commit("v2");
    edit(OLD);
    expect(refusal("v2")).toMatch(/^2 policygen: in revision v2: 1 problem\n\n.*prices.yaml:2:10/);
    rmSync(join(cwd, "schema"), { recursive: true });
    expect(refusal("v1")).toMatch(/^2 policygen: schema: no such folder/);
  });
});
