/** Something that keeps a guard from working. Any finding makes `doctor` exit 1. */
export interface Finding {
  /** The account, harness or file that it is about. */
  readonly subject: string;
  /** A stable word for scripts, such as "disarmed" or "unmeasurable". */
  readonly kind: string;
  readonly problem: string;
  readonly remedy: string;
}

export interface Section {
  readonly title: string;
  /** What was looked at, in a line: "2 accounts, 3 caps". */
  readonly summary: string;
  /** What is worth knowing but needs no remedy. */
  readonly notes?: readonly string[];
  readonly findings: readonly Finding[];
}
