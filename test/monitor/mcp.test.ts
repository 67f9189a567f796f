import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { expect, onTestFinished, test } from "vitest";
import { asProcess, echo, FAR_DAY_START, oneShot } from "../budget/support.ts";
import { CLI, policygen, scratch } from "../support/cli.ts";

const HARNESSES =
  oneShot("spender", echo({ type: "usage", cost_usd: 0.25 }), "max_runs_per_day = 1\ndaily_cost_usd = 2") +
  oneShot("refused", "echo 'Credit balance is too low'; exit 1");

async function connect(fleet) {
  const client = new Client({ name: "test", version: "1" });
  const args = [CLI, "mcp", "--config", fleet.configPath];
  const env = { ...fleet.env, HOME: fleet.folder, POLICYGEN_HARNESS: "spender" };
  await client.connect(new StdioClientTransport({ command: process.execPath, args, env }));
  onTestFinished(() => client.close());
  return { client, call: (name, values = {}) => client.callTool({ name, arguments: values }) };
}

test("an agent learns what is left and why it is held, and can lift nothing", async () => {
  const fleet = asProcess(HARNESSES, { budget: FAR_DAY_START });
  const [{ client, call }] = await Promise.all([connect(fleet), fleet.boot()]);
  for (const name of ["spender", "refused"]) await fleet.trigger(name);
  await fleet.recorded("spender", "success");
  await fleet.becomes("refused", { state: "parked" });

  expect((await call("list_harnesses")).structuredContent).toMatchObject({
    daemon_running: true,
    harnesses: [
      { name: "spender", held_by: "budget" },
      { name: "refused", held_by: "quota", pending: 1 },
    ],
  });
  expect((await call("describe_harness")).structuredContent).toMatchObject({
    name: "spender",
    runs_left_today: 0,
    cost: { day: { spent_usd: 0.25, left_usd: 1.75 } },
    holds: [{ reason: "budget", until: expect.any(String) }],
  });
  const runs = await call("list_runs", { harness: "refused" });
  expect(JSON.parse(runs.content[0].text).runs).toMatchObject([
    { outcome: "quota_parked", attempt: 1, cost_usd: null },
  ]);

  const { tools } = await client.listTools();
  expect(tools.map(({ name }) => name)).toEqual(["list_harnesses", "describe_harness", "list_runs"]);
  for (const { name, annotations } of tools) {
    expect(annotations.readOnlyHint).toBe(true);
    expect((await call(name, { over_budget: true })).isError).toBe(true);
  }
  for (const name of ["start", "trigger", "stop"])
    expect((await call(name, { harness: "refused" })).isError).toBe(true);
  expect(await fleet.runs()).toHaveLength(2);
  expect((await fleet.view("refused")).state).toBe("parked");
});

test("with no daemon it reads the ledger, and names a harness that does not exist", async () => {
  const { client, call } = await connect(asProcess(HARNESSES));
  expect((await client.callTool({ name: "list_harnesses" })).structuredContent.daemon_running).toBe(false);
  for (const name of ["describe_harness", "list_runs"]) {
    const expected = { isError: true, content: [{ text: expect.stringContaining("spender") }] };
    expect(await call(name, { harness: "spendr" })).toMatchObject(expected);
  }
});

test("a missing configuration is refused at the start", () => {
  const folder = scratch();
  const env = { XDG_CONFIG_HOME: folder, XDG_STATE_HOME: folder };
  expect(policygen(["mcp"], { env })).toMatchObject({
    code: 2,
    stdout: "",
    stderr: expect.stringContaining("harness.toml"),
  });
});
