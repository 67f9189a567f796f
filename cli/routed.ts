import type { Routed } from "../runtime/caps/router/route.ts";
import { warn } from "../runtime/system/terminal.ts";

/** Says on stderr what is degraded, and why each account that was passed over was. */
export function explainRoute({ answer, tried, warnings }: Routed): void {
  for (const warning of warnings) warn(warning);
  for (const { account, description } of answer.ok ? tried.slice(0, -1) : tried) {
    warn(`policygen: ${account}: ${description}`);
  }
}
