import { compileSources } from "../../generator/compile.ts";
import { PolicyError } from "../../generator/diagnostic.ts";
import { decide } from "../../generator/interpret/decide.ts";
import { explain } from "../../generator/interpret/explain.ts";
import type { Decision } from "../../generator/ir/policy.ts";

/** JSON is YAML too, so `decisions` may be either text or data. */
export function policyFiles(schema: unknown, decisions: unknown) {
  const text = (content: unknown) => (typeof content === "string" ? content : JSON.stringify(content, null, 1));
  return { "schema.json": text(schema), "decisions.yaml": text(decisions) };
}

export function compile(schema: unknown, decisions: unknown, name = "sample") {
  const files = policyFiles(schema, decisions);
  return compileSources({
    name,
    schemaFile: { path: "schema.json", text: files["schema.json"] },
    decisionsFile: { path: "decisions.yaml", text: files["decisions.yaml"] },
  });
}

/** A schema with these inputs, all required but those that may be null. */
export function inputs(properties: Record<string, object>) {
  const required = Object.keys(properties).filter((name) => !/"null"|"const"/.test(JSON.stringify(properties[name])));
  return { type: "object", properties, required };
}

export function ask(policy: ReturnType<typeof compile>, name: string, input: unknown = {}) {
  const decision = policy.decisions.find((one) => one.name === name);
  if (!decision) throw new Error(`no decision ${name}`);
  const answer = decide(decision, input);
  return "value" in answer ? answer.value : answer;
}

/** The rows that the interpreter sees fire. */
export function firedRows(decision: Decision, input: unknown) {
  return explain(decision, input).tables.flatMap(({ table, fired }) => fired.map((row) => ({ table, row })));
}

/** What a faulty policy is told. */
export function faultsOf(schema: unknown, decisions: unknown) {
  try {
    compile(schema, decisions);
  } catch (error) {
    if (error instanceof PolicyError) return error;
    throw error;
  }
  throw new Error("the policy was accepted");
}
