import { describeAgreement, everyKind, prepareOnce } from "../support/agreement.ts";

const policy = everyKind();
describeAgreement(policy, prepareOnce("ts", [policy]));
