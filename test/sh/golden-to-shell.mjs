// Restates the golden cases on stdin as what the shell functions have to do. With an argument, only ids that start so.
import { readFileSync } from "node:fs";

const outcomes = {
  spend_cap_status: ({ status, windows, reset_at }) => ({
    code: 0,
    stdout: status,
    variables: { SPEND_CAP_STATUS: status, SPEND_CAP_WINDOWS: windows.join(), SPEND_CAP_RESET_AT: reset_at ?? "" },
  }),
  spend_cap_gate: (refusal) => (refusal ? { code: 75, stdout: JSON.stringify(refusal) } : { code: 0, stdout: "" }),
};

for (const line of readFileSync(0, "utf8").trim().split("\n").slice(1)) {
  const golden = JSON.parse(line);
  if (golden.id.startsWith(process.argv[2] ?? "")) {
    console.log(JSON.stringify({ ...golden, shell: outcomes[golden.entry](golden.expect) }));
  }
}
