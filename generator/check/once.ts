import { AlreadyReported, Fault, type Faults, type Span } from "../diagnostic.ts";

const MAX_CHAIN = 100;

/** Checks definitions on first use, so that they may stand in any order but not in a circle. */
export class Definitions {
  private readonly open: string[] = [];
  private readonly faults: Faults;

  constructor(faults: Faults) {
    this.faults = faults;
  }

  /** Runs `work` inside the definition `name`, and records its faults. */
  within<T>(name: string, use: Span, work: () => T): T | undefined {
    const at = this.open.indexOf(name);
    if (at >= 0) {
      const circle = [...this.open.slice(at), name].join(" -> ");
      throw new Fault(use, `${JSON.stringify(name)} depends on itself: ${circle}`, "break the circle");
    }
    if (this.open.length >= MAX_CHAIN) {
      throw new Fault(
        use,
        `more than ${MAX_CHAIN} definitions in a row use a later one`,
        "put each above those that use it",
      );
    }
    this.open.push(name);
    try {
      return this.faults.attempt(work);
    } finally {
      this.open.pop();
    }
  }

  once<T>(name: string, work: () => T): (use: Span) => T {
    let outcome: { readonly value: T | undefined } | undefined;
    return (use) => {
      outcome ??= { value: this.within(name, use, work) };
      if (outcome.value === undefined) throw new AlreadyReported();
      return outcome.value;
    };
  }
}
