import { useCallback, useEffect, useRef, useState } from "preact/hooks";

const TIMEOUT_MS = 60_000;
const token = new URLSearchParams(location.search).get("token") ?? "";

/** Gets from the server, or posts `body` to it. A failure's message is fit to show. */
export async function request<T>(path: string, body?: object): Promise<T> {
  const response = await fetch(path, {
    method: body ? "POST" : "GET",
    headers: { authorization: `Bearer ${token}`, "content-type": "application/json" },
    body: body && JSON.stringify(body),
    signal: AbortSignal.timeout(TIMEOUT_MS),
  }).catch(() => {
    throw new Error("policygen ui is not answering. Start it again, and open the address that it prints.");
  });
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.error);
  return answer;
}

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
    const outcome = await request<T>(path).then(
      (data) => ({ data, error: undefined }),
      (error: Error) => ({ error: error.message }),
    );
    // An answer from before a save must not replace one from after it.
    if (turn === latest.current) setState((before) => ({ ...before, ...outcome }));
  }, [path]);
  useEffect(() => {
    let timer: number | undefined;
    let mounted = true;
    const poll = async (): Promise<void> => {
      if (!document.hidden || latest.current === 0) await reload();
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
