import renderNode from "../../../templates/ts/node.hbs";
import { banner } from "../../emit/banner.ts";
import { describeType } from "../../ir/describe.ts";
import type { Entry, Func, Policy } from "../../ir/policy.ts";
import { notNull } from "../../ir/type.ts";
import { isPlainRecord } from "../../ir/zoned.ts";
import { camelCase } from "../../words.ts";
import type { Api, exportedNames } from "./api.ts";
import { NODE_SUPPORT } from "./library.ts";
import { access, doc, quoted, RESERVED } from "./syntax.ts";

/** What the module needs for itself. An entry with such a name is declared under another. */
const TAKEN = new Set([
  ...RESERVED,
  ...NODE_SUPPORT.names,
  ..."policy process isUtf8 closeSync constants fstatSync openSync readFileSync homedir".split(" "),
]);

/** A type of the pure module, as the Node module names it. */
function imported(type: string): string {
  return type.replace(/"(?:[^"\\]|\\.)*"|\b(?!Record<|Date\b)[A-Z]\w*/g, (word) =>
    word.startsWith('"') ? word : `policy.${word}`,
  );
}

function entryView({ bindings }: Policy, entry: Entry, api: Api, exported: ReturnType<typeof exportedNames>): object {
  const func = entry.value as Func;
  const { folder, clock } = bindings;
  const all = api.parameters([...entry.arguments, ...(clock ? [clock.input] : [])]);
  const own = all.slice(0, entry.arguments.length);
  const time = clock && all.at(-1)?.name;
  const args = [
    ...(folder ? ["openDocuments(directory)"] : []),
    ...own.map(({ name }) => name),
    ...(time ? [`currentTime(${time})`] : []),
  ];

  // A record's fields can also be read in camel case. Those are not enumerable, so JSON shows each field once.
  const fields = isPlainRecord(func.result) ? func.result.fields.map(({ name }) => name) : [];
  const spellings = new Map(fields.map((name) => [camelCase(name), name]));
  const aliases = [...spellings].filter(([alias]) => !fields.includes(alias) && alias !== "then");
  const plain = imported(api.resultType({ ...func, result: notNull(func.result) }));
  const extra = aliases.map(([alias, name]) => `${alias}: ${plain}[${quoted(name).text}]`).join("; ");
  const name = exported.of.get(entry) as string;
  return {
    doc: doc(entry.description),
    name: TAKEN.has(name) ? `${name}_` : name,
    alias: TAKEN.has(name) && name,
    parameters: [
      ...own.map((one) => `${one.name}: ${imported(one.type)}`),
      `${folder ? "" : "_"}directory?: string | null`,
      ...(time ? [`${time}?: number | null`] : []),
    ],
    result: (extra ? `(${plain} & { ${extra} })` : plain) + (func.result.nullable ? " | null" : ""),
    call: `policy.${exported.from.get(entry)}(${args.join(", ")})`,
    nullable: func.result.nullable,
    aliases: aliases.map(([alias, field]) => ({ alias, access: access(field) })),
  };
}

/** `<policy>.node.ts`: the external entries, with real files and the real clock. */
export function nodeModule(policy: Policy, api: Api, exported: ReturnType<typeof exportedNames>): string {
  const { folder, clock } = policy.bindings;
  return renderNode({
    banner: banner(policy),
    name: policy.name,
    shared: [...(folder ? ["type DocumentFile", "Documents"] : []), ...(clock ? ["InputError"] : [])].join(", "),
    support: NODE_SUPPORT.select([...(folder ? ["underHome", "documentsIn"] : []), ...(clock ? ["timeIn"] : [])]).texts,
    folder: folder && { variable: folder.variable, default: quoted(folder.default).text },
    clock: clock && { variable: clock.variable, expected: quoted(describeType(clock.input.declared)).text },
    entries: [...exported.from.keys()].map((entry) => entryView(policy, entry, api, exported)),
  });
}
