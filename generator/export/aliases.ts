import { Fault, type Span } from "../diagnostic.ts";
import type { Ast } from "../feel/ast.ts";
import { feelName } from "../feel/print.ts";
import { freeNames, partsOf } from "../feel/walk.ts";

/** What a name under a table's `columns` stands for. */
export interface Alias {
  readonly feel: string;
  /** It needs no brackets around it. */
  readonly isAtom: boolean;
  readonly mentions: ReadonlySet<string>;
  readonly span: Span;
}

export interface Edit {
  readonly span: Pick<Span, "start" | "end">;
  readonly text: string;
  /** It follows whatever else is put in at its place. */
  readonly isLast?: boolean;
}

const RESULT = "`its value`";

const bindsNames = (ast: Ast): boolean =>
  ["filter", "function", "context"].includes(ast.kind) || "over" in ast || partsOf(ast).some(bindsNames);

/**
 * Other formats have no aliases, so each is written out. Inside a loop or a filter the names in it could come to mean
 * something else, so there the whole expression is put in a context that defines it.
 */
export function aliasEdits(root: Ast, aliases: ReadonlyMap<string, Alias>, isWhole: boolean): Edit[] {
  const uses = freeNames(root).flatMap(({ ast }) => {
    const alias = ast.kind === "name" && aliases.get(ast.name);
    return alias ? { ast, alias } : [];
  });
  if (uses.length === 0 || !bindsNames(root)) {
    return uses.map(({ ast, alias: { feel, isAtom } }) => ({
      span: ast.span,
      text: isAtom || (isWhole && ast === root) ? feel : `(${feel})`,
    }));
  }
  const used = [...new Map(uses.map(({ ast, alias }) => [ast.name, alias]))];
  const entries = used.map(([name, { feel, mentions }], at) => {
    const [hidden, earlier] = used.slice(0, at).find(([other]) => mentions.has(other)) ?? [];
    if (earlier)
      throw new Fault(earlier.span, `${JSON.stringify(hidden)} hides a name that another alias uses`, "rename it");
    return `${feelName(name)}: ${feel}`;
  });
  const { start, end } = root.span;
  return [
    { span: { start, end: start }, text: `{${entries.join(", ")}, ${RESULT}: ` },
    { span: { start: end, end }, text: `}.${RESULT}`, isLast: true },
  ];
}
