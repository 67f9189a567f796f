import type { Diagnostic } from "../diagnostic.ts";
import { Names } from "../emit/names.ts";
import type { Policy } from "../ir/policy.ts";
import type { PolicyTexts } from "../starter/replace.ts";
import type { Progress } from "../verify.ts";
import { camelCase } from "../words.ts";
import { DraftCompiler, sourceSpan } from "./compiler.ts";
import type { Draft } from "./draft.ts";
import { inferInputs } from "./infer/inputs.ts";
import { openSource, type SourceOptions } from "./open.ts";
import { settle } from "./settle.ts";

export interface ImportOptions extends SourceOptions {
  /** Name the allowed values and declared types that cannot be enforced, and go on. */
  readonly loose?: boolean | undefined;
}

export interface Imported {
  readonly texts: PolicyTexts;
  readonly policy: Policy;
  /** What was assumed or added. */
  readonly notes: readonly Diagnostic[];
  /** Faults of the source that only its author can settle. Unless there are none, the policy does not build. */
  readonly findings: readonly Diagnostic[];
}

/** Two decisions whose names differ only in case or punctuation would be one function in generated code. */
function checkNames({ decisions }: Policy): void {
  const names = new Names();
  for (const { name, span } of decisions)
    names.claim(camelCase(name), { name, span: sourceSpan(span) }, "generated code");
}

export function importDraft(draft: Draft, options: ImportOptions, progress?: Progress): Imported {
  const isLoose = options.loose ?? false;
  inferInputs(draft, isLoose);
  const compiler = new DraftCompiler(draft, isLoose);
  progress?.("checking types");
  const { policy, findings } = settle(draft, () => compiler.compile(), progress);
  checkNames(policy);
  const texts = { schema: policy.schemaFile.text, decisions: policy.decisionsFile.text };
  return { texts, policy, notes: draft.notes, findings };
}

/** A DMN model or a sheet as a policy that is compiled and proven. Throws PolicyError for what it cannot express. */
export async function importFile(path: string, options: ImportOptions = {}, progress?: Progress): Promise<Imported> {
  progress?.(`reading ${path}`);
  return importDraft((await openSource(path, options))(options), options, progress);
}
