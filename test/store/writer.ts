// A writer for the store's tests: writer.ts <file> <count|hang|grow> [key]
import { writeSync } from "node:fs";
import { updateJson } from "../../runtime/system/store/update.ts";

const [file, mode, key] = process.argv.slice(2) as [string, string, string];
let calls = 0;

updateJson(file, (draft) => {
  draft.count = Number(draft.count) + 1;
  draft[key] = mode === "grow" ? "x".repeat(1 << 20) : true;
  if (mode === "hang" && calls++ === 0) {
    writeSync(1, "holding\n");
    process.kill(process.pid, "SIGSTOP");
  }
}).catch((error) => {
  console.error(error.message);
  process.exitCode = 2;
});
