/** Dollar caps with no prices set, on an agent whose cost arrives only when it ends. Each response costs $0.10. */
import { expect, test } from "vitest";
import { until } from "../support/processes.ts";
import { smallClaude } from "../support/small-claude.ts";
import { DAY, eventually, ledgers, message, NOON, oneShot, onFakeClock, PRICES, RELAY, sh } from "./support.ts";

const LEDGERS = ledgers();

test("an agent is given the least of its per-run cap and of what each period has left", async () => {
  const agent = smallClaude({ STEPS: 3 });
  const fleet = await onFakeClock(agent.harness("job", "max_cost_usd = 0.9\ndaily_cost_usd = 1\nweekly_cost_usd = 5"));
  await fleet.trigger("job");
  await fleet.recorded("job", "success");
  await fleet.trigger("job");
  await fleet.recorded("job", "success", "success");
  expect([...new Set(agent.paid().map(({ budget }) => budget))]).toEqual([0.9, 0.7]);
});

test.each(LEDGERS.each)("on $kind, four runs share a daily cap, and go on the next day", async ({ url }) => {
  const agent = smallClaude({ STEPS: 13 });
  const names = ["a", "b", "c", "d"];
  const toml = names.map((name) => agent.harness(name)).join("");
  const fleet = await onFakeClock(toml, { budget: "daily_cost_usd = 4", url: await url() });
  for (const name of names) expect(await fleet.trigger(name)).toMatchObject({ result: "started" });
  for (const name of names) await fleet.becomes(name, { state: "over-budget", pending: [{ kind: "interrupted" }] });
  // A share that is no whole number of responses is passed by part of one.
  expect(agent.paid().length).toSatisfy((count) => count >= 40 && count <= 44);
  expect((await fleet.report()).cost.day.spent_usd).toBe(agent.paid().length / 10);
  await fleet.tickAt(NOON + DAY);
  for (const name of names) await fleet.becomes(name, { stopped_because: "succeeded", pending: [] });
  expect(agent.paid()).toHaveLength(52);
});

test("a job alone outgrows its share, and finishes without paying twice", async () => {
  const agent = smallClaude({ STEPS: 12 });
  const fleet = await onFakeClock(["a", "b", "c", "d"].map((name) => agent.harness(name)).join(""), {
    budget: "daily_cost_usd = 4",
  });
  await fleet.trigger("a");
  await fleet.recorded("a", "budget_exceeded:share", "success");
  expect(agent.paid().map(({ budget }) => budget)).toEqual([...Array(10).fill(1), 1.5, 1.5]);
});

test("an agent behind a wrapper is given its budget, and continues its conversation", async () => {
  const agent = smallClaude({ STEPS: 5 });
  const wrapped = `agent = "claude-code"\ncmd = "env"\nargs = ${JSON.stringify(agent.command)}\ntriggers = ["manual"]\n`;
  const toml = agent.harness("job", "daily_cost_usd = 0.3").replace(/^harness = .*\n.*\n.*\n/m, wrapped);
  const fleet = await onFakeClock(toml);
  await fleet.trigger("job");
  await fleet.recorded("job", "budget_exceeded:daily_cost_usd");
  await fleet.tickAt(NOON + DAY);
  await fleet.recorded("job", "budget_exceeded", "success");
  expect(agent.paid().map(({ step }) => step)).toEqual([1, 2, 3, 4, 5]);
});

test("what one run has reserved makes an agent wait, and no harness that spends nothing", async () => {
  const agent = smallClaude({ STEP_MS: 600_000 });
  const toml = agent.harness("a", "resume = false") + agent.harness("b") + oneShot("backup", "true");
  const fleet = await onFakeClock(toml, { budget: "daily_cost_usd = 4" });
  await fleet.trigger("a");
  expect(await fleet.trigger("b")).toMatchObject({ result: "waiting", reason: "reserved" });
  expect(await fleet.trigger("backup")).toMatchObject({ result: "started" });
  await fleet.stop("a");
  await fleet.recorded("b", "running");
});

test.each([
  ["max_tokens = 250", "budget_exceeded"],
  ['timeout = "2s"', "timeout"],
])("an agent that %s stops is booked at its own cost, for good", async (key, outcome) => {
  const agent = smallClaude({ STEP_MS: 200 });
  const fleet = await onFakeClock(agent.harness("job", `${key}\ndaily_cost_usd = 50`));
  await fleet.trigger("job");
  const [run] = await fleet.recorded("job", outcome);
  expect(run).toMatchObject({ cost_usd: agent.paid().length / 10, cost_source: "recorded" });
  expect(await fleet.view("job")).toMatchObject({ holds: [], pending: [] });
});

test("one that leaves no cost is booked at its bound, and its harness is not held", async () => {
  const agent = smallClaude({ CRASHES: 1 });
  const fleet = await onFakeClock(agent.harness("job", "max_tokens = 250\nmax_cost_usd = 2\ndaily_cost_usd = 50"));
  await fleet.trigger("job");
  expect(await fleet.recorded("job", "budget_exceeded:max_tokens")).toMatchObject([
    { cost_usd: 2, cost_source: "bound" },
  ]);
  expect(await fleet.trigger("job")).toMatchObject({ result: "started" });
});

test("a run that nothing can price or bound is stopped at its first tokens, unless that is allowed", async () => {
  const toml =
    oneShot("strict", RELAY, "max_cost_usd = 1") + oneShot("lax", RELAY, 'max_cost_usd = 1\nunknown_cost = "allow"');
  const fleet = await onFakeClock(toml);
  for (const name of ["lax", "strict"]) {
    await fleet.trigger(name);
    await fleet.say(name, message("a", 5, "new"));
  }
  await fleet.recorded("strict", "budget_exceeded:unmeasurable");
  expect(fleet.events.find(({ kind }) => kind === "run.unpriced")?.message).toContain('[budget.prices."new"]');
  await fleet.becomes("strict", { state: "unmeasurable", cost_unknown: true });
  await eventually(async () =>
    expect(await fleet.runs("lax")).toMatchObject([{ outcome: "running", tokens: { input: 5 } }]),
  );
});

test("a graceful close ends once the cap is passed by a tenth", async () => {
  const fleet = await onFakeClock(PRICES + sh("agent", RELAY, "daily_cost_usd = 20"));
  await fleet.say("agent", message("a", 22));
  await until(() => fleet.events.some(({ kind }) => kind === "run.stopping"));
  await eventually(async () => expect(await fleet.runs()).toMatchObject([{ outcome: "running", cost_usd: 22 }]));
  await fleet.say("agent", message("b", 1));
  await fleet.recorded("agent", "budget_exceeded:daily_cost_usd");
});
