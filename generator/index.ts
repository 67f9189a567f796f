export type { Policy } from "./ir/policy.ts";
