import fc from "fast-check";
import { expect, test } from "vitest";
import { splitJsonLines } from "../../runtime/agents/meter/follower.ts";
import { createMeter } from "../../runtime/agents/meter/meter.ts";
import { eventLines } from "../../runtime/agents/meter/output.ts";
import { scratch } from "../support/cli.ts";
import { EXIT, jsonl, PRICES, startMeter } from "./support.ts";

test("any agent's usage lines add up, each id once at its largest", async () => {
  const run = await startMeter(scratch());
  run.meter.write(Buffer.from('prose\n{"type": "usage", "model": "gpt", "input_tokens": 1000}\r\n'));
  expect(run.cost()).toBe("0.001");
  const call = (output_tokens, cost_usd) => ({ type: "usage", id: "a", model: "own", output_tokens, cost_usd });
  run.print(call(9), call(159, 0.2), call(9, 0.1));
  for (let id = 0; id < 300; id++) run.print({ type: "usage", id, cost_usd: 0.1 });
  expect(await run.end()).toMatchObject({ input: 1000, output: 159, usd: "30.201", source: "recorded", unpriced: [] });
});

test("any agent's error lines are marks", async () => {
  const run = await startMeter(scratch());
  const error = { type: "error", message: "Insufficient credits" };
  run.print({ ...error, retrying: true }, error, error, { type: "usage" });
  expect(run.marks).toEqual(["retry", "quota", "quota", "success"]);
});

test("no line crashes the meter, makes a total that is no number, or takes tokens back", () => {
  const home = scratch();
  const types = ["usage", "assistant", "result", "system", "stream_event", "error", "turn.completed", "turn.failed"];
  const keys = `id model usage message event error content result modelUsage total_cost_usd cost_usd input_tokens
    output_tokens cached_input_tokens outputTokens session_id __proto__ rate_limit_info`.split(/\s+/);
  const leaf = fc.oneof(fc.nat(1000), fc.double(), fc.constantFrom(null, true, "gpt", "a", "", 1e308, -1, []));
  const object = (value) => fc.dictionary(fc.constantFrom(...keys), value, { minKeys: 4, maxKeys: 10 });
  const line = fc.tuple(fc.constantFrom(...types), object(fc.oneof(leaf, object(fc.oneof(leaf, object(leaf))))));
  return fc.assert(
    fc.asyncProperty(fc.array(line), async (lines) => {
      const meter = await createMeter({ cwd: home, env: { HOME: home }, startedAtMs: 0, prices: PRICES });
      let before = meter.totals().tokens;
      for (const [type, fields] of lines) {
        meter.write(Buffer.from(jsonl({ ...fields, type })));
        const { tokens, costUsd } = meter.totals();
        expect(costUsd.gte(0)).toBe(true);
        for (const kind of Object.keys(tokens)) expect(tokens[kind]).toBeGreaterThanOrEqual(before[kind]);
        before = tokens;
      }
      await meter.close(EXIT);
    }),
    { seed: 1, numRuns: process.env.POLICYGEN_LONG ? 20_000 : 300 },
  );
});

test("a line too long to hold is still read, wherever its two ends are cut", () => {
  const units = fc.array(fc.constantFrom("a", "u", "\\", '"', "\n", "\u0001", "é", "😀"), {
    minLength: 1,
    maxLength: 6,
  });
  fc.assert(
    fc.property(units, fc.nat(12), fc.nat(12), (unit, before, after) => {
      const escaped = JSON.stringify(`${unit.join("")}ab`).slice(1, -1);
      const text = Buffer.alloc(Buffer.byteLength(escaped) * Math.ceil(8.5e6 / Buffer.byteLength(escaped)), escaped);
      const got = [];
      const splitter = splitJsonLines((line) => got.push(JSON.parse(line.toString()).last));
      for (const part of [`{"text":"${"x".repeat(before)}`, text, `","last":${10 ** after}}\n`])
        splitter.write(Buffer.from(part));
      expect(got).toEqual([10 ** after]);
    }),
    { seed: 1, numRuns: 60 },
  );
});

test("events are found among other JSON, however the output is cut", () => {
  const kinds = ['{"type":"row"}', '{"n":1, "type" : "usage"}', '{"rateLimits":{}}', '{"type":"user"}', "prose"];
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...kinds)), fc.integer({ min: 1, max: 90 }), (lines, step) => {
      const got = [];
      const splitter = eventLines((event) => event.type !== "row" && got.push(event));
      const output = Buffer.from(lines.join("\n"));
      for (let at = 0; at < output.length; at += step) splitter.write(output.subarray(at, at + step));
      splitter.end();
      expect(got).toEqual(lines.filter((line) => /usage|rate/.test(line)).map((line) => JSON.parse(line)));
    }),
    { seed: 1, numRuns: 500 },
  );
});
