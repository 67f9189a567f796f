import renderPolicy from "../../../templates/ts/policy.hbs";
import renderTest from "../../../templates/ts/test.hbs";
import { banner } from "../../emit/banner.ts";
import { HASH_COMMENT, policyHash } from "../../emit/hash.ts";
import { paragraph } from "../../emit/layout.ts";
import { type OutputFile, TARGET_FOLDERS, type Target } from "../../emit/target.ts";
import type { Func } from "../../ir/policy.ts";
import type { Program } from "../../lower/program.ts";
import { camelCase } from "../../words.ts";
import { Api, exportedNames } from "./api.ts";
import { SUPPORT, TEST_SUPPORT } from "./library.ts";
import { Module } from "./module.ts";
import { nodeModule } from "./node-module.ts";
import { printProcedure } from "./procedures.ts";
import { Readers } from "./readers.ts";
import { inert, quoted } from "./syntax.ts";
import { PublicTypes } from "./types.ts";

const [, TESTS] = TARGET_FOLDERS.ts;

async function emit(program: Program): Promise<OutputFile[]> {
  const { policy } = program;
  const { name, decisions, bindings } = policy;
  const exported = exportedNames(policy);
  const entries = bindings.entries.filter(({ value }) => value);
  const entryNames = entries.map((entry) => (exported.from.get(entry) ?? exported.of.get(entry)) as string);
  const decisionNames = decisions.map((decision) => exported.of.get(decision) as string);
  const constantNames = policy.constants.map((constant) => exported.names.fresh(camelCase(constant.name)));

  const procedures = program.procedures([
    ...decisions.map(({ func }) => func),
    ...entries.map(({ value }) => value as Func),
  ]);
  const module = new Module(program.words);
  const readers = new Readers(module);
  const types = new PublicTypes(module);
  const api = new Api(module, readers, types, procedures, [...entryNames, ...decisionNames, ...constantNames]);
  const rules = procedures.map((procedure) => printProcedure(module, readers, procedure));
  const reading = new Set(procedures.filter(({ readsDocuments }) => readsDocuments).map(({ func }) => func));
  const functions = [
    ...policy.constants.map((constant, at) => api.constant(constantNames[at] as string, constant)),
    ...entries.map((entry, at) => {
      const fields = [...entry.arguments, ...(entry.external && bindings.clock ? [bindings.clock.input] : [])];
      return api.entry(
        entryNames[at] as string,
        entry,
        fields,
        entry.external && bindings.folder !== undefined,
        reading.has(entry.value as Func),
      );
    }),
    ...decisions.map((decision, at) => api.decision(decisionNames[at] as string, decision)),
  ];
  const node = exported.from.size > 0 ? nodeModule(policy, api, exported) : undefined;
  const dispatch = decisions.map((decision, at) => ({
    name: quoted(decision.name).text,
    callee: api.local(decisionNames[at] as string),
    input: api.inputType(decision),
  }));

  types.include(policy.types);
  const counts = " A number is held as a count of its last decimal place, so 19.99 may be written 19_99.";
  const sections = [
    {
      title: `The rules.${module.holdsFractions ? counts : ""}`,
      texts: rules,
    },
    { title: "Records, as the rules hold them.", texts: module.records.texts },
    { title: "Checks of inputs.", texts: [...module.loaders.texts, ...module.readers.texts] },
    { title: "Results.", texts: module.writers.texts },
    { title: "Support code.", texts: SUPPORT.select(module.used).texts },
    // These come last, as making them may call the support code.
    { title: "Constants, as the rules hold them.", texts: module.constants.texts },
  ];
  if (sections.some(({ texts }) => texts.some((one) => /(^|[{,]) *then[:,] /m.test(one))))
    module.waive("suspicious/noThenProperty");
  const text = renderPolicy({
    banner: banner(policy),
    description: paragraph(policy.description ?? "", 110).map(inert),
    waivers: [...module.waivers],
    hash: { comment: HASH_COMMENT, value: policyHash(policy) },
    types: await types.render(),
    api: functions,
    decisions: dispatch,
    sections: sections.filter(({ texts }) => texts.length > 0),
  });
  const test = renderTest({
    banner: banner(policy),
    name,
    module: node ? `${name}.node` : name,
    entries: entries.map((entry) => ({
      source: quoted(entry.name).text,
      name: exported.of.get(entry),
    })),
    support: TEST_SUPPORT.select(["readFixtures", "testDecisions", ...(entries.length > 0 ? ["testEntry"] : [])]).texts,
  });
  return [
    { path: `ts/${name}.ts`, text },
    ...(node ? [{ path: `ts/${name}.node.ts`, text: node }] : []),
    { path: `${TESTS}/${name}.test.ts`, text: test },
  ];
}

export const typescript: Target = { conditionals: true, keysTexts: true, emit };
