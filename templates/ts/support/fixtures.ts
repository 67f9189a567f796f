import { mkdtempSync, readFileSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, test } from "vitest";

export interface Fixture {
  id: string;
  decision?: string;
  targets?: string[];
  input?: unknown;
  refused?: true;
  entry?: string;
  arguments: unknown[];
  now: number;
  files: Record<string, { text: string; modified: number }>;
  expect?: unknown;
}

export function readFixtures(file: URL): Fixture[] {
  const lines = readFileSync(file, "utf8").split("\n").slice(1, -1);
  test("there are fixtures", () => {
    expect(lines.length).toBeGreaterThan(0);
  });
  return lines.map((line) => JSON.parse(line));
}

export function testDecisions(
  fixtures: readonly Fixture[],
  module: { evaluateJson(decision: string, json: string): unknown; InputError: new (...args: never[]) => Error },
): void {
  for (const { id, decision, targets, input, refused, expect: answer } of fixtures) {
    if (decision === undefined || (targets && !targets.includes("ts"))) continue;
    const ask = (): unknown => module.evaluateJson(decision, JSON.stringify(input));
    test(id, () => {
      if (refused) expect(ask).toThrow(module.InputError);
      else expect(JSON.parse(JSON.stringify(ask()))).toEqual(answer);
    });
  }
}

export function testEntry(fixtures: readonly Fixture[], name: string, entry: (...args: never[]) => unknown): void {
  for (const fixture of fixtures.filter((one) => one.entry === name)) {
    test(fixture.id, ({ onTestFinished }) => {
      const folder = mkdtempSync(join(tmpdir(), "fixture-"));
      onTestFinished(() => rmSync(folder, { recursive: true }));
      for (const [file, { text, modified }] of Object.entries(fixture.files)) {
        writeFileSync(join(folder, file), text);
        utimesSync(join(folder, file), modified, modified);
      }
      const answer = JSON.stringify(entry(...([...fixture.arguments, folder, fixture.now] as never[])));
      expect(JSON.parse(answer.replaceAll(folder, () => "$FOLDER"))).toEqual(fixture.expect);
    });
  }
}
