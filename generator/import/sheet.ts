import { basename, extname } from "node:path";
import { Faults, type Span, spanAt } from "../diagnostic.ts";
import { feelName } from "../feel/print.ts";
import { literalsIn, usesOnly } from "../foreign/feel.ts";
import { isRanked } from "../foreign/hit-policy.ts";
import { type Heading, having, type Layout, type Row, readLayout } from "../foreign/sheet/header.ts";
import {
  type ColumnTypes,
  findTable,
  type ReadingOptions,
  readHit,
  readRows,
  setting,
} from "../foreign/sheet/rules.ts";
import type { Sheet } from "../foreign/sheet/sheet.ts";
import { isHeadedTotal } from "../foreign/sheet/totals.ts";
import type { HitPolicy } from "../ir/policy.ts";
import type { Json } from "../ir/type.ts";
import { addNote, type Draft, type DraftOutput, type DraftTable, emptyDraft, type Keywords } from "./draft.ts";
import { builtInShape, parseKeywords } from "./shape.ts";

export interface SheetOptions extends ReadingOptions {
  /** The last is the decision's name. The default is the sheet's own, or else the file's. */
  readonly decision?: readonly string[] | undefined;
  /** The first output's values, highest first, with commas between. */
  readonly priority?: string | undefined;
  readonly hit?: HitPolicy | undefined;
}

/** The `# input` or `# output` rows: a name, and JSON that describes it. */
function declarations(layout: Layout, key: string, faults: Faults): Map<string, { keywords: Keywords; span: Span }> {
  const found = new Map<string, { keywords: Keywords; span: Span }>();
  for (const { values } of layout.settings.filter((one) => one.key === key)) {
    const [name, json] = values;
    const keywords = json && faults.attempt(() => parseKeywords(json.text, json.span));
    if (name && keywords) found.set(name.text, { keywords, span: json.span });
  }
  return found;
}

function readOutputs(layout: Layout, ranking: string | undefined, faults: Faults): DraftOutput[] {
  const ranked = ranking && (literalsIn(ranking, true) ?? ranking.split(",").map((value) => value.trim()));
  const declared = declarations(layout, "output", faults);
  return having(layout, "output").map(({ name }, index) => {
    const { type, priority } = declared.get(name)?.keywords ?? {};
    return {
      name,
      type: type ? { exact: type as Keywords } : undefined,
      priority: ranked && index === 0 ? ranked : Array.isArray(priority) ? (priority as Json[]) : undefined,
    };
  });
}

function noteLayout(draft: Draft, layout: Layout, rules: readonly Row[]): void {
  const total = rules.findLast(isHeadedTotal)?.[0];
  if (total) addNote(draft, total.span, "this row is taken for a rule", "remove it if it is a total");
  for (const span of layout.titles.slice(0, 1)) addNote(draft, span, "the rows above the header are taken for a title");
  for (const { role, name, span } of layout.headings) {
    const quoted = JSON.stringify(name);
    if (role === "output" && layout.outputAssumed) {
      addNote(
        draft,
        span,
        `${quoted} is taken for the only output`,
        "name others with --output, or head them out:name",
      );
    } else if (role === "name" && /^(id|no|name)$/i.test(name)) {
      addNote(draft, span, `${quoted} is taken for the rows' names`, `if it is an input, head it in:${name}`);
    } else if (role === "note" && !layout.settings.some(({ key }) => key === "input")) {
      addNote(
        draft,
        span,
        `${quoted} is kept as comments`,
        `if it is an input or an output, head it in:${name} or out:${name}`,
      );
    }
  }
}

/** The types that the headings give. */
function headedTypes(draft: Draft): ColumnTypes {
  return {
    of({ type = "" }: Heading): string | undefined {
      const shape = builtInShape(type);
      return shape?.format ? "temporal" : shape?.kind;
    },
    onCodes({ name }: Heading, digits: number): void {
      const shape = draft.inputs.get(name)?.shape;
      if (shape) shape.allowed = { pattern: `^\\d{${digits}}$` };
    },
  };
}

/** One sheet as a policy with one table. */
export function draftSheet(sheet: Sheet, options: SheetOptions): Draft {
  const { file } = sheet;
  const layout = readLayout(sheet, spanAt(file, 0), options);
  const draft = emptyDraft();
  const topics = new Set<string>();
  const table = findTable(sheet, layout, options, (topic, cell, message, help) => {
    if (!topics.has(topic)) addNote(draft, cell.span, message, help);
    topics.add(topic);
  });
  const { grid, span } = table;
  const faults = new Faults();
  for (const [name, { keywords, span }] of declarations(layout, "input", faults)) {
    draft.inputs.set(name, {
      shape: { exact: { ...(keywords.type as Keywords) } },
      span,
      required: keywords.required === true,
    });
  }
  const declared = new Set(draft.inputs.keys());
  faults.throwIfAny();
  const inputs = having(grid, "input");
  const isFormula = ({ name }: Heading): boolean =>
    declared.size > 0 && !declared.has(name) && usesOnly(name, declared);
  for (const heading of inputs.filter((one) => !isFormula(one) && !declared.has(one.name))) {
    draft.inputs.set(heading.name, { shape: builtInShape(heading.type ?? "") ?? {}, span: heading.span });
  }

  const context = { ...table.context, names: new Set(draft.inputs.keys()) };
  const hit = options.hit ?? faults.attempt(() => readHit(layout));
  const body: DraftTable = {
    kind: "table",
    hit: hit ?? "UNIQUE",
    hitAssumed: !hit,
    columns: inputs.map((heading) => ({
      feel: { text: isFormula(heading) ? heading.name : feelName(heading.name), span: heading.span },
      shape: {},
    })),
    outputs: readOutputs({ ...layout, ...grid }, options.priority, faults),
    rows: readRows(grid, headedTypes(draft), context, faults),
    unreachable: new Set(),
    span,
  };
  if (isRanked(body.hit) && !body.outputs.some(({ priority }) => priority)) {
    faults.add(
      span,
      `${body.hit} needs an order of the output's values`,
      "give it, highest first: --priority high,medium,low",
    );
  }
  faults.throwIfAny();
  noteLayout(draft, { ...layout, outputAssumed: layout.outputAssumed && !table.isMatrix }, table.written);
  const stem = basename(file.path, extname(file.path));
  draft.definitions.push({
    name:
      options.decision?.at(-1) ??
      setting(layout, "decision")?.text ??
      (draft.inputs.has(stem) ? `${stem} table` : stem),
    description: setting(layout, "description")?.text,
    parameters: undefined,
    body,
    aliases: new Map(),
    span,
  });
  return draft;
}
