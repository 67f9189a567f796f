import { extname } from "node:path";
import validateDecisions from "validator:decisions";
import { Fault, type Faults, type SourceFile, type Span } from "../diagnostic.ts";
import { child, items, type Member, members, type Node, textOf } from "../ir/tree.ts";
import { MAX_INCLUDE_DEPTH } from "../limits.ts";
import { type PolicyFiles, pathFrom } from "./files.ts";
import { mergedList, mergedMap } from "./merge.ts";
import { parseYaml } from "./parse-data.ts";
import { validate } from "./validate.ts";

/** A file that is being read, and where another includes it. */
interface Step {
  readonly place: string;
  readonly at: Span | undefined;
}

export interface Includes {
  /** The first file, and each that it includes after the one that first does. */
  readonly parts: readonly Node[];
  readonly schemas: readonly { readonly path: string; readonly at: Span }[];
}

const SECTIONS = ["decisions", "functions", "examples", "invariants"];
const MAIN_ONLY = ["export", "trace"];

const memberOf = (node: Node, key: string): Member | undefined => members(node).find(({ name }) => name === key);

export function readIncludes(main: SourceFile, files: PolicyFiles, faults: Faults): Includes {
  const parts: Node[] = [];
  const schemas: Includes["schemas"][number][] = [];
  const seen = new Set<string>();

  const include = (item: Node, trail: readonly Step[]): void => {
    const at = item.span;
    const path = pathFrom(at, textOf(item) ?? "");
    const kind = extname(path).toLowerCase();
    if (kind === ".json") return void schemas.push({ path, at });
    if (kind !== ".yaml" && kind !== ".yml") {
      const help = "name each file in full; a sheet goes in a decision, as table: { file: rates.csv }";
      throw new Fault(at, "only a .yaml or .json file can be included", help);
    }
    const place = files.placeOf(path);
    const start = trail.findIndex((step) => step.place === place);
    if (start >= 0) {
      const related = trail
        .slice(start + 1)
        .flatMap((step) => (step.at ? { span: step.at, message: "by way of this" } : []));
      faults.add(at, `${path} includes itself`, "remove one include: all parts of a policy see each other", {
        related,
      });
    } else if (!seen.has(place)) {
      if (trail.length > MAX_INCLUDE_DEPTH)
        throw new Fault(at, `includes nest at most ${MAX_INCLUDE_DEPTH} deep`, `list the files in ${main.path}`);
      visit(files.text(path, at), [...trail, { place, at }]);
    }
  };
  const visit = (file: SourceFile, trail: readonly Step[]): void => {
    seen.add(files.placeOf(file.path));
    const part = validate(parseYaml(file, faults), validateDecisions, faults);
    parts.push(part);
    for (const { name, span } of file === main ? [] : members(part)) {
      if (MAIN_ONLY.includes(name))
        faults.add(span, "an included file cannot say what is public", `move this to ${main.path}`);
    }
    for (const item of items(child(part, "include"))) faults.attempt(() => include(item, trail));
  };
  visit(main, [{ place: files.placeOf(main.path), at: undefined }]);
  return { parts, schemas };
}

/** The parts as one decisions file, with the first one's description and exports. */
export function mergeParts(parts: readonly Node[], faults: Faults): Node {
  const main = parts[0] as Node;
  const [bindings, ...more] = parts.flatMap((part) => memberOf(part, "bindings") ?? []);
  for (const { span } of more)
    faults.clash(span, (bindings as Member).span, "two files have bindings", "keep them all in one file");
  const all = [
    ...members(main).filter(({ name }) => name !== "include"),
    ...SECTIONS.flatMap((key) => mergedMap(parts, key, key, faults)),
    ...mergedList(parts, "accept_null"),
    ...(bindings ? [bindings] : []),
  ];
  if (!child(main, "include") && !child(main, "decisions")) faults.add(main.span, 'this has no "decisions"', "add it");
  return { kind: "map", span: main.span, members: new Map(all.map((member) => [member.name, member])) };
}
