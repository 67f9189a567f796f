/** Races for a harness's runs until its budget is spent, and prints how many it won. */
import { once } from "node:events";
import { decide } from "../../runtime/budgets/admission/admission.ts";
import { periodsAt } from "../../runtime/budgets/admission/situation.ts";
import type { Harness } from "../../runtime/budgets/config/config.ts";
import { loadConfig } from "../../runtime/budgets/config/load.ts";
import { openLedger } from "../../runtime/budgets/ledger/ledger.ts";

const [configPath, folder, nowText] = process.argv.slice(2);
const [config, nowMs] = [loadConfig(configPath), Number(nowText)];
const harness = config.harnesses.get("job") as Harness;
const periods = periodsAt(config, nowMs);
await import(
  config.databaseUrl ? "../../runtime/budgets/ledger/postgres.ts" : "../../runtime/budgets/ledger/sqlite.ts"
);
console.log("ready");
await once(process.stdin, "data");

// After the signal, so that they race to create the tables too.
const ledger = await openLedger({ url: config.databaseUrl, host: `racer${process.pid}`, folder });
let won = 0;
for (;;) {
  const facts = await ledger.facts(["job"], periods);
  const { state } = facts.harness("job");
  if (
    decide({ config, harness, facts, state, host: ledger.host, nowMs, accounts: [], live: new Map() }).action !==
    "admit"
  )
    break;
  // Between the decision and its record, where a race would do its harm.
  await new Promise((resolve) => setTimeout(resolve, Math.random() * 20));
  const record = { key: `${process.pid}_${won}`, harness: "job", trigger: "manual", atMs: nowMs };
  if ((await ledger.admit(facts, { ...record, override: false, slot: true, group: null })) !== null) won++;
}
await ledger.close();
console.log(won);
