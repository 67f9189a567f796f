import type { Document } from "../../ir/policy.ts";
import type { RecordType } from "../../ir/type.ts";
import { pascalCase } from "../../words.ts";
import type { Module } from "./module.ts";
import type { Readers } from "./readers.ts";
import { access, array, arrow, atom, call, line, object, quoted, type Script } from "./syntax.ts";

/** Lines that give `loaded` with these fields of its value replaced. */
function replacing(fields: readonly (readonly [string, Script])[]): string[] {
  return [line(1, "const value = ", object(fields, "loaded.value"), ";"), "  return { ...loaded, value };"];
}

/** Lines that put the file's time in place of a null `modified` field. */
function stamping(module: Module, { content, modifiedField }: Document): string[] {
  if (modifiedField === undefined) return [];
  const stamp = module.attributes((content as RecordType).fields)[modifiedField] as string;
  return [
    `  if (loaded.value === null || loaded.value${access(stamp)} !== null) return loaded;`,
    ...replacing([[stamp, atom("loaded.modified * 1000")]]),
  ];
}

/** Lines that leave each `within` map only the entry under the key. */
function narrowing(module: Module, { content, within }: Document): string[] {
  const { fields } = content as RecordType;
  const maps = module.attributes(fields).flatMap((attribute, index) => {
    const field = fields[index];
    if (!field || !within.includes(field.name)) return [];
    const held = `loaded.value${access(attribute)}`;
    return [
      [attribute, atom(`${field.type.nullable ? `${held} && ` : ""}${module.use("onlyEntry")}(${held}, key)`)] as const,
    ];
  });
  return ["  if (loaded.value === null) return loaded;", ...replacing(maps)];
}

/** The name of the function that reads and checks a document. */
export function loaderOf(module: Module, readers: Readers, document: Document): string {
  const { name, file, keyed, within, content, type } = document;
  return module.loaders.once(name, `load${pascalCase(name)}`, (loader) => {
    const isNarrowed = within.length > 0;
    const key = keyed || isNarrowed ? [atom("key")] : [];
    const args = [quoted(name), quoted(file), atom(readers.of(content)), ...key];
    const load = isNarrowed
      ? call("documents.loadWithin", [...args, array(within.map(quoted))])
      : call("documents.load", args);
    const after = isNarrowed ? narrowing(module, document) : stamping(module, document);
    const body = after.length > 0 ? [line(1, "const loaded = ", load, ";"), ...after] : [line(1, "return ", load, ";")];
    return arrow(loader, ["documents: Documents", ...key.map(() => "key: string")], module.held(type), body);
  });
}
