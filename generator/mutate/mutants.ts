import { Faults, type Span } from "../diagnostic.ts";
import { child, items, type Member, members, type Node, type Snippet, snippetOf, textOf } from "../ir/tree.ts";
import type { PolicyData } from "../load/policy.ts";
import { splitTable, type TableLine } from "../load/table-text.ts";
import { type Bound, boundsIn, type Edit, edited, type Kind, neighbours, nudged, type Slip, slipsIn } from "./edits.ts";

/** What a mutant changes. A definition is known by where its name stands. */
interface Subject {
  /** The name of the decision, function or constant. */
  readonly owner: Span;
  /** That definition, or those that seem to use the constant. */
  readonly definitions: readonly Span[];
  /** The length of their text. */
  readonly size: number;
}

/** One small change to a policy. */
export interface Mutant extends Subject {
  readonly kind: Kind;
  readonly span: Span;
  /** What happens, as in "when <change>". */
  readonly change: string;
  apply(): PolicyData;
}

/** The mutants of one place. Once one of them survives, the others would only repeat it. */
export type Place = readonly Mutant[];

/** `node` with `by` at the end of a path of keys. */
function replaced(node: Node, [key, ...rest]: readonly string[], by: Node): Node {
  if (key === undefined || node.kind === "scalar") return by;
  const inner = replaced(child(node, key) as Node, rest, by);
  if (node.kind === "list") return { ...node, items: node.items.with(Number(key), inner) };
  return { ...node, members: new Map(node.members).set(key, { ...(node.members.get(key) as Member), node: inner }) };
}

/** A node of the policy, and the keys that lead to it. */
interface Spot {
  readonly data: PolicyData;
  readonly subject: Subject;
  readonly path: readonly string[];
  readonly node: Node;
}

function under(spot: Spot, key: string): Spot[] {
  const node = child(spot.node, key);
  return node ? [{ ...spot, path: [...spot.path, key], node }] : [];
}

const keysOf = (node: Node): string[] => [...items(node).keys(), ...members(node).map(({ name }) => name)].map(String);
const within = (spot: Spot): Spot[] => keysOf(spot.node).flatMap((key) => under(spot, key));

/** Makes the mutants of one scalar of the decisions file: an expression or a table. */
class Editor {
  private readonly spot: Spot;
  private readonly source: Snippet;

  constructor(spot: Spot) {
    this.spot = spot;
    this.source = snippetOf(spot.node);
  }

  private mutant(kind: Kind, at: Omit<Edit, "text">, change: string, edits: readonly Edit[]): Mutant {
    const { source } = this;
    const { data, subject, path, node } = this.spot;
    const apply = (): PolicyData => {
      const snippet = edited(source, edits);
      return {
        ...data,
        decisions: replaced(data.decisions, path, { kind: "scalar", span: node.span, value: snippet.text, snippet }),
      };
    };
    return { ...subject, kind, span: source.span(at.from, at.to), change, apply };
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
    const { file } = this.spot.node.span;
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

function bodyPlaces(spot: Spot, owner: string): Place[] {
  if (spot.node.kind !== "map") return new Editor(spot).expression(owner);
  const parts = (...keys: string[]): Spot[] => keys.flatMap((key) => under(spot, key));
  return [
    ...parts("columns", "context", "with")
      .flatMap(within)
      .flatMap((entry) => bodyPlaces(entry, `${owner}.${entry.path.at(-1)}`)),
    ...parts("table").flatMap((table) => new Editor(table).table(owner)),
    ...parts("expression", "result").flatMap((body) => bodyPlaces(body, owner)),
  ];
}

function constantPlaces(spot: Spot, name: string): Place[] {
  const { data, subject, path, node } = spot;
  if (node.kind !== "scalar") return within(spot).flatMap((part) => constantPlaces(part, name));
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
    ...subject,
    kind: "changed constant",
    span,
    change: `${JSON.stringify(value)} becomes ${JSON.stringify(other)} in the constant ${name}`,
    apply: () => {
      // A number is read from its own digits, so it needs a source that has them.
      const file = { path: span.file.path, text: `${other}` };
      const own = { file, start: 0, end: file.text.length };
      const by = { ...node, value: other, span: own, snippet: { text: file.text, span: () => own } };
      return { ...data, schema: replaced(data.schema, path, by) };
    },
  });
  return [others.map(mutant)];
}

function textIn(node: Node): string {
  return textOf(node) ?? [...items(node), ...members(node).map((member) => member.node)].map(textIn).join("\n");
}

/** Every place in the decisions, the functions and the constants where a slip could be made. */
export function placesOf(data: PolicyData): Place[] {
  const definitions = ["functions", "decisions"].flatMap((section) =>
    members(child(data.decisions, section)).map((member) => ({ ...member, section, text: textIn(member.node) })),
  );
  const subject = (owner: Span, changed: typeof definitions): Subject => ({
    owner,
    definitions: changed.map(({ span }) => span),
    size: changed.reduce((sum, { text }) => sum + text.length, 0),
  });
  const bodies = definitions.flatMap((one) => {
    const { section, name, span, node } = one;
    return bodyPlaces({ data, subject: subject(span, [one]), path: [section, name], node }, name);
  });
  const constants = members(child(data.schema, "properties")).flatMap(({ name, span, node }) => {
    const users = child(node, "const") ? definitions.filter(({ text }) => text.includes(name)) : [];
    const property = { data, subject: subject(span, users), path: ["properties", name], node };
    return under(property, "const").flatMap((value) => constantPlaces(value, name));
  });
  return [...bodies, ...constants].filter(({ length }) => length > 0);
}
