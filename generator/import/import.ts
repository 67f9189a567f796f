import type { Diagnostic } from "../diagnostic.ts";
import { camelCase, Names } from "../emit/names.ts";
import type { Policy } from "../ir/policy.ts";
import { DEFAULT_SCALE } from "../limits.ts";
import type { PolicyTexts } from "../starter/save.ts";
import type { Progress } from "../verify.ts";
import { DraftCompiler, sourceSpan } from "./compiler.ts";
import { addNote, type Draft } from "./draft.ts";
import { inferInputs, type NumberSite } from "./infer/inputs.ts";
import { openSource, type SourceOptions } from "./open.ts";
import { type Fitting, fitRanges, isClosed } from "./ranges.ts";
import { settle } from "./settle.ts";

export interface ImportOptions extends SourceOptions {
  /** Name the allowed values that cannot be enforced, and go on. */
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

function noteRanges(
  draft: Draft,
  sites: readonly NumberSite[],
  { fits, products }: Fitting,
  compiler: DraftCompiler,
): void {
  for (const { shape, path, span } of sites) {
    const fit = fits.get(shape);
    if (!fit?.narrowed || (isClosed(shape) && (shape.kind === "integer" || fit.places >= DEFAULT_SCALE))) continue;
    const range = isClosed(shape) ? "" : `±${fit.maximum} and `;
    const message = `${JSON.stringify(path)} is held to ${range}${fit.places} places, so that no step can overflow`;
    addNote(
      draft,
      span,
      message,
      "in schema.json, give the numbers their real ranges; smaller ones leave room for others",
    );
  }
  const [first] = compiler.rounded.keys();
  if (first)
    addNote(draft, first.span, `products such as this are rounded to ${products} places, so that they cannot overflow`);
}

/** Two decisions whose names differ only in case or punctuation would be one function in generated code. */
function checkNames({ decisions }: Policy): void {
  const names = new Names();
  for (const { name, span } of decisions)
    names.claim(camelCase(name), { name, span: sourceSpan(span) }, "generated code");
}

export function importDraft(draft: Draft, options: ImportOptions, progress?: Progress): Imported {
  const sites = inferInputs(draft, options.loose ?? false);
  const compiler = new DraftCompiler(draft, "imported");
  progress?.("checking types and ranges");
  const fitting = fitRanges(sites, (one) => compiler.fits(one));
  const { policy, findings } = settle(draft, () => compiler.compile(fitting), progress);
  checkNames(policy);
  noteRanges(draft, sites, fitting, compiler);
  const texts = { schema: policy.schemaFile.text, decisions: policy.decisionsFile.text };
  return { texts, policy, notes: draft.notes, findings };
}

/** A DMN model or a sheet as a policy that is compiled and proven. Throws PolicyError for what it cannot express. */
export async function importFile(path: string, options: ImportOptions = {}, progress?: Progress): Promise<Imported> {
  progress?.(`reading ${path}`);
  return importDraft((await openSource(path, options))(options), options, progress);
}
