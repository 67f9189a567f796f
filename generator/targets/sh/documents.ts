import type { Bindings, Document, Policy } from "../../ir/policy.ts";
import { fieldOf, type Module } from "./module.ts";
import { reader } from "./readers.ts";
import { atom, awkString, NULL } from "./syntax.ts";

/** The files that the shell looks for, each once. */
export const filesOf = ({ documents }: Bindings): string[] => [...new Set(documents.map(({ file }) => file))];

/** The function that gives a document's record. ARGV holds the folder, and a letter for what the shell found of each. */
export function documentReader(module: Module, { bindings }: Policy, document: Document): string {
  const { content, file, keyed, within, modifiedField, name, type } = document;
  return module.function("open", document, { name }, (scope) => {
    scope.takes(keyed || within.length > 0 ? ["key"] : []);
    for (const local of [...(within.length > 0 ? ["members"] : []), "path", "json", "value"]) scope.local(local);
    const outcome = (state: string, value = NULL, problem = '""'): string =>
      `return ${module.record({ ...type, name: "document" }, [awkString(state), value, atom("path"), atom(problem)]).text}`;
    const modified = content.kind === "record" ? content.fields[modifiedField ?? -1] : undefined;
    const stamp = modified && fieldOf(atom("value"), modified.name).text;
    return [
      `path = ARGV[1] ${awkString(`/${file}`).text}`,
      `json = load_json(path, substr(ARGV[2], ${filesOf(bindings).indexOf(file) + 1}, 1))`,
      ...(keyed ? ["json = json_member(json, key)"] : []),
      `if (json == "" && !Problem) ${outcome("missing")}`,
      ...(within.length > 0 ? ["json_members(json, members)"] : []),
      ...within.map((map) => `Only[members[${awkString(map).text}]] = key`),
      `if (json != "") value = ${reader(module, content, name)}(json)`,
      ...(within.length > 0 ? ['split("", Only)'] : []),
      ...(keyed ? ['if (json != "" && Problem) within(key)'] : []),
      `if (Problem) ${outcome("invalid", NULL, "take_problem()")}`,
      ...(stamp ? [`if (${stamp} == NULL) ${stamp} = modified_time(path)`] : []),
      outcome("ok", atom("value")),
    ];
  });
}
