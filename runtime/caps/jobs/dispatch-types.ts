/** What the park loop takes, tells and gives. */
import type { Totals } from "../../agents/meter/meter.ts";
import type { Teardown } from "../../system/process/index.ts";
import type { CapPoll, Guard, Hold } from "../guard/guard.ts";
import type { ChildResult, ChildSettings } from "./child.ts";
import type { Sequel, Start } from "./progress.ts";
import type { AttemptEnd } from "./runner.ts";
import type { Block } from "./seats.ts";

export interface Counts {
  readonly parkCount: number;
  readonly capParkCount: number;
}

interface ParkFacts {
  /** Whether it is on the cap's counter. */
  readonly cap: boolean;
  readonly reason: Block["reason"];
  readonly windows: readonly string[];
  /** The park's deadline, as ISO 8601. For a cap it is never later than one poll from now. */
  readonly resetAt: string;
  /** When the limit itself ends, if that is known. */
  readonly limitResetAt: string | null;
  readonly message: string;
}

export type EventFacts =
  | ({ readonly kind: "parked" | "heartbeat" } & ParkFacts)
  | { readonly kind: "resumed"; readonly cap: boolean; readonly start: Start["kind"]; readonly message: string }
  | ({ readonly kind: "aborted"; readonly cap: true; readonly teardown?: Teardown } & Hold)
  | { readonly kind: "degraded"; readonly cap: true; readonly message: string };

export type ParkEvent = EventFacts & Counts;

export interface DispatchOptions extends Omit<ChildSettings, "abort" | "input"> {
  /** Every start from the beginning gets the same. A stream is kept, up to 1 GiB; a descriptor is passed as it is. */
  readonly input?: ChildSettings["input"];
  /** Asked before each attempt, and every `capPollMs` during one. Null or absent switches caps off. */
  readonly capPoll?: CapPoll | null;
  /** In place of `capPoll`: `accountGuard(slug)` enforces an account's real caps. */
  readonly guard?: Guard;
  /** Default 60,000. */
  readonly capPollMs?: number;
  /** Default 0, which is no limit. */
  readonly maxCapParks?: number;
  /** The limit on rate-limit parks; default 8. Cap parks never count against it. */
  readonly maxParks?: number;
  readonly initialParkCount?: number;
  /** False makes an agent start from the beginning each time, instead of continuing its conversation. */
  readonly resume?: boolean;
  /** False ends with 75 where the job would be parked. */
  readonly wait?: boolean;
  /** Reported in a cap stop's `metadata`. */
  readonly provider?: string;
  readonly onParkEvent?: (event: ParkEvent) => void;
}

/** The last attempt's result. */
export type DispatchResult = ChildResult & Counts;

/** What a task is told of its job, for its journal and its record. */
export interface Observer {
  readonly job?: string;
  /** `removed` are the inherited login variables that were left out, and `moved` says that the account has changed. */
  onStart?(attempt: { guard: Guard | undefined; start: Start; removed: readonly string[]; moved: boolean }): void;
  onUsage?(totals: Totals): void;
  onEnd?(end: AttemptEnd, sequel: Sequel): void;
  /** The job ends because it may not wait for this. */
  onLeave?(block: Block): void;
}
