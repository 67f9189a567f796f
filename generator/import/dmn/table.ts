import { isMultiHit } from "../../check/hit-policy.ts";
import { Fault } from "../../diagnostic.ts";
import { feelName } from "../../feel/print.ts";
import { type Feel, literalsIn } from "../../foreign/feel.ts";
import { HIT_POLICY_HELP, isRanked, parseHitPolicy } from "../../foreign/hit-policy.ts";
import { rowNames } from "../../foreign/row-names.ts";
import type { Rule } from "../../foreign/sheet/rules.ts";
import type { HitPolicy } from "../../ir/policy.ts";
import { checkRowCount } from "../../load/table-text.ts";
import {
  addNote,
  type Body,
  type DraftColumn,
  type DraftOutput,
  type DraftTable,
  otherwiseRow,
  type Shape,
} from "../draft.ts";
import { converted, convertedValue, convertsOutputs, isCamunda } from "./engine.ts";
import { Untranslatable } from "./juel.ts";
import { type Reading, readCell, readFeel } from "./text.ts";
import { listedValues } from "./types.ts";
import { attribute, child, children, description, type Element, extension } from "./xml.ts";

function readHit(table: Element): HitPolicy {
  const policy = attribute(table, "hitPolicy") ?? "UNIQUE";
  const written = /^collect$/i.test(policy) ? `${policy} ${attribute(table, "aggregation") ?? ""}`.trim() : policy;
  const hit = parseHitPolicy(written);
  if (!hit) throw new Fault(table.span, `${JSON.stringify(written)} is no hit policy`, HIT_POLICY_HELP);
  return hit;
}

function readColumn(input: Element, isUnused: () => boolean, reading: Reading): DraftColumn {
  const { model, types } = reading;
  const expression = child(input, "inputExpression");
  const variable = extension(input, "inputVariable");
  const feel = readFeel(expression ?? input, "", reading);
  // An unfinished Camunda column has only a label or a variable.
  const standIn = variable ?? attribute(input, "label");
  if (!feel.text && isUnused()) return { feel: { text: "null", span: input.span }, shape: {} };
  if (!feel.text && !standIn) throw new Fault(input.span, "this input column has no expression");
  const shape = types.of(expression, model);
  if (model.engine === "flowable" && shape.kind === "boolean") shape.fallback = false;
  return {
    feel: feel.text ? feel : { text: feelName(standIn ?? ""), span: input.span },
    // Camunda's engines take a column's listed values for suggestions.
    shape: isCamunda(model.engine) ? shape : types.constrain(shape, child(input, "inputValues")),
    variable: variable ?? (isCamunda(model.engine) ? "cellInput" : undefined),
  };
}

function readOutputs(table: Element, hit: HitPolicy, owner: Element | undefined, reading: Reading): DraftOutput[] {
  const { model, types } = reading;
  const outputs = children(table, "output");
  if (outputs.length === 0) throw new Fault(table.span, "this table has no output");
  return outputs.map((output) => {
    const sole =
      outputs.length === 1 ? (attribute(table, "outputLabel") ?? attribute(owner, "name") ?? "result") : undefined;
    const name = attribute(output, "name") ?? sole ?? attribute(output, "label");
    if (!name) throw new Fault(output.span, "this output has no name", "each of several outputs needs one");
    const type = types.exact(output, model);
    if (!isRanked(hit)) return { name, type };
    const listed = child(output, "outputValues");
    const typed = type ? [] : [output, table, owner].map((element) => types.ranking(element, name, model));
    if (child(listed, "text")?.text && !listedValues(listed)) {
      throw new Fault(
        child(listed, "text")?.span ?? output.span,
        "these output values rank the rows, so they must be constants",
      );
    }
    const conversion = convertsOutputs(model.engine) ? types.of(output, model) : {};
    const ranking = listedValues(listed)?.map((value) => convertedValue(value, conversion));
    return { name, type, priority: ranking ?? typed.find(Boolean) };
  });
}

/** Editors make up identifiers such as `DecisionRule_0jn1k2c`, which say less than the row's number. */
function labelOf(rule: Element): string | undefined {
  const id = attribute(rule, "id");
  const isMadeUp = !id || /^_|[0-9a-f]{8}|\d{6}|_[01][0-9a-z]{6}$|^DecisionRule_/i.test(id);
  return attribute(rule, "label") ?? (isMadeUp ? undefined : id);
}

/** A table as far as its rules need to know it. */
interface Frame {
  readonly hit: HitPolicy;
  readonly columns: readonly DraftColumn[];
  readonly outputs: readonly DraftOutput[];
  /** The types that the engine converts each output's constants to. */
  readonly conversions: readonly Shape[];
}

/** In Flowable an output is a variable too, which the entries after it may read. */
function readResults(entries: readonly Element[], { hit, outputs, conversions }: Frame, reading: Reading): Feel[] {
  const results: Feel[] = [];
  for (const [index, entry] of entries.entries()) {
    const earlier = (name: string): string | undefined => {
      const at = reading.model.engine === "flowable" ? outputs.findIndex((output) => output.name === name) : -1;
      if (at >= index && isMultiHit(hit)) throw new Untranslatable(`the value that an earlier rule gave to ${name}`);
      return results[at] && `(${results[at].text})`;
    };
    results.push(converted(readFeel(entry, "null", reading, earlier), conversions[index] ?? {}));
  }
  return results;
}

const givesNothing = (rule: Element): boolean =>
  children(rule, "outputEntry").every((one) => !child(one, "text")?.text);

function readRule(rule: Element, name: string, frame: Frame, reading: Reading): Rule {
  const width = [frame.columns.length, frame.outputs.length];
  const tests = children(rule, "inputEntry");
  const results = children(rule, "outputEntry");
  if (tests.length !== width[0] || results.length !== width[1]) {
    const counts = `${tests.length} input and ${results.length} output entries`;
    throw new Fault(rule.span, `this rule has ${counts}, where its table has ${width[0]} and ${width[1]}`);
  }
  const notes = [description(rule), ...children(rule, "annotationEntry").map((entry) => child(entry, "text")?.text)];
  return {
    name,
    tests: tests.map((entry, index) => readCell(entry, frame.columns[index] as DraftColumn, reading)),
    results: readResults(results, frame, reading),
    note: notes.filter(Boolean).join("; ") || undefined,
    span: rule.span,
  };
}

/** Results are not checked at run time, so one that may be outside its output's values is named. */
function noteStrayResults(table: Element, rows: readonly Rule[], { conversions }: Frame, { draft }: Reading): void {
  for (const [index, output] of children(table, "output").entries()) {
    const listed = child(output, "outputValues");
    if (/^-?$/.test(child(listed, "text")?.text ?? "")) continue;
    const values = new Set([
      null,
      ...(listedValues(listed) ?? []).map((one) => convertedValue(one, conversions[index] ?? {})),
    ]);
    const results = new Map(rows.flatMap(({ results }) => results[index] ?? []).map((feel) => [feel.text, feel]));
    const stray = [...results.values()].find(({ text }) => !literalsIn(text, true)?.every((one) => values.has(one)));
    if (stray) addNote(draft, stray.span, `${stray.text} is given as it is: its output's values are not enforced`);
  }
}

/** `owner` is the variable that the table gives its value to. */
export function readTable(table: Element, owner: Element | undefined, reading: Reading): Body {
  let hit = readHit(table);
  const rules = children(table, "rule");
  checkRowCount(rules.length, table.span);
  const isUnused = (index: number): boolean =>
    rules.every((rule) => /^-?$/.test(child(children(rule, "inputEntry")[index], "text")?.text ?? ""));
  const columns = reading.faults.each(children(table, "input"), (input, index) =>
    readColumn(input, () => isUnused(index), reading),
  );
  const outputs = readOutputs(table, hit, owner, reading);
  if (isRanked(hit) && !outputs.some(({ priority }) => priority)) {
    hit = hit === "PRIORITY" ? "FIRST" : "RULE ORDER";
    addNote(
      reading.draft,
      table.span,
      `no output lists its values, so all rows rank alike and the hit policy is ${hit}`,
    );
  }
  const names = rowNames(rules.map(labelOf));
  const converts = convertsOutputs(reading.model.engine);
  // A sum of text would be an error there, so its type is only the editor's default.
  const conversions =
    converts && !hit.startsWith("COLLECT ")
      ? children(table, "output").map((one) => reading.types.of(one, reading.model))
      : [];
  const skipped = new Set(converts && isMultiHit(hit) ? rules.filter(givesNothing) : []);
  for (const { span } of skipped)
    addNote(reading.draft, span, "this rule has no output, so it is left out, as its engine does");
  const frame = { hit, columns, outputs, conversions };
  const rows = reading.faults
    .each(rules, (rule, index) => readRule(rule, names[index] ?? "", frame, reading))
    .filter((_, index) => !skipped.has(rules[index] as Element));
  noteStrayResults(table, rows, frame, reading);
  const entries = children(table, "output").map((output) => child(output, "defaultOutputEntry"));
  const first = entries.find((entry) => child(entry, "text")?.text);
  const body: DraftTable = { kind: "table", hit, columns, outputs, rows, unreachable: new Set(), span: table.span };
  if (!first && rows.length > 0) return body;
  if (!first) {
    addNote(reading.draft, table.span, "this table has no rules, so no input matches it");
    const text = hit === "COLLECT COUNT" ? "0" : /COLLECT$|ORDER/.test(hit) ? "[]" : "null";
    return { kind: "expression", feel: { text, span: table.span } };
  }
  const defaults = entries.map(
    (entry): Feel => (entry ? readFeel(entry, "null", reading) : { text: "null", span: first.span }),
  );
  if (hit !== "COLLECT COUNT") return { ...body, rows: [...rows, otherwiseRow(columns.length, defaults, first.span)] };
  // An `otherwise` row would count as one hit, where DMN's default stands for the count itself.
  const feel = { text: `if matching rules = 0 then ${defaults[0]?.text} else matching rules`, span: first.span };
  return { kind: "context", entries: new Map([["matching rules", body]]), result: { kind: "expression", feel } };
}
