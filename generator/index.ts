export { checkFolder, generate, provenPolicies } from "./build.ts";
export { type Diagnostic, PolicyError, renderDiagnostics } from "./diagnostic.ts";
export { type OutputFile, TARGET_IDS, type TargetId } from "./emit/target.ts";
export { decide } from "./interpret/decide.ts";
export { explain } from "./interpret/explain.ts";
export type { Decision, Policy } from "./ir/policy.ts";
export { compileSources, findPolicies, loadPolicy, type PolicySources } from "./load/policy.ts";
export { writeFiles } from "./output.ts";
export { examine, verify } from "./verify.ts";
