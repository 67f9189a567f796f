import { checkPolicy } from "../check/policy.ts";
import { type Diagnostic, isProblem, PolicyError } from "../diagnostic.ts";
import { type DecisionDiff, decisionDiffs } from "../diff/decisions.ts";
import { bindingChanges } from "../diff/diff.ts";
import { Fingerprints } from "../diff/fingerprint.ts";
import { checkExamples } from "../examples.ts";
import type { Decision, Policy } from "../ir/policy.ts";
import { spelled } from "../ir/type.ts";
import type { PolicyData } from "../load/policy.ts";
import { Explorer } from "../prove/explorer.ts";
import { checkInvariant } from "../prove/invariants.ts";
import { silentNulls } from "../prove/nulls.ts";
import { ambiguities, proveTables } from "../prove/prove.ts";
import type { Mutant } from "./mutants.ts";
import { type Part, Parts } from "./parts.ts";

/** Undefined if the mutant, or this part of it, does not pass the type check. */
export function compiled(mutant: Mutant, only?: Part): Policy | undefined {
  try {
    return checkPolicy({ ...mutant.apply(), only });
  } catch (error) {
    if (error instanceof PolicyError) return undefined;
    throw error;
  }
}

const failsExamples = (policy: Policy): boolean => checkExamples(policy).length > 0;

/** What a part leaves undecided, the whole may yet prove. So only a finding that shows an input counts there. */
const hasWitness = ({ code }: Diagnostic): boolean =>
  code === "gap" || code === "overlap" || code === "broken-invariant";

/**
 * Tells the mutants of one policy that go unnoticed. What fails in a part fails in the whole, so most are settled in a
 * small part. Only the whole can show that one survives.
 */
export class Judge {
  private readonly original: Policy;
  private readonly parts: Parts;
  private readonly prints = new Fingerprints();
  private readonly proven: ReadonlySet<number>;

  constructor(data: PolicyData) {
    this.original = checkPolicy(data);
    this.parts = new Parts(this.original);
    const { decisions, invariants } = this.original;
    this.proven = new Set([...decisions, ...invariants].map(({ func }) => this.prints.func(func)));
  }

  /** The finding, unless the mutant fails to build or is proven to change no answer. */
  survivor(mutant: Mutant): Diagnostic | undefined {
    const [nearPart, farPart] = this.parts.around(mutant.definitions);
    const near = compiled(mutant, nearPart);
    if (!near || failsExamples(near) || ambiguities(this.touchedTables(near)).some(hasWitness)) return undefined;
    const far = farPart.size > nearPart.size ? compiled(mutant, farPart) : near;
    if (!far || failsExamples(far) || this.breaksInvariant(far, hasWitness)) return undefined;
    const own = this.isSelfContained(mutant, near) ? [...this.changes(near)] : undefined;
    if (own?.length === 0) return undefined;
    const whole = compiled(mutant);
    const help = whole && !this.failsBuild(mutant, whole) && this.remedy(own ?? this.changes(whole), whole);
    if (!help) return undefined;
    const message = `${mutant.kind}: no example or invariant notices when ${mutant.change}`;
    return { severity: "finding", span: mutant.span, message, help };
  }

  private readonly isTouched = ({ func }: Pick<Decision, "func">): boolean => !this.proven.has(this.prints.func(func));

  /** What is the same as in the original needs no second look. */
  private touchedTables(policy: Policy, { owners } = new Explorer(policy)): Policy {
    const touched = policy.tables.filter((table) => owners.get(table)?.some(this.isTouched));
    const names = new Set(touched.map(({ span }) => span));
    return { ...policy, tables: policy.tables.filter(({ span }) => names.has(span)) };
  }

  private breaksInvariant(policy: Policy, counts: typeof isProblem, explorer = new Explorer(policy)): boolean {
    return policy.invariants.some((one) => {
      const finding = this.isTouched(one) && checkInvariant(one, explorer);
      return finding && counts(finding);
    });
  }

  private failsBuild(mutant: Mutant, whole: Policy): boolean {
    const explorer = new Explorer(whole);
    return (
      failsExamples(whole) ||
      proveTables(this.touchedTables(whole, explorer), undefined, explorer).some(isProblem) ||
      this.breaksInvariant(whole, isProblem, explorer) ||
      silentNulls(whole, mutant.apply()).some(isProblem)
    );
  }

  private changes(policy: Policy): Iterable<DecisionDiff> {
    return decisionDiffs(this.original, policy, 1, undefined, this.prints);
  }

  /** Whether what changed can be asked, and keeps its type. If its answers stay, so do those of all that use it. */
  private isSelfContained({ owner }: Mutant, near: Policy): boolean {
    const [old, now] = [this.original, near].map(({ decisions }) => decisions.find(({ span }) => span === owner));
    return old !== undefined && now !== undefined && spelled([old.func.result]) === spelled([now.func.result]);
  }

  /** Undefined if no answer changes. */
  private remedy(changes: Iterable<DecisionDiff>, whole: Policy): string | undefined {
    let undecided = false;
    for (const { name, regions } of changes) {
      const [region] = regions;
      undecided = true;
      if (!region) continue;
      const example = `{ decision: ${JSON.stringify(name)}, given: ${JSON.stringify(region.example)}, expect: ${JSON.stringify(region.before)} }`;
      return `if this is right, add it as an example: ${example}`;
    }
    if (undecided) return "could not decide whether this changes any answer; if it does, add an example of that";
    const [binding] = bindingChanges(this.original, whole, this.prints);
    return binding && `only ${binding} changes; move its expression into a decision, and add an example`;
  }
}
