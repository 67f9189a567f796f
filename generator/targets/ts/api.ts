import type { Span } from "../../diagnostic.ts";
import { Names } from "../../emit/names.ts";
import { encode } from "../../interpret/codec.ts";
import type { Decision, Entry, Func, Policy } from "../../ir/policy.ts";
import type { Field, Json } from "../../ir/type.ts";
import type { Procedure } from "../../lower/program.ts";
import { camelCase } from "../../words.ts";
import { listMakers } from "./fresh.ts";
import type { Module } from "./module.ts";
import type { Readers } from "./readers.ts";
import { array, atom, call, doc, line, object, quoted, type Script, signature } from "./syntax.ts";
import type { PublicTypes } from "./types.ts";
import { isShownAsHeld, Writers } from "./writers.ts";

/** What the two modules export themselves. A module that exports `then` cannot be imported with `import()`. */
const TAKEN_EXPORTS = [
  "evaluate",
  "evaluateJson",
  "policyHash",
  "then",
  "default",
  "documentFolder",
  "openDocuments",
  "currentTime",
];

interface Owner {
  readonly name: string;
  readonly span: Span;
}

/** The name under which each decision and entry is exported. An external entry's pure form adds `From`. */
export function exportedNames({ decisions, bindings }: Policy): {
  names: Names;
  of: Map<Owner, string>;
  from: Map<Entry, string>;
} {
  const names = new Names(TAKEN_EXPORTS);
  const entries = bindings.entries.filter(({ value }) => value);
  const of = new Map(
    [...entries, ...decisions].map((owner: Owner) => [owner, names.claim(camelCase(owner.name), owner, "TypeScript")]),
  );
  const from = new Map(
    entries.filter(({ external }) => external).map((entry) => [entry, names.fresh(`${of.get(entry)}From`)]),
  );
  return { names, of, from };
}

function jsonCode(json: Json): Script {
  if (typeof json === "string") return quoted(json);
  if (Array.isArray(json)) return array(json.map(jsonCode));
  return typeof json === "object" && json
    ? object(Object.entries(json).map(([key, value]) => [key, jsonCode(value)]))
    : atom(String(json));
}

export interface Parameter {
  readonly name: string;
  readonly type: string;
}

/** The exported functions and constants. */
export class Api {
  private readonly module: Module;
  private readonly readers: Readers;
  private readonly writers: Writers;
  private readonly types: PublicTypes;
  private readonly listMakers: ReadonlySet<Func>;
  private readonly localNames = new Map<string, string>();

  /** `exported` are all the public names, which are reserved before any private one is made. */
  constructor(
    module: Module,
    readers: Readers,
    types: PublicTypes,
    procedures: readonly Procedure[],
    exported: readonly string[],
  ) {
    this.module = module;
    this.readers = readers;
    this.writers = new Writers(module, types);
    this.listMakers = listMakers(procedures);
    this.types = types;
    for (const name of exported) this.localNames.set(name, module.claimPublic(name));
  }

  /** What an export is called inside the module, where its own name may be a keyword or a helper's. */
  local(exported: string): string {
    return this.localNames.get(exported) ?? exported;
  }

  inputType({ name, variantOf = name, inputs }: Decision): string {
    return this.types.record(`${variantOf} input`, inputs, "input");
  }

  resultType(func: Func): string {
    return this.types.of(func.result, "result");
  }

  parameters(fields: readonly Field[]): Parameter[] {
    const fresh = this.module.locals([
      "documents",
      "directory",
      "result",
      "policy",
      "openDocuments",
      "currentTime",
      "withAliases",
    ]);
    return fields.map(({ name, declared, fallback }) => ({
      name: fresh(camelCase(name)),
      type: this.types.of(declared, "input") + (fallback === undefined ? "" : " | undefined"),
    }));
  }

  constant(exported: string, { value, type }: Policy["constants"][number]): string {
    const code = jsonCode(encode(type, value));
    return this.exporting(exported, undefined, (head) =>
      line(0, `${head("const")} = `, code, code.group ? " as const;" : ";"),
    );
  }

  decision(exported: string, decision: Decision): string {
    const { func, inputs, description } = decision;
    const { opening, values } = this.readers.inputs(decision);
    const body = [...opening, ...this.answer(func, values)];
    const parameter = `input: ${this.inputType(decision)}${inputs.length === 0 ? " = {}" : ""}`;
    return this.exporting(exported, description, (head) =>
      [signature(head("function"), [parameter], this.resultType(func)), ...body, "}"].join("\n"),
    );
  }

  /** `fields` are the entry's arguments and, if it has one, the clock's input. */
  entry(
    exported: string,
    entry: Entry,
    fields: readonly Field[],
    takesDocuments: boolean,
    readsDocuments: boolean,
  ): string {
    const func = entry.value as Func;
    const parameters = this.parameters(fields);
    const args = fields.map((field, at) => this.readers.field(field, (parameters[at] as Parameter).name));
    const texts = parameters.map(({ name, type }) => `${name}: ${type}`);
    if (takesDocuments) texts.unshift(`${readsDocuments ? "" : "_"}documents: ${this.module.use("Documents")}`);
    const body = this.answer(func, readsDocuments ? [atom("documents"), ...args] : args);
    return this.exporting(exported, entry.description, (head) =>
      [signature(head("function"), texts, this.resultType(func)), ...body, "}"].join("\n"),
    );
  }

  private answer(func: Func, args: readonly Script[]): string[] {
    const asked = call(this.module.functionName(func), args);
    const { result } = func;
    if (isShownAsHeld(result.kind === "list" && this.listMakers.has(func) ? result.item : result))
      return [line(1, "return ", this.writers.typed(asked, result), ";")];
    return [
      line(1, "const result = ", asked, ";"),
      line(1, "return ", this.writers.write(atom("result"), result), ";"),
    ];
  }

  private exporting(
    exported: string,
    description: string | undefined,
    declare: (head: (keyword: string) => string) => string,
  ): string {
    const local = this.local(exported);
    if (local === exported) return doc(description) + declare((keyword) => `export ${keyword} ${local}`);
    return `${doc(description)}${declare((keyword) => `${keyword} ${local}`)}\n\nexport { ${local} as ${exported} };`;
  }
}
