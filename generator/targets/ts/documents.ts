import { perObject } from "../../emit/declarations.ts";
import { pascalCase } from "../../emit/names.ts";
import type { Document } from "../../ir/policy.ts";
import type { RecordType } from "../../ir/type.ts";
import type { Module } from "./module.ts";
import { Readers } from "./readers.ts";
import { array, arrow, atom, call, line, quoted } from "./syntax.ts";

/** The function that loads a document with `within`, whose maps keep only the entry under its key. */
function narrowedLoader(module: Module, read: string, { name, file, within, content, type }: Document): string {
  const { fields } = content as RecordType;
  const maps = module.attributes(fields).flatMap((attribute, index) => {
    const field = fields[index];
    if (!field || !within.includes(field.name)) return [];
    const held = `loaded.value.${attribute}`;
    return [`    ${attribute}: ${field.type.nullable ? `${held} && ` : ""}${module.use("onlyEntry")}(${held}, key),`];
  });
  const args = [quoted(name), quoted(file), atom(read), atom("key"), array(within.map(quoted))];
  const body = [
    line(1, "const loaded = ", call("documents.loadWithin", args), ";"),
    "  if (loaded.value === null) return loaded;",
    "  const value = {",
    "    ...loaded.value,",
    ...maps,
    "  };",
    "  return { ...loaded, value };",
  ];
  return module.readers.once(`document ${name}`, `load${pascalCase(name)}`, (loader) =>
    arrow(loader, ["documents: Documents", "key: string"], module.held(type, `${name} document`), body),
  );
}

/** Readers that also load the documents which are narrowed to one key. */
export class DocumentReaders extends Readers {
  override readonly document: Readers["document"];

  constructor(module: Module) {
    super(module);
    const plain = new Readers(module).document;
    this.document = perObject((document: Document): string =>
      document.within.length > 0
        ? narrowedLoader(module, this.of(document.content, document.name), document)
        : plain(document),
    );
  }
}
