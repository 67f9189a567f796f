/** Short-lived programs that are asked something. */
import { shellCode, type Tree } from "./index.ts";

const TIMEOUT_MS = 20_000;
export const HELPER_GRACE_MS = 500;
export const HELPER_OUTPUT_BYTES = 1 << 20;

/** Waits for a helper program, which gets a limited time. Gives why it failed, if it did. */
export async function finishHelper(
  tree: Tree,
  name: string,
  signal: AbortSignal | undefined,
): Promise<string | undefined> {
  let complaint = "";
  tree.child.stderr?.setEncoding("utf8").on("data", (text: string) => {
    complaint = (complaint + text).slice(-300);
  });
  let late = false;
  const stop = (): void => {
    late = true;
    void tree.stop();
  };
  const timer = setTimeout(stop, TIMEOUT_MS);
  signal?.addEventListener("abort", stop);
  const exit = await tree.done;
  clearTimeout(timer);
  signal?.removeEventListener("abort", stop);
  if (late) return `${name} gave no answer in ${TIMEOUT_MS / 1000} s`;
  if (exit.code === 0) return undefined;
  const said = complaint.trim().split("\n").at(-1);
  return exit.error?.message ?? `${name} exited with ${shellCode(exit)}${said ? `: ${said}` : ""}`;
}
