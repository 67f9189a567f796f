import type { HarnessView, Period } from "../../../budgets/views/types.ts";
import { epochOf } from "../../status/words.ts";
import type { Budgets } from "../state.ts";

/** Whether some of what these harnesses used in the present day, week or month has no cost. */
export function unknownIn(period: Period, harnesses: readonly HarnessView[], { report, spend }: Budgets): boolean {
  const since = epochOf(report.periods[period].start);
  const days = spend.filter(({ cost_unknown, day }) => cost_unknown && epochOf(day) >= since);
  return harnesses.some(({ name, cost_unknown }) => cost_unknown || days.some(({ harness }) => harness === name));
}
