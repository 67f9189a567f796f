/** Which quota parks cover a harness. */
import { lasts } from "../../../generated/ts/run-budget.ts";
import { isOfFamily } from "../../agents/index.ts";
import { outlineOf } from "../config/command.ts";
import type { Harness } from "../config/config.ts";
import type { Park } from "../ledger/tables.ts";
import type { Situation } from "./situation.ts";

/** What a park covers: a harness or a group, narrowed to one account or to one family of models. */
export interface Scope {
  /** `harness:<name>` or `group:<name>`. */
  readonly owner: string;
  readonly account: string | null;
  readonly model: string | null;
}

export const scopeKey = ({ owner, account, model }: Scope): string =>
  account === null && model === null ? owner : JSON.stringify([owner, account, model]);

export function scopeOf({ scope }: Park): Scope {
  const [owner, account = null, model = null] = scope.startsWith("[") ? JSON.parse(scope) : [scope];
  return { owner, account, model };
}

export const ownOwner = (harness: Harness): string => `harness:${harness.name}`;

export const groupOwner = (harness: Harness): string =>
  harness.quotaGroup === null ? ownOwner(harness) : `group:${harness.quotaGroup}`;

export const isOwnPark = (park: Park, harness: Harness): boolean => scopeOf(park).owner === ownOwner(harness);

/** The models that a harness asks for, or else those that served its last run. */
export function modelsOf({ harness, state }: Situation): readonly string[] {
  const { agent, command } = outlineOf(harness);
  const asked = harness.model ?? agent?.modelOf(command);
  return asked ? [asked] : state.models;
}

/** The harness's own and its group's, ended or not. With `account`, only those that keep it off that account. */
export function parksOf(situation: Situation, account: string | null = null): Park[] {
  const { facts, harness } = situation;
  return facts.parks.filter((park) => {
    const { owner, account: parked, model } = scopeOf(park);
    if (owner !== ownOwner(harness) && owner !== groupOwner(harness)) return false;
    if (parked !== null && account !== null && parked !== account) return false;
    return model === null || modelsOf(situation).some((name) => isOfFamily(name, model));
  });
}

/** The one that lasts longest. */
export function parkInForce(situation: Situation, account: string | null = null): Park | undefined {
  return parksOf(situation, account)
    .filter((park) => lasts({ until_ms: park.until_at, now_ms: situation.nowMs }))
    .sort((a, b) => b.until_at - a.until_at)[0];
}
