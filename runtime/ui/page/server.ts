import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { type HttpBindings, serve } from "@hono/node-server";
import { type Context, Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import { z } from "zod";
import { currentTime } from "../../../generated/ts/spend-cap.node.ts";
import { logTail } from "../../budgets/logs/read.ts";
import { CapChangedError } from "../../caps/limits/limits.ts";
import { refreshAccounts } from "../../caps/readings/refresh.ts";
import { heldHarnesses } from "../status/harnesses.ts";
import { budgetsState, Followed } from "./budgets-state.ts";
import { guard, headers, LOOPBACK } from "./guard.ts";
import { limitsReader } from "./limits-state.ts";
import { reportQuery, reportState } from "./report-state.ts";
import { capChanges, saveCaps } from "./save-caps.ts";

const MAX_BODY_BYTES = 16 << 10;
const ASSETS = {
  "page.js": "text/javascript",
  "page.css": "text/css",
  "cards.css": "text/css",
  "report.css": "text/css",
  "icon.svg": "image/svg+xml",
};

export interface PageOptions {
  /** The spend-cap folder. */
  readonly directory: string;
  /** The folder of the bundled client. */
  readonly assets: string;
  /** 0 takes any free port. */
  readonly port: number;
  /** The harness.toml of the budgets and the report. */
  readonly config?: string;
}

const shell = (token: string): string => `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>policygen</title>
<link rel="icon" href="/icon.svg?token=${token}">
<link rel="stylesheet" href="/page.css?token=${token}">
<link rel="stylesheet" href="/cards.css?token=${token}">
<link rel="stylesheet" href="/report.css?token=${token}">
<script defer src="/page.js?token=${token}"></script>
<noscript>This page needs JavaScript. In a terminal, policygen status shows the same.</noscript>
</html>
`;

const named = z.object({ account: z.string() });

function checked<T>(value: unknown, shape: z.ZodType<T>): T {
  const { data, error } = shape.safeParse(value);
  if (error) throw new Error(z.prettifyError(error));
  return data;
}

const bodyOf = async <T>({ req }: Context, shape: z.ZodType<T>): Promise<T> => checked(await req.json(), shape);

function routes({ directory, assets, config }: PageOptions, token: string): Hono<{ Bindings: HttpBindings }> {
  const app = new Hono<{ Bindings: HttpBindings }>();
  const onError = (context: Context): Response => context.json({ error: "The request is over 16 KiB." }, 413);
  app.use(headers, guard(token), bodyLimit({ maxSize: MAX_BODY_BYTES, onError }));
  app.onError((error, context) => context.json({ error: error.message }, error instanceof CapChangedError ? 409 : 400));
  app.get("/", (context) => context.html(shell(token)));
  for (const [name, type] of Object.entries(ASSETS)) {
    const text = readFileSync(join(assets, name), "utf8");
    app.get(`/${name}`, (context) => context.body(text, 200, { "content-type": `${type}; charset=utf-8` }));
  }

  const limits = limitsReader(directory);
  app.get("/api/limits", async (context) => context.json(await limits(currentTime())));
  app.post("/api/limits", async (context) => {
    const { account, changes } = await bodyOf(context, named.extend({ changes: capChanges }));
    await saveCaps(directory, account, changes);
    return context.json({ ok: true });
  });
  // Apart from the cards, so that a stuck daemon does not hold them up. The budgets view names its faults.
  app.get("/api/held", async (context) => context.json(await heldHarnesses(() => {})));
  app.post("/api/refresh", async (context) => {
    const [result] = await refreshAccounts(directory, (await bodyOf(context, named)).account);
    if (result?.message) throw new Error(result.message);
    return context.json({ ok: true });
  });

  const followed = new Followed(config);
  // Asked at once, in case the daemon stops before anyone looks. A failure shows when they do.
  followed.ask().catch(() => {});
  app.get("/api/budgets", async (context) => context.json(await budgetsState(followed)));
  app.get("/api/report", async (context) =>
    context.json(await reportState(followed, checked(context.req.query(), reportQuery))),
  );
  app.get("/api/log", (context) => {
    const run = checked(context.req.query("run"), z.coerce.number().int().positive());
    const lines = logTail(run);
    if (!lines) throw new Error(`Run ${run} has no log of its own here: it ran on another host, or is too old.`);
    return context.json({ text: lines.join("\n") });
  });
  return app;
}

/** Serves the page on loopback, and gives its address, with a token that is new on every start. */
export async function servePage(options: PageOptions): Promise<string> {
  const token = randomBytes(24).toString("hex");
  const server = serve({ fetch: routes(options, token).fetch, hostname: LOOPBACK, port: options.port });
  await once(server, "listening").catch((error: NodeJS.ErrnoException) => {
    throw new Error(`cannot listen on port ${options.port} (${error.code}); name another, or leave out --port`);
  });
  return `http://${LOOPBACK}:${(server.address() as AddressInfo).port}/?token=${token}`;
}
