import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { chmodSync, existsSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { AWKWARD_TEXTS } from "../../generator/fuzz/values.ts";
import { available, CLI, ROOT, scratch } from "../support/cli.ts";
import { describeEachAwk } from "./awks.ts";

const LIBRARY = join(ROOT, "generated/sh/spend-cap.sh");
const WRAPPER = join(ROOT, "examples/wrapper.sh");
const NOW = 1_786_000_000;

const account = (used: number, slug = "work", reading: object = { checked_at: NOW }) => ({
  "routing_rules.json": { account_caps: { [slug]: { "7d": 10 } } },
  "health_cache.json": { [slug]: { secondary_used_pct: used, secondary_reset_at: NOW + 86_400, ...reading } },
});

function bash(args: string[], folder: string, env: NodeJS.ProcessEnv = {}, input: string | Buffer = "") {
  const { status, stdout, stderr } = spawnSync("bash", ["--norc", ...args], {
    cwd: folder,
    env: { ...process.env, HOME: folder, SPEND_CAP_DIR: folder, SPEND_CAP_NOW: `${NOW}`, ...env },
    input,
    encoding: "latin1",
  });
  return { code: status, stdout, stderr };
}

const sourced = (script: string, ...args: string[]) => ["-c", `set -euo pipefail; . "$0"; ${script}`, LIBRARY, ...args];

function program(name: string, text: string) {
  const folder = scratch({ [name]: `#!/bin/sh\n${text}\n` });
  chmodSync(join(folder, name), 0o755);
  return folder;
}

test("spend-cap.sh has at most 1,500 lines, and only patterns make one long", () => {
  const lines = readFileSync(LIBRARY, "utf8").trimEnd().split("\n");
  expect(lines.length).toBeLessThanOrEqual(1500);
  expect(lines.filter((line) => line.length > 120 && !/(~ |sub\()\/.{60}/.test(line))).toEqual([]);
});

describe("the sourced library", () => {
  test("answers where no here-document can be made", () => {
    // Up to bash 5.0 a here-document is a temporary file, and this limit keeps it from being written.
    const script = `BASH_COMPAT=50; trap '' XFSZ; ulimit -f 0; { : <<<x; } 2>/dev/null || echo none
      spend_cap_status work; echo '{"used_pct":1}' | spend_cap_eval breached`;
    expect(bash(sourced(script), scratch(account(90)))).toEqual({
      code: 0,
      stdout: 'none\ncapped\n{"value":false}\n',
      stderr: "",
    });
  });

  test("keeps its program out of a pipe on macOS, where writing it could block", () => {
    const awk = program("awk", `test -f /dev/fd/3 && test -f /dev/fd/4 && printf "'files' '' '0';"`);
    const script = 'OSTYPE=darwin24; spend_cap_status work; set +u; echo " [$BASH_COMPAT]"';
    expect(bash(sourced(script), scratch(), { POLICYGEN_AWK: join(awk, "awk") }).stdout).toBe("files []\n");
  });

  test("works on after its file is gone, and with descriptors of the caller's open", () => {
    const script = 'cp "$0" copy; . ./copy; rm copy; exec 3>&1 4<<<mine; spend_cap_status work >&3; cat <&4';
    expect(bash(["-euc", script, LIBRARY], scratch(account(90))).stdout).toBe("capped\nmine\n");
  });

  test("leaves the caller's options, traps, variables and stdin alone", () => {
    const script = `
      set -aEfCT; shopt -s nocasematch extglob nullglob; IFS=ab1; trap 'echo ERR' ERR; trap 'echo bye' EXIT
      awk() { echo mine; }; date() { echo mine; }
      state() { set +o; shopt; trap; (set -o posix; set) | grep -vE '^(BASH|_=|SPEND_CAP_[SWR]|PIPESTATUS)'; }
      state >before; . "$0"
      spend_cap_status work; spend_cap_gate work >/dev/null || echo "$?"
      spend_cap_eval breached <<<'{"used_pct":1}'
      state >after; diff before after; cat; printenv SPEND_CAP_WINDOWS`;
    expect(bash(["-euc", script, LIBRARY], scratch(account(90)), {}, "input\n")).toEqual({
      code: 0,
      stdout: 'capped\n75\n{"value":false}\ninput\n7d\nbye\n',
      stderr: "",
    });
  });

  test("reads its variables on every call, with the home folder and the real clock as defaults", () => {
    const fresh = Object.entries(account(95, "work", { secondary_reset_at: null }));
    const home = scratch(Object.fromEntries(fresh.map(([name, content]) => [`.systray-ai/${name}`, content])));
    const show = 'spend_cap_status work; echo "[$SPEND_CAP_WINDOWS]"';
    const script = `${show}; SPEND_CAP_DIR=; unset SPEND_CAP_NOW; ${show}; SPEND_CAP_DIR=none; ${show}`;
    expect(bash(sourced(script), home).stdout).toBe("no-caps\n[]\ncapped\n[7d]\nno-caps\n[]\n");
  });

  test.each([
    ["exits 1", "exit 1"],
    ["prints nothing", "exit 0"],
    ["prints something else", "echo clear"],
    ["is killed halfway", `printf "'' '' '0';"; kill -9 $$`],
  ])("fails with code 2 when awk %s", (_, text) => {
    const env = { POLICYGEN_AWK: join(program("awk", text), "awk"), SPEND_CAP_STATUS: "clear" };
    const script = 'spend_cap_gate work || echo "$? [$SPEND_CAP_STATUS]"';
    const { stdout, stderr } = bash(sourced(script), scratch(account(10)), env);
    expect(stdout).toBe("2 []\n");
    expect(stderr).toContain("failed, so there is no answer");
  });

  test("needs nothing but awk, and stat only for an undated reading", () => {
    const script = 'ln -s "$(command -v mawk || command -v awk)" awk; PATH=$PWD; spend_cap_status work';
    expect(bash(sourced(script), scratch(account(90)))).toEqual({ code: 0, stdout: "capped\n", stderr: "" });
    expect(bash(sourced(script), scratch(account(90, "work", {})))).toMatchObject({ code: 2, stdout: "" });
  });

  test.each([
    ["spend_cap_gate", "usage: spend_cap_gate <account>"],
    ["spend_cap_status a b", "usage: spend_cap_status <account>"],
    ["spend_cap_gate $'\\xff'", "spend_cap_gate: account must be text"],
    ["SPEND_CAP_NOW=soon spend_cap_gate work", "spend_cap_gate: SPEND_CAP_NOW must be a number from 0 to"],
    ["spend_cap_eval BREACHED", "usage: spend_cap_eval <decision>, which is one of: breached"],
  ])("refuses %s", (script, message) => {
    expect(bash(sourced(script), scratch())).toEqual({ code: 2, stdout: "", stderr: expect.stringContaining(message) });
  });

  // mawk waits for a full buffer.
  test.runIf(available("gawk"))("answers a line of inputs before the next one comes", async () => {
    const child = spawn("bash", ["--norc", ...sourced("spend_cap_eval breached")]);
    child.stdin.write('{"used_pct":90,"cap_pct":10}\n');
    expect(String(await once(child.stdout, "data"))).toBe('{"value":true}\n');
    child.stdin.end();
    expect(await once(child, "close")).toEqual([0, null]);
  });
});

describeEachAwk(() => {
  test("any text is a slug, and any folder's name a path", () => {
    const slugs = [
      ...AWKWARD_TEXTS,
      ...["-v", "--", "x=1", "'; touch pwned; '", "$(touch pwned)", "\\n", "\\u0061", "[a]", "{", "1e1", "010", "\x7f"],
      ...["work", "work2", 'work": {', "x\x1cy"],
    ];
    const capped = (index: number) => index % 2 === 0;
    const name = "it's $(touch pwned) \\n=\"é";
    const root = scratch({
      [`${name}/routing_rules.json`]: { account_caps: Object.fromEntries(slugs.map((slug) => [slug, { "5h": 10 }])) },
      [`${name}/health_cache.json`]: Object.fromEntries(
        slugs.map((slug, index) => [slug, { primary_used_pct: capped(index) ? 90 : 88 }]),
      ),
    });
    const env = { SPEND_CAP_DIR: name, SPEND_CAP_NOW: "", LC_ALL: "C.UTF-8" };
    const { stdout, stderr } = bash(sourced('for slug; do spend_cap_status "$slug"; done', ...slugs, "wor"), root, env);
    expect(stderr).toBe("");
    expect(stdout.trim().split("\n")).toEqual([...slugs.map((_, at) => (capped(at) ? "capped" : "clear")), "no-caps"]);
    expect(existsSync(join(root, "pwned"))).toBe(false);
  });
});

describe("the example wrapper", () => {
  test("exits 75 with resume_at at 90% used, and starts nothing", () => {
    const folder = scratch(account(90));
    const { code, stdout } = bash([WRAPPER, "work", "touch", "ran"], folder);
    expect(code).toBe(75);
    expect(JSON.parse(stdout)).toMatchObject({ reason: "spend-cap", resume_at: "2026-08-06T07:07:40Z" });
    expect(existsSync(join(folder, "ran"))).toBe(false);
  });

  test.each([
    ["at 88% used", account(88)],
    ["with no caps", {}],
  ])("is byte for byte its command %s", (_, files) => {
    const folder = scratch(files);
    const command = ["-c", 'cat; printf "[%s]" "$@"; env | grep -vE "^(_|SHLVL)=" | sort >&2; exit 7', "sh", "a b", ""];
    const input = Buffer.from([0, 255, 10, 13, 1]);
    const wrapped = bash([WRAPPER, "work", "bash", "--norc", ...command], folder, {}, input);
    expect(wrapped).toEqual(bash(command, folder, {}, input));
    expect(wrapped).toMatchObject({ code: 7, stdout: `${input.toString("latin1")}[a b][]` });
  });

  test("hands a stale reading to policygen run, which refreshes it", () => {
    const used = { rate_limits: { seven_day: { used_percentage: 20, resets_at: Date.now() / 1000 + 86_400 } } };
    const refresh = { kind: "command", command: `echo '${JSON.stringify(used)}'` };
    const folder = scratch({
      ...account(50, "work", { checked_at: 1, secondary_reset_at: null }),
      "accounts.json": { version: 1, accounts: { work: { provider: "codex", refresh } } },
    });
    const bin = program("policygen", `exec '${process.execPath}' '${CLI}' "$@"`);
    // Through a link, it finds the library as a copy would.
    symlinkSync(WRAPPER, join(bin, "wrapper.sh"));
    const env = { PATH: `${bin}:${process.env.PATH}`, SPEND_CAP_NOW: "", XDG_STATE_HOME: folder };
    const { code, stdout, stderr } = bash([join(bin, "wrapper.sh"), "work", "echo", "ran"], folder, env);
    expect({ code, stdout, stderr }).toEqual({ code: 0, stdout: "ran\n", stderr: "" });
  });
});
