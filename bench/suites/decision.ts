/** The spend-cap decision in process, beside the same rule by hand and in four rules engines. */
import { join } from "node:path";
import { setFlagsFromString } from "node:v8";
import { ZenEngine } from "@gorules/zen-engine";
import { LogicEngine } from "json-logic-engine";
import { Engine } from "json-rules-engine";
import type * as SpendCap from "../../generated/ts/spend-cap.ts";
import { Random } from "../../generator/fuzz/values.ts";
import { type Contender, importGenerated, nanosPerCall } from "../in-process.ts";
import { printTable, ROOT } from "../measure.ts";
import { zenTable } from "../zen.ts";

interface Window {
  readonly used_pct: number | null;
  readonly cap_pct: number | null;
}

interface Account {
  readonly snapshot: SpendCap.Reading;
  readonly caps: SpendCap.Caps;
}

function randomWindow(random: Random): Window {
  const used = random.chance(0.5) ? random.int(0, 100) : random.int(0, 400) / 4;
  return { used_pct: random.chance(0.1) ? null : used, cap_pct: random.chance(0.1) ? null : random.int(1, 100) };
}

function randomAccount(random: Random): Account {
  const [short, long] = [randomWindow(random), randomWindow(random)];
  const snapshot = {
    primary_used_pct: short.used_pct,
    secondary_used_pct: long.used_pct,
    primary_reset_at: null,
    secondary_reset_at: 1786365653,
    checked_at: 1786000000,
  };
  return {
    snapshot,
    caps: { ...(short.cap_pct && { "5h": short.cap_pct }), ...(long.cap_pct && { "7d": long.cap_pct }) },
  };
}

/** Through JSON, as real inputs come. */
const parsed = <T>(make: () => T): T[] => JSON.parse(JSON.stringify(Array.from({ length: 4096 }, make)));

const byHand = (used: number | null | undefined, cap: number | null | undefined): boolean =>
  used != null && cap != null && 100 - used <= cap;

function windowsByHand({ snapshot, caps }: Account): string[] {
  const capped: string[] = [];
  if (byHand(snapshot.primary_used_pct, caps["5h"])) capped.push("5h");
  if (byHand(snapshot.secondary_used_pct, caps["7d"])) capped.push("7d");
  if (byHand(snapshot.monthly_used_pct, caps["30d"])) capped.push("30d");
  return capped;
}

const logicRule = (used: string, cap: string): object => ({
  and: [
    { "!==": [{ var: used }, null] },
    { "!==": [{ var: cap }, null] },
    { "<=": [{ "-": [100, { var: used }] }, { var: cap }] },
  ],
});

const compiled = <I>(rule: object): Contender<I> => ({
  name: "json-logic-engine, compiled",
  ask: new LogicEngine().build(rule) as (input: I) => unknown,
});

function rulesEngine(): Contender<Window> {
  const present = ["used_pct", "cap_pct"].map((fact) => ({ fact, operator: "notEqual", value: null }));
  const all = [...present, { fact: "left", operator: "lessThanInclusive", value: { fact: "cap_pct" } }];
  const engine = new Engine([{ conditions: { all }, event: { type: "breached" } }]);
  engine.addFact("left", async (_, almanac) => 100 - (await almanac.factValue<number>("used_pct")));
  return {
    name: "json-rules-engine",
    async: true,
    ask: async (input) => (await engine.run({ ...input })).events.length > 0,
  };
}

function zen(): Contender<Window> {
  const rows = [
    ["null", "", "", "false"],
    ["", "null", "", "false"],
    ["", "", "<= cap_pct", "true"],
    ["", "", "", "false"],
  ];
  const decision = new ZenEngine().createDecision(zenTable(["cap_pct", "used_pct", "100 - (used_pct ?? 0)"], rows));
  return { name: "GoRules ZEN", async: true, ask: async (input) => (await decision.evaluate(input)).result.out };
}

/** Cedar has no fractions and no null, so it gets hundredths, and absent keys. */
async function cedar(): Promise<Contender<Window>> {
  setFlagsFromString("--no-turbo-inline-js-wasm-calls");
  const engine = await import("@cedar-policy/cedar-wasm/nodejs");
  const when = "context has used && context has cap && 10000 - context.used <= context.cap";
  engine.preparsePolicySet("caps", { staticPolicies: `permit(principal, action, resource) when { ${when} };` });
  const request = {
    principal: { type: "User", id: "a" },
    action: { type: "Action", id: "a" },
    resource: { type: "Account", id: "a" },
    entities: [],
    preparsedPolicySetId: "caps",
  };
  const ask = ({ used_pct, cap_pct }: Window): boolean => {
    const context = {
      ...(used_pct !== null && { used: used_pct * 100 }),
      ...(cap_pct !== null && { cap: cap_pct * 100 }),
    };
    const answer = engine.statefulIsAuthorized({ ...request, context });
    return answer.type === "success" && answer.response.decision === "allow";
  };
  return { name: "Cedar (wasm)", ask };
}

async function race<I>(
  title: string,
  inputs: readonly I[],
  generated: (input: I) => unknown,
  hand: (input: I) => unknown,
  peers: readonly Contender<I>[],
): Promise<void> {
  const nanos = await nanosPerCall(
    [{ name: "policygen", ask: generated }, { name: "by hand, no input checks", ask: hand }, ...peers],
    inputs,
    inputs.map((input) => structuredClone(hand(input))),
  );
  printTable(
    [...nanos].map(([name, ns]) => ({
      [title]: name,
      "ns per call": ns,
      "times policygen's": ns / (nanos.get("policygen") as number),
    })),
  );
}

export async function run(): Promise<void> {
  const policy = await importGenerated<typeof SpendCap>(join(ROOT, "generated/ts/spend-cap.ts"));
  const random = new Random(1);
  console.log("Targets: json-logic-engine at 5 or more; by hand at 0.5 or more.\n");
  const windows = parsed(() => randomWindow(random));
  const peers = [compiled<Window>(logicRule("used_pct", "cap_pct")), rulesEngine(), zen(), await cedar()];
  await race("breached(window)", windows, policy.breached, (input) => byHand(input.used_pct, input.cap_pct), peers);

  const listed = (key: string, used: string): object => ({
    if: [logicRule(`snapshot.${used}`, `caps.${key}`), [key], []],
  });
  const fields = { "5h": "primary_used_pct", "7d": "secondary_used_pct", "30d": "monthly_used_pct" };
  const all = compiled<Account>({ merge: Object.entries(fields).map(([key, used]) => listed(key, used)) });
  const accounts = parsed(() => randomAccount(random));
  await race(
    "cappedWindows(snapshot, caps)",
    accounts,
    ({ snapshot, caps }) => policy.cappedWindows(snapshot, caps),
    windowsByHand,
    [all],
  );
}
