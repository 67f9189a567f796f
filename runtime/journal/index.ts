export { appendJournal, type JournalEntry, type JournalEvent, readJournal } from "./journal.ts";
export { ownerOnlyFolder, stateFolder } from "./state-folder.ts";
export { liveTasks, projectTasks, type Task, type TaskState, taskJournal } from "./tasks.ts";
