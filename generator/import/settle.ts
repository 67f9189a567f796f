import type { Diagnostic } from "../diagnostic.ts";
import type { Policy } from "../ir/policy.ts";
import { silentNulls } from "../prove/nulls.ts";
import { type TableProof, tableProofs } from "../prove/prove.ts";
import type { Progress } from "../verify.ts";
import { atSource, sourceTable } from "./compiler.ts";
import { addNote, type Draft, otherwiseRow } from "./draft.ts";
import { bandGaps } from "./gaps.ts";

const MAX_DEAD_ROWS_NAMED = 10;
const MAX_GAPS_NAMED = 10;

const overlapsIn = ({ diagnostics }: TableProof): Diagnostic[] =>
  diagnostics.filter(({ code }) => code === "overlap" || code === "undecided-overlap");

/** Where the source names no hit policy, rows that overlap are read from the top. Says whether that applied. */
function orderRows(draft: Draft, proof: TableProof): boolean {
  const table = sourceTable(proof.table);
  const [overlap] = overlapsIn(proof);
  if (!overlap || !table.hitAssumed) return false;
  table.hit = "FIRST";
  addNote(
    draft,
    atSource(overlap).span,
    `the hit policy is FIRST, as rows may match together: ${overlap.message}`,
    "choose another with --hit",
  );
  return true;
}

/** Writes the row that DMN implies for a gap. Says whether there was one. */
function closeGap(draft: Draft, proof: TableProof): boolean {
  if (!proof.hasGap) return false;
  const table = sourceTable(proof.table);
  const { rows, columns, span } = table;
  const isWhole = (column: number): boolean => {
    const type = proof.table.body.columns[column]?.value.type;
    return type?.kind === "number" && type.scale === 0;
  };
  for (const { span, message } of bandGaps(table, isWhole).slice(0, MAX_GAPS_NAMED))
    addNote(
      draft,
      span,
      message,
      "close it, as in (5..20] after [0..5]; if only whole numbers occur, make the input an integer",
    );
  const gaps = proof.diagnostics.filter(({ code }) => code === "gap").map(({ message }) => message);
  // Any input may be null, so a gap among real values is the one worth showing.
  const gap = gaps.find((message) => !/\bnull\b/.test(message)) ?? gaps[0] ?? `${proof.table.name} may have a gap`;
  rows.push(otherwiseRow(columns.length, [{ text: "null", span }], span));
  addNote(draft, span, `${gap}; an otherwise row now gives null, as DMN does`);
  return true;
}

function listDeadRows(draft: Draft, proof: TableProof): void {
  const { rows, unreachable } = sourceTable(proof.table);
  for (const name of proof.deadRows) unreachable.add(name);
  const dead = rows.filter(({ name }) => unreachable.has(name));
  for (const [index, { name, span }] of dead.slice(0, MAX_DEAD_ROWS_NAMED).entries()) {
    const more =
      index === MAX_DEAD_ROWS_NAMED - 1 && dead.length > index + 1 ? `, as are ${dead.length - index - 1} more` : "";
    addNote(draft, span, `row ${JSON.stringify(name)} can never fire, so it is listed under unreachable${more}`);
  }
}

function acceptNulls(draft: Draft, policy: Policy): void {
  for (const one of silentNulls(policy)) {
    draft.acceptedNulls.push(one.step);
    const help = "if that is not meant, give it a value with get or else, and take it off the list";
    addNote(draft, atSource(one).span, `${one.message}; it is listed under accept_null`, help);
  }
}

/** Amends the draft until its proof holds. What is left are overlaps that the hit policy forbids. */
export function settle(
  draft: Draft,
  compile: () => Policy,
  progress?: Progress,
): { policy: Policy; findings: Diagnostic[] } {
  for (;;) {
    const proofs = tableProofs(compile(), progress);
    const reordered = proofs.filter((proof) => orderRows(draft, proof));
    const closed = proofs.filter((proof) => closeGap(draft, proof));
    // A new null may open a gap in a table that reads it, or bring one of its rows to life.
    if (reordered.length > 0 || (closed.length > 0 && proofs.length > 1)) continue;
    for (const proof of proofs) listDeadRows(draft, proof);
    progress?.("looking for silent nulls");
    acceptNulls(draft, compile());
    return { policy: compile(), findings: proofs.flatMap(overlapsIn).map(atSource) };
  }
}
