import renderPolicy from "../../../templates/go/policy.hbs";
import renderSupport from "../../../templates/go/support.hbs";
import renderTest from "../../../templates/go/test.hbs";
import { banner } from "../../emit/banner.ts";
import { outline } from "../../emit/outline.ts";
import type { OutputFile, Target } from "../../emit/target.ts";
import type { Policy } from "../../ir/policy.ts";
import type { Program } from "../../lower/program.ts";
import { Api } from "./api.ts";
import { Checks } from "./checks.ts";
import { moduleFiles } from "./module.ts";
import { importsOf, KEYWORDS, LIBRARY, Package } from "./package.ts";
import { printProcedure } from "./procedures.ts";
import { Surface } from "./surface.ts";
import { doc } from "./syntax.ts";
import { Terms } from "./terms.ts";

export const folderName = (policy: Policy): string => policy.name.replaceAll("-", "");

function packageName(policy: Policy): string {
  const name = folderName(policy);
  return /^(\d|(main|init|documentation)$)/.test(name) || KEYWORDS.includes(name) ? `policy${name}` : name;
}

function emit(program: Program): OutputFile[] {
  const { policy } = program;
  const pkg = new Package(policy);
  const surface = new Surface(pkg);
  const checks = new Checks(pkg, surface);
  const api = new Api(pkg, surface, checks);
  const terms = new Terms(pkg, checks);

  const { entries: bodies, procedures } = outline(program);
  const rules = procedures.map((procedure) => printProcedure(pkg, terms, procedure));
  const decisions = policy.decisions.map((decision) => api.decision(decision));
  const entries = bodies.map((entry) => api.entry(entry, policy.bindings));
  const external = bodies.some(({ entry }) => entry.external);
  if (external) for (const option of ["WithFolder", "WithTime", "WithEpoch"]) pkg.use(option);

  const { texts: helpers } = LIBRARY.select(pkg.used);
  const common = { banner: banner(policy), policyName: policy.name, packageName: packageName(policy), external };
  const summary = `Package ${common.packageName} holds the ${policy.name} policy. ${policy.description ?? ""}`;
  const code = renderPolicy({
    ...common,
    doc: doc(0, summary).join("\n"),
    imports: importsOf([...pkg.used].join(" ")),
    publicTypes: pkg.publicTypes.texts,
    entries,
    decisions,
    rules,
    declarations: [pkg.records, pkg.constants, pkg.checks, pkg.results].flatMap(({ texts }) => texts),
  });
  const imports = importsOf(helpers.join("\n").replace(/^\s*\/\/.*/gm, ""));
  const folder = `go/${folderName(policy)}`;
  return [
    { path: `${folder}/policy.go`, text: code },
    { path: `${folder}/support.go`, text: renderSupport({ ...common, imports, helpers }) },
    { path: `${folder}/policy_test.go`, text: renderTest(common) },
  ];
}

export const go: Target = { conditionals: false, emit, shared: moduleFiles };
