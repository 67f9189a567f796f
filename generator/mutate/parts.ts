import type { Span } from "../diagnostic.ts";
import type { Decision, Func, Policy } from "../ir/policy.ts";
import { ownFunc, reachable } from "../prove/roots.ts";

/** Some of a policy's definitions, examples and invariants, each known by where its name stands. */
export type Part = ReadonlySet<Span>;

/** The parts of a policy that a change to some definitions can show in. They compile much faster than the whole. */
export class Parts {
  private readonly policy: Policy;
  private readonly bodies: ReadonlySet<Func>;
  private readonly known = new Map<readonly Span[], readonly [Part, Part]>();

  constructor(policy: Policy) {
    this.policy = policy;
    this.bodies = new Set(policy.decisions.map(ownFunc));
  }

  /** The nearest decisions that can be asked, and then all the decisions and invariants that use them. */
  around(changed: readonly Span[]): readonly [near: Part, far: Part] {
    const parts = this.known.get(changed) ?? [this.near(changed), this.far(changed)];
    this.known.set(changed, parts);
    return parts;
  }

  private near(changed: readonly Span[]): Part {
    const { decisions } = this.policy;
    return this.withExamples(decisions.filter((one) => holdsAny(reachable(ownFunc(one), this.bodies), changed)));
  }

  private far(changed: readonly Span[]): Part {
    const { decisions, invariants } = this.policy;
    return this.withExamples([...decisions, ...invariants].filter(({ func }) => holdsAny(reachable(func), changed)));
  }

  private withExamples(roots: readonly Decision[]): Part {
    const examples = this.policy.examples.filter(({ decision }) => roots.includes(decision));
    return new Set([...roots, ...examples].map(({ span }) => span));
  }
}

const holdsAny = (funcs: ReadonlySet<Func>, names: readonly Span[]): boolean =>
  [...funcs].some(({ span }) => names.includes(span));
