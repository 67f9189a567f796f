export { appendJournal, type JournalEntry, type JournalEvent, readJournal } from "./journal.ts";
export { liveTasks, projectTasks, type Task, type TaskState, taskJournal } from "./tasks.ts";
