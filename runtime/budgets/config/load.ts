import { readFileSync, statSync } from "node:fs";
import { dirname, resolve } from "node:path";
import type { Price } from "../../agents/meter/totals.ts";
import { MINUTE_MS, SECOND_MS } from "../../system/duration.ts";
import { machineTimeZone } from "../../system/zones.ts";
import type { Budget, Config, Webhook } from "./config.ts";
import { defaultConfigPath } from "./places.ts";
import { readCostCaps, readHarness, readInherited } from "./read-harness.ts";
import { BadValue, type Problem, Table } from "./table.ts";
import { parseDayStart, parseWeekday } from "./time-syntax.ts";
import { count, duration, nameFault, parsed, path, text, usd } from "./values.ts";

const MAX_BYTES = 1 << 20;
const MAX_SHOWN = 100;

/** A configuration that cannot be used. Its message lists every fault with its line. */
export class ConfigError extends Error {
  readonly exitCode = 2;
}

function parseListen(address: string): Config["listen"] {
  const [, bracketed, plain, port] = /^(?:(?:\[([\da-f:.]+)\]|([\w.-]*)):)?(\d{1,5})$/i.exec(address) ?? [];
  if (Number(port) <= 65535) return { host: bracketed || plain || "127.0.0.1", port: Number(port) };
  throw new BadValue(`"${address}" is not an address such as "127.0.0.1:9464"`);
}

function checkedDatabaseUrl(url: string): string {
  if (/^postgres(ql)?:\/\//.test(url)) return url;
  // The value is not shown, as it may hold a password.
  throw new BadValue("expected a URL that starts with postgres://; leave the key out for the embedded ledger");
}

function checkedVariable(name: string): string {
  if (/^[A-Za-z_]\w*$/.test(name)) return name;
  // The value is not shown, as it may be the secret itself.
  throw new BadValue("expected the name of a variable, not its value");
}

/** Those that are named, any that holds the database's URL, and the passwords with which PostgreSQL's clients get in. */
function secretVariables(databaseUrl: string | null, webhooks: Config["webhooks"], env: NodeJS.ProcessEnv): string[] {
  const named = [...webhooks.values()].flatMap(({ secret }) => (secret.kind === "env" ? [secret.variable] : []));
  if (databaseUrl === null) return named;
  return [
    ...named,
    ...Object.keys(env).filter((name) => env[name] === databaseUrl || /^PG(SSL)?(PASS|KEY)/.test(name)),
  ];
}

function readDaemon(
  table: Table,
  env: NodeJS.ProcessEnv,
): Pick<Config, "listen" | "databaseUrl" | "hostName" | "leaseMs"> {
  const fromVariable = (name: string): string => {
    checkedVariable(name);
    // A private ledger in place of the shared one would double every budget.
    if (!env[name]) throw new BadValue(`the variable ${name} is not set`);
    return checkedDatabaseUrl(env[name]);
  };
  const url = table.read("database_url", parsed(checkedDatabaseUrl, "postgres://db.example.com/policygen"));
  const urlFromEnv = table.read("database_url_env", parsed(fromVariable, "DATABASE_URL"));
  if (url && urlFromEnv) table.fail("database_url_env", "give database_url or database_url_env, not both");
  return {
    listen: table.read("listen", parsed(parseListen, "127.0.0.1:9464")),
    databaseUrl: url ?? urlFromEnv,
    hostName: table.read("host_name", text) ?? null,
    leaseMs: table.read("lease", duration(SECOND_MS)) ?? MINUTE_MS,
  };
}

function readPrice(table: Table): Price {
  const required = (key: string): number => {
    if (!table.has(key)) table.fail(key, `${table.title} needs ${key} (and a model name with a dot needs quotes)`);
    return table.read(key, usd) ?? 0;
  };
  return {
    inputPerMtok: required("input_per_mtok"),
    outputPerMtok: required("output_per_mtok"),
    cacheWritePerMtok: table.read("cache_write_per_mtok", usd),
    cacheWrite1hPerMtok: table.read("cache_write_1h_per_mtok", usd),
    cacheReadPerMtok: table.read("cache_read_per_mtok", usd),
  };
}

function readBudget(table: Table): Budget {
  return {
    dayStarts: table.read("day_starts", parsed(parseDayStart, "00:00")) ?? { timeZone: machineTimeZone(), minute: 0 },
    weekStarts: table.read("week_starts", parsed(parseWeekday, "Mon")) ?? 1,
    maxConcurrent: table.read("max_concurrent", count(1)),
    ...readCostCaps(table),
    prices: table.named("prices", readPrice),
    groups: table.named("group", (group) => ({ maxConcurrent: group.read("max_concurrent", count(1)) })),
  };
}

function readWebhook(table: Table, name: string, folder: string): Webhook {
  const fault = nameFault(name);
  if (fault) table.fail("", fault);
  if (["secret", "secret_env", "secret_file"].filter((key) => table.has(key)).length !== 1) {
    table.fail("secret_file", `${table.title} needs exactly one of secret, secret_env or secret_file`);
  }
  const [variable, file] = [
    table.read("secret_env", parsed(checkedVariable, "WEBHOOK_SECRET")),
    table.read("secret_file", path(folder)),
  ];
  const inline = table.read("secret", text);
  if (inline) return { name, secret: { kind: "text", text: inline } };
  return { name, secret: file ? { kind: "file", path: file } : { kind: "env", variable: variable ?? "" } };
}

function render(file: string, source: string, { at, message }: Problem, withLine: boolean): string {
  const before = source.slice(0, at).split("\n");
  const start = before.at(-1) ?? "";
  const head = `${file}:${before.length}:${start.length + 1}: ${message.slice(0, 1000)}`.replace(/\p{Cc}/gu, " ");
  const line = (start + source.slice(at).split("\n", 1)[0]).slice(0, 200).replace(/\p{Cc}/gu, " ");
  // Errors reach logs, so a line that may hold a password is not shown.
  const shown = withLine && !/:\/\/|database_url|secret|password|token\b|key\b/i.test(line);
  return shown ? `${head}\n  ${before.length} | ${line.trimEnd()}` : head;
}

/** Reads the text of a configuration. Relative paths in it start at the folder of `file`. */
export function parseConfig(source: string, file: string, env: NodeJS.ProcessEnv = process.env): Config {
  const folder = dirname(resolve(file));
  const [problems, warnings]: [Problem[], Problem[]] = [[], []];
  const root = Table.parse(source, problems);
  const [daemonTable, budgetTable] = [root.table("daemon"), root.table("budget")];
  const daemon = readDaemon(daemonTable, env);
  const budget = readBudget(budgetTable);
  const inherited = readInherited(budgetTable, { predictiveAdmission: false, unknownCost: "hold" });
  const webhooks = root.named("webhook", (table, name) => readWebhook(table, name, folder));
  const harnesses = root.named("harness", (table, name) => readHarness(table, name, { folder, inherited, warnings }));
  for (const table of [root, daemonTable, budgetTable]) table.refuseUnknownKeys();

  if (problems.length > 0) {
    const shown = problems.sort((a, b) => a.at - b.at).slice(0, MAX_SHOWN);
    const heading = `${problems.length} ${problems.length === 1 ? "problem" : "problems"} in ${file}`;
    throw new ConfigError([heading, ...shown.map((problem) => render(file, source, problem, true))].join("\n\n"));
  }
  const usedGroups = new Set([...harnesses.values()].map(({ quotaGroup }) => quotaGroup));
  for (const name of [...budget.groups.keys()].filter((group) => !usedGroups.has(group))) {
    const message = `the group ${name} has no effect: no harness has quota_group = ${JSON.stringify(name)}`;
    warnings.push({ at: budgetTable.table("group").position(name), message });
  }
  const shownWarnings = warnings.slice(0, MAX_SHOWN).map((warning) => render(file, source, warning, false));
  const secrets = secretVariables(daemon.databaseUrl, webhooks, env);
  return {
    path: resolve(file),
    ...daemon,
    secretVariables: secrets,
    budget,
    webhooks,
    harnesses,
    warnings: shownWarnings,
  };
}

export function loadConfig(file: string = defaultConfigPath(), env: NodeJS.ProcessEnv = process.env): Config {
  let source: string;
  try {
    if (statSync(file).size > MAX_BYTES) throw new Error("it is larger than 1 MiB");
    source = new TextDecoder("utf-8", { fatal: true }).decode(readFileSync(file));
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    const causes: Record<string, string> = {
      ENOENT: "there is no such file; create it (see docs/harness-toml.md) or pass --config",
      ERR_ENCODING_INVALID_ENCODED_DATA: "it is not UTF-8 text; save it as UTF-8",
    };
    throw new ConfigError(`cannot read ${file}: ${causes[code ?? ""] ?? message}`);
  }
  return parseConfig(source, file, env);
}
