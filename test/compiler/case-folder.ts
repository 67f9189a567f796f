import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import { Command } from "commander";
import { expect, vi } from "vitest";
import { parse } from "yaml";
import { define } from "../../cli/commands/check.ts";
import { reportFailure } from "../../cli/exit.ts";
import { loadPolicy } from "../../generator/compile.ts";
import type { Policy } from "../../generator/ir/policy.ts";
import { child, toJson } from "../../generator/ir/tree.ts";
import { findPolicies } from "../../generator/load/find.ts";
import { ROOT } from "../support/cli.ts";

export const CASES = join(ROOT, "test/cases");
const REFUSALS = "refusals.yaml";
const UPDATE = "if the change is meant, run: POLICYGEN_UPDATE=1 npx vitest run test/compiler/cases";

/** A case's exit code is set by where it stands, so that an update cannot turn a pass into an expected failure. */
export const EXIT_CODES = { accepted: 0, code: 0, findings: 1, errors: 2 };

/** One folder under test/cases/<kind>. */
export class CaseFolder {
  readonly title: string;
  readonly kind: keyof typeof EXIT_CODES;
  private readonly path: string;
  private loaded?: Policy[];

  constructor(kind: keyof typeof EXIT_CODES, name: string) {
    this.kind = kind;
    this.title = `${kind}/${name}`;
    this.path = join(CASES, kind, name);
  }

  get policies() {
    this.loaded ??= findPolicies(this.path).map(loadPolicy);
    return this.loaded;
  }

  /** Runs `policygen check .` there, in this process. */
  async check() {
    let printed = "";
    const print = (text: unknown) => {
      printed += text;
      return true;
    };
    const spies = [
      vi.spyOn(console, "log").mockImplementation((line) => print(`${line}\n`)),
      vi.spyOn(console, "error").mockImplementation((line) => print(`${line}\n`)),
      vi.spyOn(process.stderr, "write").mockImplementation(print),
    ];
    const [cwd, exitCode] = [process.cwd(), process.exitCode];
    try {
      process.chdir(this.path);
      process.exitCode = 0;
      const command = new Command();
      define(command);
      await command.parseAsync(["."], { from: "user" }).catch(reportFailure);
      return { code: process.exitCode, transcript: `$ policygen check .\n${printed}[exit ${process.exitCode}]\n` };
    } finally {
      process.chdir(cwd);
      process.exitCode = exitCode;
      for (const spy of spies) spy.mockRestore();
    }
  }

  /** The examples and refusals, as they are written: no input is rounded before a target sees it. */
  answers(policy: Policy) {
    const examples = child(policy.source, "examples");
    const file = join(policy.data.decisionsFile.path, "..", REFUSALS);
    const refusals = existsSync(file) ? parse(readFileSync(file, "utf8")) : {};
    return [
      ...Object.entries(examples ? toJson(examples) : {}).map(([id, { decision, given = {}, expect: value }]) => ({
        fixture: { id, decision, input: given, expect: value },
        answer: { value },
      })),
      ...Object.entries(refusals).map(([id, { decision, given = {}, error }]) => ({
        fixture: { id, decision, input: given, refused: true },
        answer: { error },
      })),
    ];
  }

  /** Compares `text` with a file under expected/, or rewrites that. */
  expectFile(name: string, text: string) {
    const file = join(this.path, "expected", name);
    if (process.env.POLICYGEN_UPDATE) {
      mkdirSync(join(this.path, "expected"), { recursive: true });
      writeFileSync(file, text);
    }
    expect(existsSync(file), `${relative(ROOT, file)} is missing; ${UPDATE}`).toBe(true);
    expect(text, `${relative(ROOT, file)} differs; ${UPDATE}`).toBe(readFileSync(file, "utf8"));
  }

  /** Fails on a file that nothing reads. An update removes only those under expected/. */
  expectNoLeftOvers(expected: readonly string[]) {
    const files = readdirSync(this.path, { recursive: true, encoding: "utf8" }).filter((name) =>
      statSync(join(this.path, name)).isFile(),
    );
    const recorded = files.filter((name) => name.startsWith("expected/"));
    const stale = recorded.filter((name) => !expected.includes(relative("expected", name)));
    if (process.env.POLICYGEN_UPDATE) for (const name of stale) rmSync(join(this.path, name));
    else expect(stale, UPDATE).toEqual([]);

    // A faulty policy may stop before it has read all of its files, and gives no answers.
    const read = EXIT_CODES[this.kind] === 0 ? this.filesRead() : files.filter((name) => !name.endsWith(REFUSALS));
    expect(files.filter((name) => !recorded.includes(name) && !read.includes(name))).toEqual([]);
  }

  private filesRead() {
    return this.policies
      .flatMap(({ data }) => [...data.files, join(data.decisionsFile.path, "..", REFUSALS)])
      .map((file) => relative(this.path, file));
  }
}

export function findCases() {
  return Object.keys(EXIT_CODES).flatMap((kind) =>
    readdirSync(join(CASES, kind)).map((name) => new CaseFolder(kind, name)),
  );
}
