import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { LogState } from "../state.ts";
import { useLive } from "./api.ts";
import { Notices } from "./notices.tsx";

function LogDialog({ run, onClose }: { run: number; onClose(): void }): VNode {
  const { data, error } = useLive<LogState>(`/api/log?run=${run}`, 3000);
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => dialog.current?.showModal(), []);
  return (
    <dialog ref={dialog} class="log" aria-labelledby="log-title" onClose={onClose}>
      <form method="dialog">
        <h2 id="log-title">Log of run {run}</h2>
        <Notices texts={[error]} />
        {data && (
          <div class="output">
            <pre>{data.text || "It printed nothing."}</pre>
          </div>
        )}
        <div class="field">
          <span class="muted">
            <code>policygen logs {run}</code> prints all of it.
          </span>
          <button type="submit">Close</button>
        </div>
      </form>
    </dialog>
  );
}

/** A button that shows the end of a harness run's output. */
export function RunLog({ run }: { run: number }): VNode {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <button type="button" class="link" aria-label={`Log of run ${run}`} onClick={() => setOpen(true)}>
        Log
      </button>
      {isOpen && <LogDialog run={run} onClose={() => setOpen(false)} />}
    </>
  );
}
