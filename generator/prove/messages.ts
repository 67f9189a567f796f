import type { Cuts } from "../cuts.ts";
import type { Diagnostic } from "../diagnostic.ts";
import { encode } from "../interpret/codec.ts";
import type { Row, TableFunc } from "../ir/policy.ts";
import { isScalar } from "../ir/type.ts";
import { type Box, gridOf } from "../solve/grid.ts";
import { cellText } from "./cells.ts";
import type { Witness } from "./explorer.ts";
import { inputText } from "./roots.ts";
import type { Cause, Gap, Overlap } from "./table.ts";

const quoted = (row: Row): string => JSON.stringify(row.name);

/** The input, and what the columns make of it wherever they are not just inputs. */
function inputOf(table: TableFunc, witness: Witness): string {
  const { root, columns } = witness;
  const derived = table.body.columns.flatMap(({ label, variable, exact }, at) =>
    root.name === table.name && root.inputs.some(({ name }) => name === label)
      ? []
      : [`${label} is ${JSON.stringify(encode((exact ?? variable).type, columns[at] ?? null))}`],
  );
  const asked = root.name === table.name ? "" : ` to ${root.name}`;
  return `the input ${inputText(witness)}${asked}${derived.length > 0 ? `, where ${derived.join(" and ")}` : ""}`;
}

function cellsOf({ body }: TableFunc, box: Box): string {
  return gridOf(body)
    .axes.map((axis, column) =>
      isScalar(axis.type) ? cellText(axis.setOf(box[column] as Cuts<number>), axis.type) : "-",
    )
    .join(" | ");
}

export function gap(table: TableFunc, { witness, box }: Gap): Diagnostic {
  return {
    severity: "finding",
    span: table.body.span,
    code: "gap",
    message: `gap in ${table.name}: no row matches ${inputOf(table, witness)}`,
    help: `add a row ${box ? `with the cells ${cellsOf(table, box)}` : "for it"}, or an otherwise row`,
  };
}

export function undecidedGap(table: TableFunc): Diagnostic {
  return {
    severity: "finding",
    span: table.body.span,
    code: "undecided-gap",
    message: `could not decide whether ${table.name} has a gap`,
    help: "add an otherwise row, or pair each test with its exact opposite",
  };
}

const ORDER_REMEDY = "set hit: FIRST to let the earlier row win";

export function overlap(table: TableFunc, { first, second, witness }: Overlap): Diagnostic {
  const rows = `rows ${quoted(first)} and ${quoted(second)}`;
  const verb = table.body.hit === "ANY" ? "give different answers for" : "both match";
  return {
    severity: "finding",
    span: second.span,
    code: witness ? "overlap" : "undecided-overlap",
    message: witness
      ? `overlap in ${table.name}: ${rows} ${verb} ${inputOf(table, witness)}`
      : `could not decide whether ${rows} of ${table.name} ${verb} some input`,
    help: `${witness ? "narrow one of them" : "tell them apart by a constant cell"}, or ${ORDER_REMEDY}`,
    related: [{ span: first.span, message: "the other row" }],
  };
}

export function undecidedOverlaps(table: TableFunc): Diagnostic {
  return {
    severity: "finding",
    span: table.body.span,
    code: "undecided-overlap",
    message: `could not decide whether rows of ${table.name} overlap: too many pairs have to be compared`,
    help: `split the table, or ${ORDER_REMEDY}`,
  };
}

export function deadRow(table: TableFunc, row: Row, cause: Cause): Diagnostic {
  const lead = `row ${quoted(row)} of ${table.name} can never fire`;
  const keep = `list it under unreachable: [${quoted(row)}]`;
  const finding = { severity: "finding", code: "dead-row", span: row.span } as const;
  if (cause === "unknown") return { ...finding, message: lead, help: `remove it, or ${keep}` };
  if (cause === "cells") {
    const message = `${lead}: no input makes all of its cells match`;
    return { ...finding, message, help: `correct its cells, remove it, or ${keep}` };
  }
  if ("cell" in cause) {
    const { label } = table.body.columns[row.cells.indexOf(cause.cell)] ?? {};
    const message = `${lead}: ${label} never matches ${cause.cell.text}`;
    return { ...finding, span: cause.cell.span, message, help: `correct the cell, remove the row, or ${keep}` };
  }
  const winner = cause.taken.fired[0] as Row;
  const remedy = table.body.hit === "PRIORITY" ? "narrow the rows that outrank it" : "move it up";
  return {
    ...finding,
    message: `${lead}: other rows take all that it matches, as ${quoted(winner)} takes ${inputOf(table, cause.taken)}`,
    help: `${remedy}, remove it, or ${keep}`,
    related: [{ span: winner.span, message: "this row wins" }],
  };
}

export function notUnreachable(table: TableFunc, row: Row, witness: Witness | undefined): Diagnostic {
  return {
    severity: "finding",
    span: row.span,
    message: `row ${quoted(row)} of ${table.name} is listed as unreachable, but it fires${witness ? ` on ${inputOf(table, witness)}` : ""}`,
    help: "take it off the list, or correct the rows",
  };
}

export function undecidedRow(table: TableFunc, row: Row): Diagnostic {
  return {
    severity: "note",
    span: row.span,
    message: `could not decide whether row ${quoted(row)} of ${table.name} can fire`,
    help: "an example that fires it settles this",
  };
}

export function more(table: TableFunc, severity: Diagnostic["severity"], what: string): Diagnostic {
  return {
    severity,
    span: table.body.span,
    message: `in ${table.name}, ${what}`,
    help: "deal with those shown, and check again",
  };
}
