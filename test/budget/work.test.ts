/** No accepted work is lost: interrupted jobs, webhook bodies and queued firings. */
import { execFileSync } from "node:child_process";
import { createHmac } from "node:crypto";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { available } from "../support/cli.ts";
import { freePort } from "../support/postgres.ts";
import { until } from "../support/processes.ts";
import { smallClaude } from "../support/small-claude.ts";
import { asProcess, awaitFile, DAY, echo, eventually, HOUR, IDLE, NOON, oneShot, onFakeClock, sh } from "./support.ts";

const QUOTA = `{ echo 'Claude AI usage limit reached|${(NOON + HOUR) / 1000}'; exit 1; }`;
const NOTE = 'echo "$POLICYGEN_TRIGGER $POLICYGEN_ATTEMPT" >> seen';

describe("an interrupted one-shot", () => {
  test("is listed as pending, and goes ahead of a newer firing, across a restart", async () => {
    const script = `${NOTE}; [ -e once ] || { touch once; ${QUOTA}; }`;
    const fleet = await onFakeClock(oneShot("job", script));
    await fleet.trigger("job");
    await fleet.becomes("job", { state: "parked", pending: [{ kind: "interrupted" }] });
    expect(await fleet.trigger("job", { fromAgent: true })).toMatchObject({ result: "refused", pending: true });
    await fleet.restart(NOON + HOUR);
    await fleet.becomes("job", { stopped_because: "succeeded", pending: [] });
    expect(fleet.lines("seen")).toEqual(["manual 1", "manual 2", "catch_up 1"]);
  });

  test("continues with catch_up off, and counts in max_runs_per_day", async () => {
    const fleet = await onFakeClock(
      oneShot("job", `[ "$POLICYGEN_ATTEMPT" = 2 ] || ${QUOTA}`, "catch_up = false\nmax_runs_per_day = 1"),
    );
    await fleet.trigger("job");
    await fleet.recorded("job", "quota_parked");
    await fleet.tickAt(NOON + HOUR);
    expect(await fleet.view("job")).toMatchObject({ state: "over-budget", pending: [{ kind: "interrupted" }] });
    await fleet.tickAt(NOON + DAY);
    await fleet.recorded("job", "quota_parked", "success");
  });

  test("is ended for good by stop, whether it waits or runs", async () => {
    const fleet = await onFakeClock(oneShot("waits", QUOTA) + oneShot("runs", IDLE));
    for (const name of ["waits", "runs"]) await fleet.trigger(name);
    await fleet.recorded("waits", "quota_parked");
    for (const name of ["waits", "runs"]) await fleet.stop(name);
    await fleet.restart(NOON + DAY);
    for (const name of ["waits", "runs"]) await fleet.becomes(name, { stopped_because: "disabled", pending: [] });
  });

  test("counts its earlier runs against max_tokens, and with resume off begins again", async () => {
    const agent = smallClaude({ STEP_MS: 200 });
    const fleet = await onFakeClock(agent.harness("job", "max_tokens = 650\nresume = false"));
    await fleet.trigger("job");
    await until(() => agent.paid().length >= 2);
    await fleet.restart();
    await fleet.recorded("job", "stopped:shutdown", "budget_exceeded:max_tokens");
    expect(agent.paid().length).toBeOneOf([7, 8]);
    expect(agent.paid().filter(({ step }) => step === 1)).toHaveLength(2);
  });

  test("is retried three times after a transport error that its agent reports", async () => {
    const init = { type: "system", subtype: "init", session_id: "s" };
    const error = {
      type: "assistant",
      error: "server_error",
      message: { content: [{ text: "API Error: 529 Overloaded" }] },
    };
    const files = { claude: `#!/bin/sh\necho "$@" >> args; ${echo(init)}; ${echo(error)}; exit 1` };
    const fleet = await onFakeClock('[harness.job]\nharness = "claude-code"\ncmd = "./claude"\nprompt = "go"', {
      files,
    });
    execFileSync("chmod", ["+x", join(fleet.folder, "claude")]);
    await fleet.trigger("job");
    for (const seconds of [2, 8, 26]) {
      await fleet.becomes("job", {
        state: "restarting",
        next_at: new Date(NOON + seconds * 1000).toISOString().replace(".000", ""),
      });
      await fleet.tickAt(NOON + seconds * 1000);
    }
    await fleet.recorded("job", ...Array(4).fill("failed:transport:overloaded"));
    await fleet.becomes("job", { state: "failed", pending: [] });
    expect(fleet.lines("args").map((line) => line.includes("--resume s"))).toEqual([false, true, true, true]);
  });
});

test("a resident whose login has expired is given up at once, and named", async () => {
  const error = {
    type: "assistant",
    error: "authentication_failed",
    message: { content: [{ text: "OAuth token has expired" }] },
  };
  const fleet = await onFakeClock(sh("agent", `${echo(error)}; exit 1`));
  await fleet.becomes("agent", { state: "failed" });
  expect(fleet.events.find(({ kind }) => kind === "harness.failed")?.message).toContain("log in again");
  expect(await fleet.runs()).toHaveLength(1);
});

describe("webhook bodies", () => {
  const READ = 'cat "$POLICYGEN_EVENT_DIR"/* >> seen; echo " last $(cat "$POLICYGEN_EVENT_FILE")" >> seen';
  const toml = (script: string, keys = "") =>
    `[webhook.pr]\nsecret = "s3"\n${sh("job", script, `triggers = ["webhook.pr"]\n${keys}`)}`;

  async function sender() {
    const port = await freePort();
    const post = async (body: string, { signed = body, type = "application/json" } = {}) => {
      const signature = `sha256=${createHmac("sha256", "s3").update(signed).digest("hex")}`;
      const headers = { "x-hub-signature-256": signature, "content-type": type, connection: "close" };
      return (await fetch(`http://127.0.0.1:${port}/webhook/pr`, { method: "POST", body, headers })).status;
    };
    return { post, daemon: `listen = "127.0.0.1:${port}"` };
  }

  test.each([
    ["queue", ["1 last 1", "234 last 4", "5 last 5"]],
    ["each", ["1 last 1", "2 last 2", "3 last 3", "4 last 4", "5 last 5"]],
    ["skip", ["1 last 1", "2345 last 5"]],
  ])("that arrive during a run all reach one, with on_overlap = %s", async (overlap, seen) => {
    const { post, daemon } = await sender();
    const fleet = await onFakeClock(toml(`${READ}; ${awaitFile("go")}`, `on_overlap = "${overlap}"`), { daemon });
    expect(await post("1")).toBe(202);
    await until(() => fleet.lines("seen").length === 1);
    for (const body of ["2", "3", "4"]) expect(await post(body)).toBe(202);
    fleet.write("go");
    await fleet.becomes("job", { state: "stopped", pending: [] });
    await post("5");
    await eventually(() => expect(fleet.lines("seen")).toEqual(seen));
    await until(() => readdirSync(join(fleet.state, "deliveries/job")).length === 0);
  });

  test("stay with a job that is interrupted", async () => {
    const { post, daemon } = await sender();
    const fleet = await onFakeClock(toml(`${READ}; [ -e once ] || { touch once; ${QUOTA}; }`), { daemon });
    await post("1");
    await fleet.recorded("job", "quota_parked");
    expect([await post("1"), await post("2")]).toEqual([200, 202]);
    await fleet.restart(NOON + HOUR);
    await eventually(() => expect(fleet.lines("seen")).toEqual(["1 last 1", "1 last 1", "2 last 2"]));
  });

  test.runIf(available("prlimit"))("are whole after a later one has met a full disk", async () => {
    const { post, daemon: listen } = await sender();
    const fleet = asProcess(toml(`${awaitFile("go")}; ${READ}`), { daemon: listen });
    const daemon = await fleet.boot();
    await post("1");
    await fleet.recorded("job", "running");
    await post("accepted");
    const limit = (size: string) => execFileSync("prlimit", ["--pid", String(daemon.pid), `--fsize=${size}:`]);
    limit("4");
    expect(await post("cut off here")).toBe(503);
    limit("unlimited");
    fleet.write("go");
    await eventually(() => expect(fleet.lines("seen")).toEqual(["1 last 1", "accepted last accepted"]));
  });

  test("past the queue's limit are refused, and so are those for a disabled harness", async () => {
    const { post, daemon } = await sender();
    const fleet = await onFakeClock(toml("true", 'on_overlap = "each"\nmax_runs_per_day = 0'), { daemon });
    await post("first");
    const { supervisor } = fleet.daemon();
    await supervisor.fleet.inTurn(() =>
      supervisor.fleet.update(supervisor.fleet.harnessNamed("job"), async ({ state }) => ({
        state: { queue: Array(998).fill(state.firing) },
      })),
    );
    expect([await post("1000th"), await post("1001st")]).toEqual([202, 429]);
    await fleet.stop("job");
    expect(await post("1001st")).toBe(409);
  });

  test("of a form delivery are the JSON, where that is what was signed", async () => {
    const { post, daemon } = await sender();
    const fleet = await onFakeClock(toml(READ), { daemon });
    const [json, type] = ['{"a":"b c"}', "application/x-www-form-urlencoded"];
    expect(await post(`payload=${encodeURIComponent("{}")}`, { signed: json, type })).toBe(401);
    expect(await post(String(new URLSearchParams({ payload: json })), { signed: json, type })).toBe(202);
    await eventually(() => expect(fleet.lines("seen")).toEqual([`${json} last ${json}`]));
  });

  test("start an agent that approves every tool only with its owner's word", async () => {
    const { post, daemon } = await sender();
    const fleet = await onFakeClock(toml("true", 'agent = "crush"'), { daemon });
    expect([await post("1"), (await fleet.view("job")).problems]).toEqual([
      409,
      [expect.stringContaining("allow_all_tools")],
    ]);
    fleet.configure(toml("true", 'agent = "crush"\nallow_all_tools = true'));
    await fleet.daemon().reload();
    expect(await post("1")).toBe(202);
  });
});
