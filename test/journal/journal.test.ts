import { appendFileSync, readdirSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { liveTasks, projectTasks, taskJournal } from "../../runtime/caps/jobs/tasks.ts";
import { appendJournal, JOURNAL_BYTES, readJournal } from "../../runtime/system/journal.ts";
import { scratch } from "../support/cli.ts";

const TASK = { id: "t1", account: "work", command: "claude", cwd: "/repo" };

test("the journal is owner-only, and a line cut short costs no other", () => {
  const folder = join(scratch(), "policygen");
  appendJournal({ kind: "first" }, folder);
  appendFileSync(join(folder, "journal.jsonl"), '{"kind":"cut');
  appendJournal({ kind: "second", text: "two\nlines" }, folder);
  expect(readJournal(folder)).toMatchObject([
    { v: 1, kind: "first" },
    { kind: "second", text: "two\nlines" },
  ]);
  expect([folder, join(folder, "journal.jsonl")].map((path) => statSync(path).mode & 0o777)).toEqual([0o700, 0o600]);
});

test("it is bounded, and a waiting task outlives its rotation", () => {
  const folder = scratch();
  taskJournal(TASK, folder)({ kind: "rate-limit.cap-parked", reason: "spend-cap" });
  for (let n = 0; n < 100; n++) appendJournal({ kind: "filler", n, text: "x".repeat(JOURNAL_BYTES / 20) }, folder);
  const kept = readJournal(folder).map((event) => event.n);
  expect(kept.length).toBeLessThan(45);
  expect(kept.slice(-20)).toEqual(Array.from({ length: 20 }, (_, n) => 80 + n));
  expect(liveTasks(folder)).toMatchObject([{ ...TASK, state: "waiting" }]);
});

test("a cap-held run projects to waiting, not stalled or failed", () => {
  const folder = scratch();
  const record = taskJournal(TASK, folder);
  record({ kind: "task.started" });
  record({ kind: "cap.stopped", windows: ["7d"] });
  record({ kind: "rate-limit.cap-parked", reason: "spend-cap", windows: ["7d"] });
  record({ kind: "cap.degraded" });
  const held = [{ ...TASK, state: "waiting", reason: "spend-cap", windows: ["7d"], pid: process.pid }];
  expect(projectTasks(readJournal(folder))).toMatchObject(held);
  expect(liveTasks(folder)).toEqual(projectTasks(readJournal(folder)));
  record({ kind: "task.done" });
  expect([liveTasks(folder), projectTasks(readJournal(folder))[0].state]).toEqual([[], "done"]);
});

test("a task whose process was killed is forgotten", () => {
  const dead = { kind: "rate-limit.parked", task: "t", pid: process.pid, start: "earlier" };
  const folder = scratch({ "tasks/t.json": dead });
  expect([liveTasks(folder), readdirSync(join(folder, "tasks"))]).toEqual([[], []]);
});

test("a journal that cannot be written warns once and stops nothing", async () => {
  const file = join(scratch(), "file");
  writeFileSync(file, "");
  const stderr = vi.spyOn(process.stderr, "write").mockReturnValue(true);
  for (const kind of ["a", "b"]) appendJournal({ kind }, join(file, "state"));
  await vi.dynamicImportSettled();
  expect(stderr.mock.calls).toEqual([[expect.stringContaining("cannot write the journal")]]);
  stderr.mockRestore();
});
