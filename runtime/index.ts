export { type JournalEvent, liveTasks, projectTasks, readJournal, type Task } from "./journal/index.ts";
export { spawnTree, type Teardown, type Tree, type TreeExit, type TreeOptions } from "./process/index.ts";
