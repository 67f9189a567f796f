/** A stored file that cannot be used as it is. It has been left untouched. */
export class BrokenFileError extends Error {
  readonly path: string;
  readonly problem: string;
  readonly remedy: string;

  constructor(path: string, problem: string, remedy = "fix or remove the file, which was left as it is") {
    super(`${path}: ${problem}; ${remedy}`);
    this.path = path;
    this.problem = problem;
    this.remedy = remedy;
  }
}

/** The result of a system call, or undefined if it fails with one of `codes`. */
export function unless<T>(codes: readonly string[], call: () => T): T | undefined {
  try {
    return call();
  } catch (error) {
    if (codes.includes((error as NodeJS.ErrnoException).code ?? "")) return undefined;
    throw error;
  }
}
