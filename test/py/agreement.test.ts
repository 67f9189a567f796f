import { describe } from "vitest";
import { describeAgreement, describeGolden, everyKind, prepareOnce, spendCap } from "../support/agreement.ts";
import { available } from "../support/cli.ts";

describe.runIf(available("python3"))("Python", () => {
  const policies = [everyKind(), spendCap()] as const;
  const ready = prepareOnce("py", policies);
  describeAgreement(policies[0], ready);
  describeGolden(policies[1], ready);
});
