import type { Config, Harness } from "../config/config.ts";
import type { Admitted } from "./run.ts";

/** A run's environment: the daemon's, without the secrets with which an agent could fire harnesses or edit the ledger. */
export function environmentOf(config: Config, harness: Harness, admitted: Admitted): NodeJS.ProcessEnv {
  const secrets = [...config.webhooks.values()].map(({ secret }) => secret.kind === "env" && secret.variable);
  const inherited = Object.entries(process.env).filter(
    ([name, value]) => !secrets.includes(name) && value !== config.databaseUrl,
  );
  return {
    ...Object.fromEntries(inherited),
    ...harness.env,
    POLICYGEN_HARNESS: harness.name,
    POLICYGEN_RUN: String(admitted.id),
    POLICYGEN_TRIGGER: admitted.trigger,
    POLICYGEN_EVENT_FILE: admitted.eventFile,
  };
}
