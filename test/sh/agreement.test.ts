import { describeAgreement, everyKind, prepareOnce } from "../support/agreement.ts";
import { describeEachAwk } from "./awks.ts";

const policy = everyKind();
const ready = prepareOnce("sh", [policy]);

describeEachAwk(() => describeAgreement(policy, ready, 50));
