import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { expect, test } from "vitest";
import { CLI } from "../support/cli.ts";
import { CAP, event, weekly, world } from "./world.ts";

/** A mount that only the test sees. Many containers forbid it, so CI does not insist; the store's tests use ulimit. */
const MOUNT = "mount -t tmpfs -o size=64k none";
const canMount = spawnSync("unshare", ["-rm", "sh", "-c", `${MOUNT} /tmp`]).status === 0;

test.runIf(canMount)("on a full disk the old files stay whole, and a job's own breach still stops it", () => {
  const w = world({ rules: CAP, health: { a: weekly(50) } });
  w.program("policygen", `exec '${process.execPath}' '${CLI}' "$@"`);
  w.program("agent", `echo '${event(0.95)}'; exec sleep 300`);
  const script = `
    mkdir disk && ${MOUNT} disk && cp -R '${w.caps}' disk/ && cat /dev/zero > disk/filler
    policygen limits set a 7d 20; echo "set $?"
    agent=$(policygen run --account a --poll 50ms --max-cap-parks 2 -- agent); echo "run $? $agent"
    diff -r '${w.caps}' disk/caps && echo whole`;
  const disk = join(w.cwd, "disk");
  const { stdout, stderr } = spawnSync("unshare", ["-rm", "sh", "-c", script], {
    cwd: w.cwd,
    env: { ...w.env, SPEND_CAP_DIR: join(disk, "caps"), XDG_STATE_HOME: disk, TMPDIR: disk },
    encoding: "utf8",
    timeout: 50_000,
  });
  expect(stdout).toBe(`set 2\nrun 75 ${event(0.95)}\nwhole\n`);
  expect(stderr).toMatch(/routing_rules.json was left as it is.*ENOSPC.*stopped the job/s);
});
