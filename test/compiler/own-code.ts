import { expect } from "vitest";
import type { TargetId } from "../../generator/emit/target.ts";
import type { Policy } from "../../generator/ir/policy.ts";
import { emitTarget } from "../../generator/targets/emit.ts";

/** For each target: the expected file, and the stretch of its first file that holds the policy's types and rules. */
export const OWN_CODE = {
  ts: {
    file: "policy.ts",
    stretch: /(?<=^export const policyHash.*\n\n)[\s\S]*?(?=^\/\/ (Records|Checks of inputs|Results|Support code))/m,
  },
  sh: { file: "policy.awk", stretch: /(?<=<<'AWK'\n)[\s\S]*?(?=^# A decision's value as JSON)/m },
  py: { file: "policy.py", stretch: /^if TYPE_CHECKING:[\s\S]*?(?=^# Support code)/m },
  go: { file: "policy.go", stretch: /(?<=^const PolicyHash.*\n\n)[\s\S]*/m },
};

/** What a reviewer reads of a target's code: not its checks of inputs, nor the support that every policy gets. */
export async function ownCode(policy: Policy, target: TargetId) {
  const [first] = await emitTarget(policy, target);
  const [text] = OWN_CODE[target].stretch.exec(first.text) ?? expect.unreachable(`${first.path} has a new layout`);
  return `${text.trimEnd()}\n`;
}
