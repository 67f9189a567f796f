import { basename, extname } from "node:path";
import validateTypes from "validator:types";
import { AlreadyReported, Fault, type Faults, type SourceFile, type Span, suggest } from "../diagnostic.ts";
import { child, type Member, members, type Node, textOf } from "../ir/tree.ts";
import { pascalCase } from "../words.ts";
import { type PolicyFiles, pathFrom } from "./files.ts";
import {
  addMember,
  type Change,
  changeAt,
  changeBodies,
  changeEach,
  mergedList,
  mergedMap,
  withMembers,
} from "./merge.ts";
import { parseJson } from "./parse-data.ts";
import { ANNOTATIONS, checkRoot, definitionName, unescaped } from "./schema.ts";
import { validate } from "./validate.ts";

/** Joins the JSON Schema files of a policy into one, in which each `$ref` names one of its own `$defs`. */
export class Schemas {
  private readonly files: PolicyFiles;
  private readonly faults: Faults;
  private readonly main: Node;
  /** Undefined for a file whose faults are reported. */
  private readonly roots = new Map<string, Node | undefined>();
  private readonly included = new Set<Node>();
  private readonly wholeFiles = new Map<Node, Member>();
  private readonly taken = new Set<Member>();
  private readonly types = new Map<string, Member>();

  constructor(main: SourceFile, files: PolicyFiles, faults: Faults) {
    this.files = files;
    this.faults = faults;
    this.main = this.root(main.path, () => main);
    this.add(this.main);
  }

  /** Brings in all the types, inputs and constants of a file. */
  include(path: string, at: Span): void {
    this.add(this.root(path, () => this.files.text(path, at)));
  }

  /** A decisions file, with the references in the types that it spells out made local. */
  linkDecisions(decisions: Node): Node {
    const type = this.link;
    const typed = changeEach(changeAt({ type }));
    const inBodies = changeBodies(changeAt({ type, parameters: changeEach(type), outputs: typed }));
    const elsewhere = changeAt({
      invariants: changeEach(changeAt({ for: changeEach(type) })),
      bindings: changeAt({ documents: typed }),
    });
    return elsewhere(inBodies(decisions));
  }

  joined(): Node {
    const parts = [...this.included].map(changeAt({ properties: changeEach(this.link) }));
    const linked = new Map<string, Member>();
    // Linking one type may add others, which this loop then comes to.
    for (const type of this.types.values()) linked.set(type.name, { ...type, node: this.link(type.node) });
    const { span } = this.main;
    return withMembers(this.main, [
      ...mergedMap(parts, "properties", "inputs or constants", this.faults),
      ...mergedList(parts, "required"),
      ...(linked.size > 0 ? [{ name: "$defs", span, node: { kind: "map" as const, span, members: linked } }] : []),
    ]);
  }

  private root(path: string, source: () => SourceFile): Node {
    const place = this.files.placeOf(path);
    if (!this.roots.has(place)) {
      // A file that cannot be read is reported at each place that names it.
      const file = source();
      const root = this.faults.attempt(() => validate(parseJson(file, this.faults), validateTypes, this.faults));
      this.roots.set(place, root);
    }
    const root = this.roots.get(place);
    if (!root) throw new AlreadyReported();
    return root;
  }

  private add(root: Node): void {
    if (this.included.has(root)) return;
    this.included.add(root);
    if (root !== this.main) this.faults.attempt(() => checkRoot(root));
    for (const type of members(child(root, "$defs"))) this.faults.attempt(() => this.take(type));
  }

  /** A file that is one type, which its title or else its own name names. */
  private whole(root: Node): Member {
    const { span } = root;
    const name = pascalCase(textOf(child(root, "title")) ?? basename(span.file.path).split(".")[0] ?? "");
    const own = new Map(members(root).flatMap((one) => (one.name === "$defs" ? [] : [[one.name, one] as const])));
    const type = this.wholeFiles.get(root) ?? { name, span, node: { kind: "map", span, members: own } };
    this.wholeFiles.set(root, type);
    return type;
  }

  /** The type that a reference names, or undefined if it is to be looked up among all the policy's types. */
  private target(ref: Node): Member | undefined {
    const { span } = ref;
    const [, written = "", pointer = ""] = /^([^#]*)(.*)$/s.exec(textOf(ref) ?? "") ?? [];
    const isShared = span.file !== this.main.span.file && this.roots.has(this.files.placeOf(span.file.path));
    if (written === "" && !isShared) return undefined;
    const path = written === "" ? span.file.path : pathFrom(span, unescaped(written));
    if (written !== "" && extname(path).toLowerCase() !== ".json")
      throw new Fault(span, "this names no .json file", 'write "#/$defs/Name", or "file.json#/$defs/Name"');
    const root = this.root(path, () => this.files.text(path, span));
    if (pointer === "" || pointer === "#") return this.whole(root);
    const name = definitionName(pointer, span);
    const types = child(root, "$defs");
    const found = types?.kind === "map" && types.members.get(name);
    if (found) return found;
    const help = suggest(
      name,
      members(types).map((type) => type.name),
    );
    throw new Fault(span, `${path} has no type ${JSON.stringify(name)}`, help ?? "define it there, under $defs");
  }

  /** Adds a type. One that only passes on another file's type, under the same name, is that type. */
  private take(type: Member): void {
    const passed = new Set<Member>();
    let at = type;
    while (!this.taken.has(at)) {
      this.taken.add(at);
      passed.add(at);
      const ref = child(at.node, "$ref");
      const isBare = members(at.node).every(({ name }) => name === "$ref" || ANNOTATIONS.includes(name));
      const next = ref && isBare ? this.target(ref) : undefined;
      if (next?.name === at.name && !passed.has(next)) at = next;
      else addMember(this.types, at, "types", this.faults);
    }
  }

  private localRef(ref: Node): Node {
    const type = this.target(ref);
    if (!type) return ref;
    this.take(type);
    const text = `#/$defs/${type.name.replaceAll("~", "~0").replaceAll("/", "~1").replaceAll("%", "%25")}`;
    return { kind: "scalar", span: ref.span, value: text, snippet: { text, span: () => ref.span } };
  }

  private readonly link: Change = (type) => this.linkParts(type);

  private readonly linkParts = changeAt({
    $ref: (ref) => this.faults.attempt(() => this.localRef(ref)) ?? ref,
    anyOf: changeEach(this.link),
    properties: changeEach(this.link),
    items: this.link,
    additionalProperties: this.link,
  });
}
