import renderNode from "../../../templates/ts/node.hbs";
import { banner } from "../../emit/banner.ts";
import { describeType } from "../../ir/describe.ts";
import type { Entry, Func, Policy } from "../../ir/policy.ts";
import { notNull } from "../../ir/type.ts";
import { isPlainRecord } from "../../ir/zoned.ts";
import { camelCase } from "../../words.ts";
import type { Api, exportedNames } from "./api.ts";
import { NODE_SUPPORT } from "./library.ts";
import { atom, call, doc, line, object, quoted, RESERVED } from "./syntax.ts";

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

function entryView(
  { bindings }: Policy,
  entry: Entry,
  api: Api,
  exported: ReturnType<typeof exportedNames>,
): Record<string, unknown> {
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

  // A record's fields can also be read in camel case.
  const fields = isPlainRecord(func.result) ? func.result.fields.map(({ name }) => name) : [];
  const spellings = new Map(fields.map((name) => [camelCase(name), name]));
  const aliases = [...spellings].filter(([alias]) => !fields.includes(alias) && alias !== "then");
  const plain = imported(api.resultType({ ...func, result: notNull(func.result) }));
  const spelt = aliases.map(([alias, field]) => [alias, quoted(field)] as const);
  const shown = `Aliased<${plain}, { ${spelt.map(([alias, { text }]) => `${alias}: ${text}`).join("; ")} }>`;
  const asked = call(`policy.${exported.from.get(entry)}`, args.map(atom));
  const aliased = call("withAliases", [atom("result"), object(spelt)]);
  const { nullable } = func.result;
  const name = exported.of.get(entry) as string;
  return {
    doc: doc(entry.description),
    name: TAKEN.has(name) ? `${name}_` : name,
    alias: TAKEN.has(name) && name,
    parameters: [
      ...own.map((one) => `${one.name}: ${imported(one.type)}`),
      `${folder ? "" : "_"}directory?: string | null`,
      ...(time ? [`${time}?: number | Date | null`] : []),
    ],
    result: (spelt.length > 0 ? shown : plain) + (nullable ? " | null" : ""),
    hasAliases: spelt.length > 0,
    body:
      spelt.length > 0
        ? [line(1, "const result = ", asked, ";"), line(1, nullable ? "return result && " : "return ", aliased, ";")]
        : [line(1, "return ", asked, ";")],
  };
}

/** `<policy>.node.ts`: the external entries, with real files and the real clock. */
export function nodeModule(policy: Policy, api: Api, exported: ReturnType<typeof exportedNames>): string {
  const { folder, clock } = policy.bindings;
  const entries = [...exported.from.keys()].map((entry) => entryView(policy, entry, api, exported));
  const helpers = [
    ...(folder ? ["underHome", "documentsIn"] : []),
    ...(clock ? ["timeIn"] : []),
    ...(entries.some(({ hasAliases }) => hasAliases) ? ["withAliases"] : []),
  ];
  return renderNode({
    banner: banner(policy),
    name: policy.name,
    shared: [...(folder ? ["type DocumentFile", "Documents"] : []), ...(clock ? ["InputError"] : [])].join(", "),
    support: NODE_SUPPORT.select(helpers).texts,
    folder: folder && { variable: folder.variable, default: quoted(folder.default).text },
    clock: clock && { variable: clock.variable, expected: quoted(describeType(clock.input.declared)).text },
    entries,
  });
}
