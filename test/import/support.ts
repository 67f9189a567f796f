import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { compileSources } from "../../generator/compile.ts";
import { type Diagnostic, locate, PolicyError } from "../../generator/diagnostic.ts";
import { type ImportOptions, importDraft } from "../../generator/import/import.ts";
import { openText } from "../../generator/import/open.ts";
import { decide } from "../../generator/interpret/decide.ts";
import { verify } from "../../generator/verify.ts";
import { scratch } from "../support/cli.ts";

export function compile(schema: unknown, decisions: string, name = "sample") {
  return compileSources({
    name,
    schemaFile: { path: "schema.json", text: typeof schema === "string" ? schema : JSON.stringify(schema) },
    decisionsFile: { path: "decisions.yaml", text: decisions },
  });
}

const placed = (one: Diagnostic) => `${locate(one.span).line}:${locate(one.span).column} ${one.message}`;

/** Imports a file, and proves what would be written from its text alone. */
export function imported(name: string, content: string | Uint8Array, options: ImportOptions = {}, beside = {}) {
  const path = join(scratch(beside), name);
  writeFileSync(path, content);
  const { texts, notes, findings } = importDraft(openText(path, Buffer.from(content), options)(options), options);
  const policy = compile(texts.schema, texts.decisions);
  if (findings.length === 0) verify(policy);
  return {
    ...texts,
    policy,
    notes: notes.map(placed).join("\n"),
    findings: findings.map(placed),
    inputs: JSON.parse(texts.schema).properties,
    ask(input: unknown, decision = policy.decisions.at(-1)?.name) {
      const found = policy.decisions.find((one) => one.name === decision);
      if (!found) throw new Error(`no decision ${decision}`);
      const answer = decide(found, input);
      return "value" in answer ? answer.value : answer;
    },
  };
}

/** Each fault as `line:column message`. */
export function refusals(...args: Parameters<typeof imported>) {
  try {
    imported(...args);
  } catch (error) {
    if (error instanceof PolicyError) return error.diagnostics.map(placed);
    throw error;
  }
  return [];
}

const escaped = (text: string) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
export const text = (feel: string) => `<text>${escaped(feel)}</text>`;
export const literal = (feel: string) => `<literalExpression>${text(feel)}</literalExpression>`;
export const column = (feel: string, typeRef = "", more = "") =>
  `<input><inputExpression typeRef="${typeRef}">${text(feel)}</inputExpression>${more}</input>`;
export const rule = (tests: string[], ...results: string[]) =>
  `<rule>${tests.map((one) => `<inputEntry>${text(one)}</inputEntry>`).join("")}${results.map((one) => `<outputEntry>${text(one)}</outputEntry>`).join("")}</rule>`;
export const input = (name: string, typeRef: string) =>
  `<inputData id="${name}" name="${name}"><variable name="${name}" typeRef="${typeRef}"/></inputData>`;
export const decision = (name: string, ...content: string[]) =>
  `<decision id="${name}" name="${name}">${content.join("\n")}</decision>`;
export const table = (attributes: string, ...content: string[]) =>
  `<decisionTable ${attributes}>${content.join("\n")}</decisionTable>`;

/** A DMN 1.3 file whose first element is on line 2. */
export const model = (...elements: string[]) =>
  `<definitions xmlns="https://www.omg.org/spec/DMN/20191111/MODEL/" name="m" namespace="urn:m">\n${elements.join("\n")}\n</definitions>`;
