import { type Diagnostic, placeKey } from "../diagnostic.ts";
import type { Policy, Row, TableFunc } from "../ir/policy.ts";
import type { Placed } from "../solve/grid.ts";
import { Explorer } from "./explorer.ts";
import * as say from "./messages.ts";
import { MAX_OVERLAPS, TableProver } from "./table.ts";

/** What the proof found in one table as it is written, over all of its uses. */
export interface TableProof {
  readonly table: TableFunc;
  /** Some input matches no row, or that could not be ruled out. Always false with `otherwise` or several hits. */
  readonly hasGap: boolean;
  /** Names of rows that overlap against the hit policy, or may. At most 20 pairs. */
  readonly overlaps: readonly (readonly [string, string])[];
  /** Every row that is proven never to fire, whether or not `unreachable` lists it. */
  readonly deadRows: readonly string[];
  readonly diagnostics: readonly Diagnostic[];
}

const MAX_ROW_FINDINGS = 20;

/** A table in a function with untyped parameters has one prover for each set of types that it is called with. */
type Provers = readonly [TableProver, ...TableProver[]];

function proveGaps(table: TableFunc, provers: Provers): Diagnostic[] {
  const { multi, otherwise } = table.body;
  if (multi && !otherwise?.unreachable) return [];
  if (otherwise && !otherwise.unreachable) return [];
  let decided = true;
  for (const prover of provers) {
    const gaps = prover.gaps();
    const [first] = gaps.found;
    if (first && otherwise) return [say.notUnreachable(table, otherwise, first.witness)];
    if (first) return gaps.found.map((gap) => say.gap(prover.table, gap));
    decided &&= gaps.decided;
  }
  return decided || otherwise ? [] : [say.undecidedGap(table)];
}

function proveOverlaps(table: TableFunc, provers: Provers): { pairs: [string, string][]; diagnostics: Diagnostic[] } {
  const pairs = new Map<string, { names: [string, string]; diagnostic: Diagnostic }>();
  let decided = true;
  for (const prover of provers) {
    const overlaps = prover.overlaps();
    decided &&= overlaps.decided;
    for (const overlap of overlaps.found) {
      const names: [string, string] = [overlap.first.name, overlap.second.name];
      const key = JSON.stringify(names);
      if (overlap.witness || !pairs.has(key)) pairs.set(key, { names, diagnostic: say.overlap(prover.table, overlap) });
    }
  }
  const found = [...pairs.values()].slice(0, MAX_OVERLAPS);
  const diagnostics = found.map(({ diagnostic }) => diagnostic);
  if (found.length === MAX_OVERLAPS)
    diagnostics.push(say.more(table, "note", `the search for overlaps stopped at ${MAX_OVERLAPS}`));
  else if (!decided) diagnostics.push(say.undecidedOverlaps(table));
  return { pairs: found.map(({ names }) => names), diagnostics };
}

function proveRows(table: TableFunc, provers: Provers): { dead: string[]; diagnostics: Diagnostic[] } {
  // For each row's name, a use in which it fires; else null if some use is undecided.
  const living = new Map<string, { prover: TableProver; placed: Placed } | null>();
  for (const prover of provers) {
    prover.liveness().forEach((alive, order) => {
      const placed = prover.grid.rows[order] as Placed;
      if (alive !== false && !living.get(placed.row.name))
        living.set(placed.row.name, alive ? { prover, placed } : null);
    });
  }
  const diagnostics: Diagnostic[] = [];
  const report = <T>(
    all: readonly T[],
    severity: Diagnostic["severity"],
    what: string,
    describe: (one: T) => Diagnostic,
  ): void => {
    diagnostics.push(...all.slice(0, MAX_ROW_FINDINGS).map(describe));
    if (all.length > MAX_ROW_FINDINGS)
      diagnostics.push(say.more(table, severity, `${all.length - MAX_ROW_FINDINGS} more rows ${what}`));
  };
  const [first] = provers;
  const { rows } = first.grid;
  const dead = rows.filter(({ row }) => !living.has(row.name));
  report(
    dead.filter(({ row }) => !row.unreachable),
    "finding",
    "can never fire",
    (placed) => say.deadRow(table, placed.row, first.causeOfDeath(placed)),
  );
  const revived = rows.flatMap(({ row }) => (row.unreachable && living.get(row.name)) || []);
  report(revived, "finding", "are listed as unreachable but can fire", ({ prover, placed }) =>
    say.notUnreachable(table, placed.row, prover.firing(placed)),
  );
  const undecided = table.body.rows.filter(({ name }) => living.get(name) === null);
  report(undecided, "note", "may or may not fire", (row: Row) => say.undecidedRow(table, row));
  return { dead: dead.map(({ row }) => row.name), diagnostics };
}

/** Each table as it is written, with a prover for each of its uses. */
function proversOf(policy: Policy, explorer: Explorer): [TableFunc, Provers][] {
  const written = new Map<string, TableProver[]>();
  for (const table of policy.tables) {
    // Through a YAML alias, one text may be the table of several owners, each with its own hit policy.
    const key = `${placeKey(table.body.span)} ${table.name}`;
    written.set(key, [...(written.get(key) ?? []), new TableProver(table, explorer)]);
  }
  return Array.from(written.values(), (provers) => [(provers[0] as TableProver).table, provers as unknown as Provers]);
}

/** Only the gaps and overlaps: the findings that leave a policy without one answer for each input. */
export function ambiguities(policy: Policy): Diagnostic[] {
  return proversOf(policy, new Explorer(policy)).flatMap(([table, provers]) => [
    ...(table.body.otherwise ? [] : proveGaps(table, provers)),
    ...proveOverlaps(table, provers).diagnostics,
  ]);
}

/** Looks for gaps, forbidden overlaps and dead rows in every table. */
export function tableProofs(
  policy: Policy,
  progress?: (doing: string) => void,
  explorer = new Explorer(policy),
): TableProof[] {
  explorer.runExamples();
  // Later tables come first, as an input that fires one of their rows also fires rows of the tables that they use.
  return proversOf(policy, explorer)
    .reverse()
    .map(([table, provers]) => {
      progress?.(`looking for gaps in ${table.name}`);
      const gaps = proveGaps(table, provers);
      progress?.(`looking for overlaps in ${table.name}`);
      const overlaps = proveOverlaps(table, provers);
      progress?.(`looking for dead rows in ${table.name}`);
      const rows = proveRows(table, provers);
      return {
        table,
        hasGap: gaps.length > 0 && !table.body.otherwise,
        overlaps: overlaps.pairs,
        deadRows: rows.dead,
        diagnostics: [...gaps, ...overlaps.diagnostics, ...rows.diagnostics],
      };
    })
    .reverse();
}

export function proveTables(policy: Policy, progress?: (doing: string) => void, explorer?: Explorer): Diagnostic[] {
  return tableProofs(policy, progress, explorer).flatMap(({ diagnostics }) => diagnostics);
}
