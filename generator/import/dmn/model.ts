import { readdirSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { Fault, PolicyError, type SourceFile } from "../../diagnostic.ts";
import { decodeSource, MAX_SOURCE_BYTES, readBytes } from "../source.ts";
import { type Engine, engineOf } from "./engine.ts";
import { attribute, children, declaredEncoding, type Element, parseDmn } from "./xml.ts";

/** One DMN file, and those that it imports. */
export interface Model {
  readonly root: Element;
  /** What stands before the names of an imported model's elements. */
  readonly prefix: string;
  readonly imports: ReadonlyMap<string, Model>;
  /** Item definitions by name. */
  readonly items: ReadonlyMap<string, Element>;
  readonly engine: Engine;
}

function readSibling(path: string): Element | undefined {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats?.isFile() || stats.size > MAX_SOURCE_BYTES) return undefined;
  const bytes = readBytes(path);
  try {
    return parseDmn(decodeSource(path, bytes, declaredEncoding(bytes)));
  } catch (error) {
    if (error instanceof PolicyError) return undefined;
    throw error;
  }
}

/** Looks only beside the importing file: a model's `locationURI` is never fetched or followed elsewhere. */
function findImported(element: Element, file: SourceFile): Element {
  const namespace = attribute(element, "namespace");
  const folder = dirname(file.path);
  for (const name of readdirSync(folder).sort()) {
    const root = /\.dmn$/i.test(name) && name !== basename(file.path) ? readSibling(join(folder, name)) : undefined;
    if (root && attribute(root, "namespace") === namespace) return root;
  }
  const message = `the imported model ${JSON.stringify(attribute(element, "name") ?? namespace)} is not found`;
  throw new Fault(element.span, message, `put the .dmn file with the namespace ${namespace} in the same folder`);
}

const MAX_MODELS = 64;

/** A model that is imported twice is loaded once, under the first of its names, so that it has one set of inputs. */
export function loadModel(root: Element, prefix = "", loaded = { count: 0, models: new Map<unknown, Model>() }): Model {
  const imports = children(root, "import").map((element): [string, Model] => {
    const name = attribute(element, "name") ?? "";
    const kind = attribute(element, "importType") ?? "";
    if (!/\/DMN[/\d]/i.test(kind))
      throw new Fault(element.span, `the import ${JSON.stringify(name)} is not a DMN model`);
    const namespace = attribute(element, "namespace");
    const known = loaded.models.get(namespace);
    if (known) return [name, known];
    if (++loaded.count > MAX_MODELS) {
      throw new Fault(element.span, `the imports run in a circle, or come to more than ${MAX_MODELS} models`);
    }
    const model = loadModel(findImported(element, root.span.file), name ? `${prefix}${name}.` : prefix, loaded);
    loaded.models.set(namespace, model);
    return [name, model];
  });
  return {
    root,
    prefix,
    imports: new Map(imports),
    items: new Map(children(root, "itemDefinition").map((item) => [attribute(item, "name") ?? "", item])),
    engine: engineOf(root),
  };
}
