import { useCallback, useEffect, useRef, useState } from "preact/hooks";

/** A poll is given up after so many of its intervals. */
const PATIENCE = 10;
const token = new URLSearchParams(location.search).get("token") ?? "";

/** The server did not answer, so it is not known what it did. */
export class NoAnswer extends Error {
  constructor() {
    super("policygen ui is not answering. Start it again, and open the address that it prints.");
  }
}

async function request<T>(path: string, init: RequestInit): Promise<T> {
  const headers = { authorization: `Bearer ${token}`, "content-type": "application/json" };
  const { ok, answer } = await fetch(path, { ...init, headers })
    .then(async (response) => ({ ok: response.ok, answer: await response.json() }))
    .catch(() => Promise.reject(new NoAnswer()));
  if (!ok) throw new Error(answer.error);
  return answer;
}

/** It has no time limit: a slow server would still make the change after we gave up. A failure's message is fit to show. */
export const post = (path: string, body: object): Promise<unknown> =>
  request(path, { method: "POST", body: JSON.stringify(body) });

export interface Live<T> {
  /** The last answer, which stays while the server fails. */
  readonly data?: T;
  readonly error?: string;
  reload(): Promise<void>;
}

/** The answer at `path`, asked for again and again while the page is in view. */
export function useLive<T>(path: string, pollMs: number): Live<T> {
  const [state, setState] = useState<Omit<Live<T>, "reload">>({});
  const latest = useRef(0);
  const reload = useCallback(async () => {
    const turn = ++latest.current;
    const outcome = await request<T>(path, { signal: AbortSignal.timeout(PATIENCE * pollMs) }).then(
      (data) => ({ data, error: undefined }),
      (error: Error) => ({ error: error.message }),
    );
    // An answer from before a save must not replace one from after it.
    if (turn === latest.current) setState((before) => ({ ...before, ...outcome }));
  }, [path, pollMs]);
  useEffect(() => {
    let timer: number | undefined;
    let mounted = true;
    const poll = async (): Promise<void> => {
      if (!document.hidden || timer === undefined) await reload();
      if (mounted) timer = window.setTimeout(poll, pollMs);
    };
    void poll();
    return () => {
      mounted = false;
      clearTimeout(timer);
    };
  }, [reload, pollMs]);
  return { ...state, reload };
}
