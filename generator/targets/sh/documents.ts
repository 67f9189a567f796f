import type { Document, Policy } from "../../ir/policy.ts";
import { fieldOf, type Module } from "./module.ts";
import { reader } from "./readers.ts";
import { atom, awkString, NULL } from "./syntax.ts";

/** The function that gives a document's record. ARGV holds the folder, and a letter for what the shell found of each. */
export function documentReader(module: Module, { bindings }: Policy, document: Document): string {
  const { content, file, keyed, modifiedField, name, type } = document;
  return module.function("open", document, { name }, (scope) => {
    scope.takes(keyed ? ["key"] : []);
    for (const local of ["path", "json", "value"]) scope.local(local);
    const outcome = (state: string, value = NULL, problem = '""'): string =>
      `return ${module.record({ ...type, name: "document" }, [awkString(state), value, atom("path"), atom(problem)]).text}`;
    const modified = content.kind === "record" ? content.fields[modifiedField ?? -1] : undefined;
    const stamp = modified && fieldOf(atom("value"), modified.name).text;
    return [
      `path = ARGV[1] ${awkString(`/${file}`).text}`,
      `json = load_json(path, substr(ARGV[2], ${bindings.documents.indexOf(document) + 1}, 1))`,
      ...(keyed ? ["json = json_member(json, key)"] : []),
      `if (json == "" && !Problem) ${outcome("missing")}`,
      `if (json != "") value = ${reader(module, content, name)}(json)`,
      ...(keyed ? ['if (json != "" && Problem) within(key)'] : []),
      `if (Problem) ${outcome("invalid", NULL, "take_problem()")}`,
      ...(stamp ? [`if (${stamp} == NULL) ${stamp} = modified_time(path)`] : []),
      outcome("ok", atom("value")),
    ];
  });
}
