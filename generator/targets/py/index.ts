import fixtures from "../../../templates/py/fixtures.py?raw";
import renderModule from "../../../templates/py/module.hbs";
import { banner } from "../../emit/banner.ts";
import { HASH_COMMENT, policyHash } from "../../emit/hash.ts";
import { outline } from "../../emit/outline.ts";
import type { OutputFile, Target } from "../../emit/target.ts";
import type { Func, Policy } from "../../ir/policy.ts";
import type { Procedure, Program } from "../../lower/program.ts";
import { Api } from "./api.ts";
import { supportFor } from "./library.ts";
import { Module } from "./module.ts";
import { printProcedure } from "./procedures.ts";
import { Readers } from "./readers.ts";
import { Results } from "./results.ts";
import { atom, dictionary, docstring, enclosed, line, quoted, unlabelled } from "./syntax.ts";
import { Terms } from "./terms.ts";
import { InputTypes } from "./types.ts";

export const moduleName = (policy: Policy): string => policy.name.replaceAll("-", "_");

/** Two empty lines set off a class or function. Runs of assignments stay together. */
function grouped(texts: readonly string[]): string[] {
  const groups: string[][] = [];
  const standsAlone = (text = "def "): boolean => /^(def|class) /.test(text);
  for (const text of texts) {
    if (standsAlone(text) || standsAlone(groups.at(-1)?.[0])) groups.push([]);
    groups.at(-1)?.push(text);
  }
  return groups.map((group) => group.join("\n"));
}

/** A statement that gives each of the names this value. */
const assignments = (names: readonly string[], value: string): string[] =>
  (names.join(" = ").match(/\S.{0,90}(?= = |$)|\w+/g) ?? []).map((some) => `    ${some.replace(/^= /, "")} = ${value}`);

function emit(program: Program): OutputFile[] {
  const { policy } = program;
  const { entries, procedures } = outline(program);
  const module = new Module(program);
  const types = new InputTypes(
    module,
    [...policy.decisions, ...entries].map(({ func }) => func.result),
  );
  const byFunc = new Map(procedures.map((procedure) => [procedure.func, procedure]));
  const readers: Readers = new Readers(module, (check, local) => terms.failure(byFunc.get(check) as Procedure, local));
  const results = new Results(module, types);
  const api = new Api(policy, module, types, readers, results);
  const terms = new Terms(module, readers);

  const entryTexts = entries.map((entry) => api.entry(entry, policy.bindings));
  const decisionTexts = policy.decisions.map((decision) => api.decision(decision));
  // A procedure whose calls Python can spell by itself is left out. A map's iterator also visits what is added on the way.
  const rules = new Map<Func, string>();
  for (const func of module.called.keys())
    rules.set(func, printProcedure(module, terms, byFunc.get(func) as Procedure));

  const { helpers, imports, hints, typingImports } = supportFor(module.used, module.hinted);
  // It may be a parameter's default, which is worked out where the function is defined.
  const absent = helpers.find((helper) => helper.startsWith("_ABSENT"));
  const { sections, vocabulary } = module;
  const typeNames = [...types.dictionaries, ...types.enumerations, ...results.classes];
  const exported = [
    "InputError",
    "POLICY_HASH",
    "SpellingWarning",
    "evaluate",
    ...vocabulary.publicNames.values(),
    ...typeNames,
  ];
  const decisions = dictionary(policy.decisions.map((each) => [each.name, atom(vocabulary.publicName(each))]));
  const entryNames = dictionary(entries.map(({ entry }) => [entry.name, quoted(vocabulary.publicName(entry))]));
  const text = renderModule({
    banner: banner(policy),
    docstring: docstring(0, `The ${policy.name} policy.`, policy.description).join("\n"),
    imports,
    exported: line(0, "__all__ = ", enclosed("[", unlabelled(exported.sort().map(quoted)), "]")),
    hashComment: HASH_COMMENT,
    hash: policyHash(policy),
    absent,
    typingImports,
    types: [...hints.map((hint) => hint.replace(/^(?=.)/gm, "    ")), ...sections.types.texts],
    standIns: [
      ...assignments([...types.dictionaries, ...(results.hasGeneric ? ["Generic"] : [])], "dict"),
      ...assignments(types.enumerations, "str"),
      ...assignments(results.hasGeneric ? ["_Number"] : [], "float"),
    ],
    api: [...entryTexts, ...decisionTexts],
    decisions: line(0, "_DECISIONS: dict[str, Callable[[Any], Any]] = ", decisions),
    sections: [
      {
        title: "The rules. A number is held as a count of its last decimal place.",
        texts: procedures.flatMap(({ func }) => rules.get(func) ?? []),
      },
      { title: "Support code.", texts: helpers.filter((helper) => helper !== absent) },
      { title: "Records and constants.", texts: [...sections.records.texts, ...sections.constants.texts] },
      { title: "Checks of inputs.", texts: sections.readers.texts },
      { title: "Results.", texts: sections.results.texts },
    ]
      .filter(({ texts }) => texts.length > 0)
      .map(({ title, texts }) => ({ title, definitions: grouped(texts) })),
  });
  const test = fixtures.replace(/^(ENTRIES: .* = )\{\}$/m, (_, head: string) => line(0, head, entryNames));
  return [
    { path: `py/${moduleName(policy)}.py`, text },
    { path: `py/test_${moduleName(policy)}.py`, text: `# ${banner(policy)}\n${test}` },
  ];
}

export const python: Target = { conditionals: true, emit };
