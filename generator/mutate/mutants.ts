import { Faults, type Span } from "../diagnostic.ts";
import { child, items, members, type Node, type Snippet, snippetOf } from "../ir/tree.ts";
import type { PolicyData } from "../load/policy.ts";
import { splitTable, type TableLine } from "../load/table-text.ts";
import { type Bound, boundsIn, type Edit, edited, type Kind, neighbours, nudged, type Slip, slipsIn } from "./edits.ts";

/** One small change to a policy. */
export interface Mutant {
  readonly kind: Kind;
  readonly span: Span;
  /** What happens, as in "when <change>". */
  readonly change: string;
  apply(): PolicyData;
}

/** The mutants of one place. Once one of them survives, the others would only repeat it. */
export type Place = readonly Mutant[];

function replaced(node: Node, old: Node, by: Node): Node {
  if (node === old) return by;
  if (node.kind === "scalar") return node;
  if (node.kind === "list") return { ...node, items: node.items.map((item) => replaced(item, old, by)) };
  return {
    ...node,
    members: new Map(members(node).map((one) => [one.name, { ...one, node: replaced(one.node, old, by) }])),
  };
}

/** Makes the mutants of one scalar of the decisions file: an expression or a table. */
class Editor {
  private readonly data: PolicyData;
  private readonly node: Node;
  private readonly source: Snippet;

  constructor(data: PolicyData, node: Node) {
    this.data = data;
    this.node = node;
    this.source = snippetOf(node);
  }

  private mutant(kind: Kind, at: Omit<Edit, "text">, change: string, edits: readonly Edit[]): Mutant {
    const { data, node, source } = this;
    const apply = (): PolicyData => {
      const snippet = edited(source, edits);
      return {
        ...data,
        decisions: replaced(data.decisions, node, { kind: "scalar", span: node.span, value: snippet.text, snippet }),
      };
    };
    return { kind, span: source.span(at.from, at.to), change, apply };
  }

  private place({ kind, from, to, texts }: Slip, offset: number, where: string): Place {
    const at = { from: from + offset, to: to + offset };
    const old = this.source.text.slice(at.from, at.to);
    return texts.map((text) => this.mutant(kind, at, `${old} becomes ${text} in ${where}`, [{ ...at, text }]));
  }

  expression(owner: string): Place[] {
    return slipsIn(this.source.text, "changed constant").map((slip) => this.place(slip, 0, owner));
  }

  table(owner: string): Place[] {
    const { text } = this.source;
    // Spans are offsets into the table's own text here.
    const { file } = this.node.span;
    const { header, rows } = splitTable({ text, span: (start, end) => ({ file, start, end }) }, new Faults());
    const offsetOf = (cell: Snippet): number => cell.span(0, 0).start;
    const inCell = (cell: Snippet, slips: readonly Slip[], where: string): Place[] =>
      slips.map((slip) => this.place(slip, offsetOf(cell), where));
    const whole = (cell: Snippet, kind: Kind, texts: readonly string[]): Slip => ({
      kind,
      from: 0,
      to: cell.text.length,
      texts,
    });
    const answers = header.outputs.map((_, at) => [...new Set(rows.map(({ outputs }) => outputs[at]?.text ?? "null"))]);
    const ofRow = (row: TableLine): Place[] => {
      const where = `row ${JSON.stringify(row.name)} of ${owner}`;
      const tests = row.inputs.flatMap((cell) => {
        const brackets = boundsIn(cell.text)
          .filter(({ bracket }) => bracket)
          .map(({ mark }): Slip => ({ kind: "flipped comparison", ...mark, texts: [mark.text] }));
        const slips = [...slipsIn(cell.text, "moved boundary"), ...brackets];
        return inCell(
          cell,
          slips.length > 0 || cell.text === "-" ? slips : [whole(cell, "changed condition", ["-"])],
          where,
        );
      });
      const results = row.outputs.flatMap((cell, at) => {
        const slips = slipsIn(cell.text, "changed output");
        const others = (answers[at] ?? []).slice(0, 3).filter((other) => other !== cell.text);
        const texts = [
          ...others.slice(0, 2),
          ...(cell.text.endsWith('"') ? [`${cell.text.slice(0, -1)}x"`] : []),
          ...(cell.text === "null" ? [] : ["null"]),
        ];
        return inCell(cell, slips.length > 0 ? slips : [whole(cell, "changed output", texts)], where);
      });
      const line = {
        from: text.lastIndexOf("\n", row.span.start) + 1,
        to: (text.indexOf("\n", row.span.start) + 1 || text.length + 1) - 1,
        text: "",
      };
      return [
        [this.mutant("dropped row", { from: row.span.start, to: row.span.end }, `${where} is dropped`, [line])],
        ...tests,
        ...results,
      ];
    };
    const shared = header.inputs.flatMap((heading, column) => {
      const cells = rows.map(({ inputs }) => inputs[column] as Snippet);
      const moved = ({ from, to, text }: Edit, by: number): Edit => ({ from: from + by, to: to + by, text });
      const bounds = cells.flatMap((cell) =>
        boundsIn(cell.text).map((bound) => ({
          ...bound,
          value: moved(bound.value, offsetOf(cell)),
          mark: moved(bound.mark, offsetOf(cell)),
        })),
      );
      return [
        ...inCell(heading, slipsIn(heading.text, "changed constant"), `the header of ${owner}`),
        ...this.sharedBounds(bounds, `every cell under ${heading.text} in ${owner}`),
      ];
    });
    return [...shared, ...rows.flatMap(ofRow)];
  }

  /** Moving one cell's end leaves a gap or an overlap, which the proof finds. Moving its neighbour's too does not. */
  private sharedBounds(bounds: readonly Bound[], where: string): Place[] {
    const grouped = (key: (bound: Bound) => string): [Bound, ...Bound[]][] => {
      const groups = new Map<string, Bound[]>();
      for (const bound of bounds)
        groups
          .set(key(bound), groups.get(key(bound)) ?? [])
          .get(key(bound))
          ?.push(bound);
      return [...groups.values()].filter((group): group is [Bound, ...Bound[]] => group.length > 1);
    };
    const flips = grouped(({ value, withLower }) => `${withLower} ${value.text}`).map((group): Place => {
      const [{ value, mark }] = group;
      return [
        this.mutant(
          "flipped comparison",
          mark,
          `${value.text} itself changes sides in ${where}`,
          group.map((bound) => bound.mark),
        ),
      ];
    });
    // `<= 5` and `>= 6` are one boundary.
    const moves = grouped(({ value, withLower }) =>
      withLower ? (nudged(value.text, 1) ?? value.text) : value.text,
    ).map((group): Place => {
      const [{ value }] = group;
      return neighbours(value.text).map((text, way) => {
        const edits = group.map((bound) => ({
          ...bound.value,
          text: neighbours(bound.value.text)[way] ?? bound.value.text,
        }));
        return this.mutant(
          "moved boundary",
          value,
          `the boundary at ${value.text} moves to ${text} in ${where}`,
          edits,
        );
      });
    });
    return [...flips, ...moves];
  }
}

function bodyPlaces(data: PolicyData, node: Node | undefined, owner: string): Place[] {
  if (node?.kind !== "map") return node ? new Editor(data, node).expression(owner) : [];
  const table = child(node, "table");
  const inner = [...members(child(node, "context")), ...members(child(node, "with"))];
  return [
    ...(table ? new Editor(data, table).table(owner) : []),
    ...inner.flatMap((member) => bodyPlaces(data, member.node, `${owner}.${member.name}`)),
    ...["expression", "result"].flatMap((key) => bodyPlaces(data, child(node, key), owner)),
  ];
}

function constantPlaces(data: PolicyData, node: Node, name: string): Place[] {
  if (node.kind !== "scalar")
    return [...items(node), ...members(node).map((member) => member.node)].flatMap((part) =>
      constantPlaces(data, part, name),
    );
  const { value, snippet, span } = node;
  const near = neighbours(snippet.text);
  const others =
    typeof value === "number"
      ? near.map(Number)
      : typeof value === "string"
        ? near.length > 0
          ? near
          : [`${value}x`]
        : value === null
          ? []
          : [!value];
  const mutant = (other: string | number | boolean): Mutant => ({
    kind: "changed constant",
    span,
    change: `${JSON.stringify(value)} becomes ${JSON.stringify(other)} in the constant ${name}`,
    apply: () => {
      // A number is read from its own digits, so it needs a source that has them.
      const file = { path: span.file.path, text: `${other}` };
      const own = { file, start: 0, end: file.text.length };
      const by = { ...node, value: other, span: own, snippet: { text: file.text, span: () => own } };
      return { ...data, schema: replaced(data.schema, node, by) };
    },
  });
  return [others.map(mutant)];
}

/** Every place in the decisions, the functions and the constants where a slip could be made. */
export function placesOf(data: PolicyData): Place[] {
  const bodies = ["functions", "decisions"].flatMap((section) => members(child(data.decisions, section)));
  const constants = members(child(data.schema, "properties")).flatMap(({ name, node }) => {
    const value = child(node, "const");
    return value ? constantPlaces(data, value, name) : [];
  });
  return [...bodies.flatMap(({ name, node }) => bodyPlaces(data, node, name)), ...constants].filter(
    ({ length }) => length > 0,
  );
}
