export class OutOfSteps extends Error {}

/** Bounds work by counting steps, not time, so that a policy gets the same verdict on every machine. */
export class Budget {
  left: number;

  constructor(steps: number) {
    this.left = steps;
  }

  spend(steps: number): void {
    this.left -= steps;
    if (this.left < 0) throw new OutOfSteps();
  }

  /** Runs `work` on at most `steps` of what is left. Gives undefined if that, or the stack, was not enough. */
  attempt<T>(steps: number, work: () => T): T | undefined {
    const kept = Math.max(0, this.left - steps);
    this.left -= kept;
    try {
      return work();
    } catch (error) {
      const tooDeep = error instanceof RangeError && error.message.includes("call stack");
      if (error instanceof OutOfSteps || tooDeep) return undefined;
      throw error;
    } finally {
      this.left = Math.max(0, this.left) + kept;
    }
  }
}
