/** Provider errors as agents report them in their JSON lines. */
import { asObject, type JsonObject } from "../../system/lines.ts";

/** The `type` of lines that are an agent's events, as opposed to a provider's error body. */
const EVENT_TYPE =
  /^(?:assistant|user|system|result|stream_event|rate_limit_event|tool_\w+|message|init|usage|success|(?:thread|turn|item)\.\w+)$/;

const words = (...parts: unknown[]): string =>
  parts
    .flat()
    .filter((part) => typeof part === "string")
    .join("; ");
const statusText = (code: unknown): string | undefined => (typeof code === "number" ? `status ${code}` : undefined);

function refusalText(limits: JsonObject | undefined): string | undefined {
  // Past its allowance, an account with extra usage is "rejected" and yet served.
  if (limits?.status !== "rejected" || /^allowed/.test(words(limits.overageStatus))) return undefined;
  const reset = typeof limits.resetsAt === "number" && `resets_at ${limits.resetsAt}`;
  return words("usage limit reached", reset, limits.rateLimitType);
}

export function isAgentEvent(line: JsonObject): boolean {
  return typeof line.type === "string" && EVENT_TYPE.test(line.type);
}

/** The error that an event reports, as text to classify. An agent's prose and its tools' output report none. */
export function errorText(event: JsonObject): string | undefined {
  const error = asObject(event.error);
  switch (event.type) {
    case "assistant": {
      if (typeof event.error !== "string" && event.isApiErrorMessage !== true) return undefined;
      const content = asObject(event.message)?.content;
      const said = Array.isArray(content) ? content.map((block) => asObject(block)?.text) : content;
      const kind = typeof event.error === "string" && `error: ${event.error}`;
      const limits = event.quotaLimits ?? asObject(event.api_error_params)?.rate_limit_info;
      return words(refusalText(asObject(limits)), said, kind, statusText(event.apiErrorStatus));
    }
    case "result":
      if (event.is_error !== true && event.status !== "error") return undefined;
      return words(event.result, event.errors, error?.message, statusText(event.api_error_status), event.subtype);
    case "system":
      if (event.subtype !== "api_retry") return undefined;
      return words(typeof event.error === "string" && `error: ${event.error}`, statusText(event.error_status));
    case "rate_limit_event":
      return refusalText(asObject(event.rate_limit_info));
    case "turn.failed":
    case "error":
      return words(event.message, error?.type, error?.message);
    default:
      return undefined;
  }
}
