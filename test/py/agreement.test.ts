import { describe } from "vitest";
import { describeAgreement, everyKind, prepareOnce } from "../support/agreement.ts";
import { available } from "../support/cli.ts";

describe.runIf(available("python3"))("py", () => {
  const policy = everyKind();
  describeAgreement(policy, prepareOnce("py", [policy]));
});
