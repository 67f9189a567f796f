import renderModule from "../../../templates/py/module.hbs";
import renderTest from "../../../templates/py/test.hbs";
import { banner } from "../../emit/banner.ts";
import { outline } from "../../emit/outline.ts";
import type { OutputFile, Target } from "../../emit/target.ts";
import type { Policy } from "../../ir/policy.ts";
import type { Program } from "../../lower/program.ts";
import { Api } from "./api.ts";
import { LIBRARY, Module } from "./module.ts";
import { printProcedure } from "./procedures.ts";
import { Readers } from "./readers.ts";
import { Results } from "./results.ts";
import { atom, dictionary, docstring, enclosed, line, quoted, unlabelled } from "./syntax.ts";
import { Terms } from "./terms.ts";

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

function emit(program: Program): OutputFile[] {
  const { policy } = program;
  const module = new Module(policy);
  const readers = new Readers(module);
  const results = new Results(module);
  const api = new Api(module, readers, results);
  const terms = new Terms(module, readers);

  const { entries, procedures } = outline(program);
  const rules = procedures.map((procedure) => printProcedure(module, terms, procedure));
  const decisionTexts = policy.decisions.map((decision) => api.decision(decision));
  const entryTexts = entries.map((entry) => api.entry(entry, policy.bindings));

  const { texts: helpers, mentions } = LIBRARY.select(module.used);
  const hasReaders = mentions.has("_Reader") || mentions.has("_T");
  const mentioned = (...names: string[]): string[] => names.filter((name) => mentions.has(name));
  const exported = ["InputError", "evaluate", ...module.vocabulary.publicNames.values(), ...results.classes].sort();
  const decisions = dictionary(policy.decisions.map((each) => [each.name, atom(module.vocabulary.publicName(each))]));
  const entryNames = dictionary(entries.map(({ entry }) => [entry.name, quoted(module.vocabulary.publicName(entry))]));
  const sections = [
    { title: "The rules. A number is held as a count of its last decimal place.", texts: rules },
    { title: "Support code.", texts: helpers },
    { title: "Records and constants.", texts: [...module.records.texts, ...module.constants.texts] },
    { title: "Checks of inputs.", texts: module.readers.texts },
    { title: "Results.", texts: module.results.texts },
  ];
  const view = {
    banner: banner(policy),
    policyName: policy.name,
    moduleName: moduleName(policy),
    docstring: docstring(0, `The ${policy.name} policy.`, policy.description).join("\n"),
    imports: mentioned("os", "re"),
    abstractClasses: mentioned("Callable", "Iterable", "Mapping").join(", "),
    typingNames: [...mentioned("Any", "SupportsFloat"), ...(hasReaders ? ["TypeVar"] : [])].join(", "),
    hasReaders,
    hasWide: mentions.has("_decimal"),
    hasAbsent: mentions.has("_ABSENT"),
    hasNull: mentions.has("_Null"),
    exported: line(0, "__all__ = ", enclosed("[", unlabelled(exported.map(quoted)), "]")),
    api: [...entryTexts, ...decisionTexts],
    decisions: line(0, "_DECISIONS: dict[str, Callable[[Mapping[str, object]], object]] = ", decisions),
    entries: line(0, "ENTRIES: dict[str, str] = ", entryNames),
    sections: sections
      .filter(({ texts }) => texts.length > 0)
      .map(({ title, texts }) => ({ title, definitions: grouped(texts) })),
  };
  return [
    { path: `py/${view.moduleName}.py`, text: renderModule(view) },
    { path: `py/test_${view.moduleName}.py`, text: renderTest(view) },
  ];
}

export const python: Target = { conditionals: true, emit };
