import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { cgroupMembers } from "../../runtime/system/process/cgroup.ts";
import { endTree, identify, isAlive, shellCode, spawnTree } from "../../runtime/system/process/index.ts";
import { Members } from "../../runtime/system/process/stop.ts";
import { readPs, readTable } from "../../runtime/system/process/table.ts";
import { available, ROOT, scratch } from "../support/cli.ts";
import { alive, startNode, until } from "../support/processes.ts";

afterEach(() => void vi.unstubAllEnvs());

/** Runs a script, and waits for the `count` pids that it prints. */
async function started(script, count, options = {}) {
  const tree = spawnTree("sh", ["-c", script], { graceMs: 200, ...options });
  onTestFinished(() => tree.stop({ graceMs: 0 }));
  let text = "";
  tree.child.stdout.on("data", (chunk) => {
    text += chunk;
  });
  await until(() => text.split("\n").length > count);
  return { tree, pids: text.trim().split("\n").map(Number) };
}

const STUBBORN = `sh -c 'trap "" TERM; echo $$; exec sleep 300'`;

describe.runIf(available("setsid")).each([
  ["with a cgroup if there is one", ""],
  ["without a cgroup", "1"],
])("%s", (_, noCgroup) => {
  test.each([
    ["a child that ignores SIGTERM", `exec ${STUBBORN}`],
    ["a grandchild in its own session", `setsid ${STUBBORN} & wait`],
    ["an orphan in its own session", `(setsid ${STUBBORN} &); sleep 300`],
    ["a grandchild in its own session with no environment", `env -i setsid ${STUBBORN} & wait`],
    ["an orphan with no environment", `(env -i ${STUBBORN} &); sleep 300`],
  ])("%s is gone after a stop", async (_, script) => {
    vi.stubEnv("POLICYGEN_NO_CGROUP", noCgroup);
    const { tree, pids } = await started(script, 1);
    expect((await tree.stop()).teardown).toMatchObject({ escalated: true, survivors: [] });
    expect(pids.filter(alive)).toEqual([]);
  });

  test.each([
    ["kill -9", "SIGKILL"],
    ["Ctrl-C", "SIGINT"],
  ])("%s of the parent's whole group leaves none of its trees behind", async (_, signal) => {
    const parent = `import { spawnTree } from ${JSON.stringify(join(ROOT, "dist/lib/runtime.js"))};
      await spawnTree("true", []).done;
      for (const script of process.argv.slice(1)) spawnTree("sh", ["-c", script], { stdio: "inherit" });`;
    const scripts = [`exec env -i ${STUBBORN}`, `(setsid ${STUBBORN} &); sleep 300`];
    const run = startNode(["--input-type=module", "-e", parent, ...scripts], {
      env: { POLICYGEN_NO_CGROUP: noCgroup },
    });
    await until(() => run.output.stdout.split("\n").length > 2);
    expect(readTable().filter((row) => row.parent === run.pid)).toHaveLength(scripts.length + 1);
    process.kill(-run.pid, signal);
    await until(() => !run.output.stdout.trim().split("\n").map(Number).some(alive));
  });
});

test.runIf(available("setsid"))(
  "a cgroup holds an orphan that left both its session and its environment",
  async (context) => {
    const probe = await started("echo $$; sleep 300", 1);
    if (cgroupMembers(probe.tree.id).length === 0) context.skip("this user may not make a cgroup");
    const { tree, pids } = await started(`(env -i setsid ${STUBBORN} &); sleep 300`, 1);
    await tree.stop();
    expect(pids.filter(alive)).toEqual([]);
    expect(probe.pids.filter(alive)).toEqual(probe.pids);
  },
);

test("a polite child gets the time to save its work", async () => {
  const cwd = scratch();
  const script = `trap 'sleep 0.2; echo saved > work; exit 3' TERM; echo $$; while :; do sleep 0.05; done`;
  const { tree } = await started(script, 1, { cwd, graceMs: 30_000 });
  const [first, second] = await Promise.all([tree.stop(), tree.stop()]);
  expect(first).toMatchObject({ code: 3, teardown: { escalated: false } });
  expect(second).toBe(first);
  expect(readFileSync(join(cwd, "work"), "utf8")).toBe("saved\n");
});

test("what a finished leader leaves behind is stopped", async () => {
  const { tree, pids } = await started("sleep 300 & echo $!; exit 4", 1);
  expect(await tree.done).toMatchObject({ code: 4, teardown: { signalled: 1 } });
  expect(pids.filter(alive)).toEqual([]);
});

test("a program that cannot start ends as it would in a shell", async () => {
  const missing = await spawnTree("policygen-no-such-program", []).done;
  expect([shellCode(missing), missing.error.message]).toEqual([
    127,
    "cannot start policygen-no-such-program: command not found",
  ]);
  expect((await spawnTree(join(scratch({ plain: "" }), "plain"), []).done).code).toBe(126);
  expect((await spawnTree("true", [], { cwd: "/no/such" }).done).error.message).toContain("no folder /no/such");
});

test("a left-over tree is ended by its id alone, and a reused pid is left alone", async () => {
  vi.stubEnv("POLICYGEN_NO_CGROUP", "1");
  const bystander = spawn("sleep", ["300"], { detached: true });
  onTestFinished(() => void bystander.kill());
  await once(bystander, "spawn");
  const { tree, pids } = await started(`${STUBBORN} & wait`, 1);
  const reused = { pid: bystander.pid, start: "0" };
  expect([isAlive(reused), isAlive(identify(bystander.pid))]).toEqual([false, true]);
  await endTree({ id: tree.id, leader: reused }, 100);
  expect([...pids, bystander.pid].filter(alive)).toEqual([bystander.pid]);
});

test.runIf(available("ps"))("ps, which macOS uses, finds an orphan by its marker", async () => {
  vi.stubEnv("POLICYGEN_NO_CGROUP", "1");
  const { tree, pids } = await started(`(${STUBBORN} &); exec sleep 300`, 1);
  const found = new Members({ id: tree.id }).among(readPs()).map((row) => row.pid);
  expect(found).toEqual(expect.arrayContaining([tree.leader.pid, ...pids]));
  expect(found).not.toContain(process.pid);
  expect(readPs(process.pid)).toMatchObject([
    { pid: process.pid, parent: process.ppid, start: expect.stringMatching(/^\d+$/) },
  ]);
});
