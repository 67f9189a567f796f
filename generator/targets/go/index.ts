import renderDispatch from "../../../templates/go/dispatch.hbs";
import renderFile from "../../../templates/go/file.hbs";
import { banner } from "../../emit/banner.ts";
import { HASH_COMMENT, policyHash } from "../../emit/hash.ts";
import { outline } from "../../emit/outline.ts";
import type { OutputFile, Target } from "../../emit/target.ts";
import type { Policy } from "../../ir/policy.ts";
import type { Program } from "../../lower/program.ts";
import { Api } from "./api.ts";
import { Checks } from "./checks.ts";
import { Enums } from "./enums.ts";
import { importsOf, LIBRARY, TEST_LIBRARY } from "./library.ts";
import { moduleFiles } from "./module.ts";
import { KEYWORDS, Package } from "./package.ts";
import { printProcedure } from "./procedures.ts";
import { Readers } from "./readers.ts";
import { Results } from "./results.ts";
import { Surface } from "./surface.ts";
import { doc, func } from "./syntax.ts";
import { Terms } from "./terms.ts";

export const folderName = (policy: Policy): string => policy.name.replaceAll("-", "");

function packageName(policy: Policy): string {
  const name = folderName(policy);
  return /^(\d|(main|init|documentation)$)/.test(name) || KEYWORDS.includes(name) ? `policy${name}` : name;
}

function emit(program: Program): OutputFile[] {
  const { policy } = program;
  const { entries: bodies, procedures } = outline(program);
  const pkg = new Package(program, procedures);
  const enums = new Enums(pkg, policy);
  const surface = new Surface(pkg, enums);
  const checks = new Checks(pkg, surface);
  const readers = new Readers(pkg, checks);
  const api = new Api({ pkg, surface, checks, readers, results: new Results(pkg, surface) });
  const terms = new Terms(pkg, readers);

  const rules = procedures.map((procedure) => printProcedure(pkg, terms, procedure));
  const decisions = policy.decisions.map((decision) => api.decision(decision));
  const entries = bodies.map((entry) => api.entry(entry, policy.bindings));
  const external = bodies.some(({ entry }) => entry.external);
  if (external) for (const option of ["WithFolder", "WithTime", "WithEpoch"]) pkg.use(option);
  const publicTypes = [...pkg.publicTypes.texts, ...enums.texts()];

  const name = packageName(policy);
  const file = (base: string, parts: readonly string[], summary = ""): OutputFile => {
    const code = parts.map((part) => part.trim()).join("\n\n");
    const view = { banner: banner(policy), doc: doc(0, summary), packageName: name, imports: importsOf(code), code };
    return { path: `go/${folderName(policy)}/${base}.go`, text: renderFile(view) };
  };
  const runner = external ? "runAnyFixture" : entries.length > 0 ? "runPureFixture" : "runDecisionFixture";
  const callables = [...entries, ...decisions];
  return [
    file(
      "policy",
      [
        `// PolicyHash: ${HASH_COMMENT}\nconst PolicyHash = "${policyHash(policy)}"`,
        ...callables.map(({ text }) => text),
        ...publicTypes,
        "// The rules. A number is held as a count of its last decimal place.",
        ...[...rules, ...pkg.records.texts, ...pkg.constants.texts],
      ],
      `Package ${name} holds the ${policy.name} policy. ${policy.description ?? ""}`,
    ),
    file("convert", ["// The checks of a caller's values, and the making of results.", ...pkg.conversions.texts]),
    file("json", [
      renderDispatch({ decisions, entries, external }),
      ...[...surface.marshalers, ...callables.map(({ json }) => json), ...pkg.codecs.texts],
    ]),
    file("support", LIBRARY.select(external ? [...pkg.used, "quote"] : pkg.used).texts),
    file("policy_test", [
      func("TestFixtures(t *testing.T)", [`\trunFixtures(t, "../../fixtures/${policy.name}.jsonl", ${runner})`]),
      ...TEST_LIBRARY.select(["runFixtures", runner]).texts,
    ]),
  ];
}

export const go: Target = { conditionals: false, emit, shared: moduleFiles };
