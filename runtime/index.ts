export { parseResetAt } from "./classify/instant.ts";
export { type AccountGuard, accountGuard, type GuardOptions } from "./dispatch/account-guard.ts";
export { type CapAbortReason, type ChildResult, type ChildSettings, runChild } from "./dispatch/child.ts";
export { type DispatchOptions, type DispatchResult, type ParkEvent, runDispatch } from "./dispatch/dispatch.ts";
export type { CapPoll, CapPollResult, Guard, Hold, JobWatch } from "./dispatch/guard.ts";
export { runTask, type TaskOptions } from "./dispatch/task.ts";
export { type JournalEvent, liveTasks, projectTasks, readJournal, type Task } from "./journal/index.ts";
export { spawnTree, type Teardown, type Tree, type TreeExit, type TreeOptions } from "./process/index.ts";
export { type Routed, type RouteOptions, route } from "./router/route.ts";
