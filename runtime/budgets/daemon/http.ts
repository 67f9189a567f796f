/** Webhooks and metrics. Nothing here can override a hold. */
import { createHash, createHmac, timingSafeEqual } from "node:crypto";
import { once } from "node:events";
import type { Server } from "node:http";
import type { AddressInfo } from "node:net";
import { createAdaptorServer } from "@hono/node-server";
import { Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import { HTTPException } from "hono/http-exception";
import { webhookSecret } from "../config/command.ts";
import type { Config } from "../config/config.ts";
import { fireDelivery, NOT_TAKEN } from "./sources.ts";
import type { Supervisor } from "./supervisor.ts";

/** The most that GitHub sends. */
const MAX_BODY_BYTES = 25 << 20;
const SIGNATURE_HEADERS = ["x-hub-signature-256", "x-gitea-signature", "x-forgejo-signature"];
const DELIVERY_HEADERS = ["x-github-delivery", "x-gitea-delivery", "x-forgejo-delivery", "x-delivery-id"];

const firstOf = (headers: Headers, names: readonly string[]): string =>
  names.map((name) => headers.get(name)).find((value) => value) ?? "";

function isSigned(body: Uint8Array, secret: string, signature: string): boolean {
  const given = Buffer.from(signature.replace(/^sha256=/, ""), "hex");
  const expected = createHmac("sha256", secret).update(body).digest();
  return given.length === expected.length && timingSafeEqual(given, expected);
}

/** What the signature covers: the body, or the JSON in a form delivery, which is what Gitea signs. Only that is kept. */
function signedPart(body: Uint8Array, headers: Headers, secret: string): Uint8Array | undefined {
  const signature = firstOf(headers, SIGNATURE_HEADERS);
  if (isSigned(body, secret, signature)) return body;
  if (!headers.get("content-type")?.startsWith("application/x-www-form-urlencoded")) return undefined;
  const payload = new URLSearchParams(Buffer.from(body).toString()).get("payload");
  return payload !== null && isSigned(Buffer.from(payload), secret, signature) ? Buffer.from(payload) : undefined;
}

/** 202 promises that the body reaches a run. After a 429 the sender may repeat it: those that took it see a duplicate. */
function statusOf(results: readonly string[]): 200 | 202 | 409 | 429 {
  if (results.includes("queue_full")) return 429;
  if (results.some((result) => !NOT_TAKEN.some((word) => word === result))) return 202;
  return results.includes("duplicate") ? 200 : 409;
}

function routes(supervisor: Supervisor): Hono {
  const { fleet } = supervisor;
  const app = new Hono();
  app.post("/webhook/:name", bodyLimit({ maxSize: MAX_BODY_BYTES }), async (c) => {
    const webhook = fleet.config.webhooks.get(c.req.param("name"));
    if (!webhook) return c.json({ error: "no such webhook" }, 404);
    const { headers } = c.req.raw;
    const body = signedPart(new Uint8Array(await c.req.arrayBuffer()), headers, webhookSecret(webhook));
    if (!body) {
      return c.json({ error: "X-Hub-Signature-256 must be sha256= and the body's HMAC-SHA256 in hex" }, 401);
    }
    if (headers.get("x-github-event") === "ping") return c.json({ harnesses: {} });
    const id = createHash("sha256")
      .update(firstOf(headers, DELIVERY_HEADERS) || body)
      .digest("base64url");
    const results = await fleet.inTurn(async () => {
      const fired: [string, string][] = [];
      for (const harness of fleet.config.harnesses.values()) {
        if (!harness.webhooks.includes(webhook.name)) continue;
        fired.push([
          harness.name,
          await fireDelivery(fleet, harness, { trigger: `webhook.${webhook.name}`, id, body }),
        ]);
      }
      return fired;
    });
    return c.json({ harnesses: Object.fromEntries(results) }, statusOf(results.map(([, result]) => result)));
  });
  app.get("/metrics", async (c) => {
    // Loaded on the first scrape, so a daemon that nobody watches does not carry it.
    const { accountsAt, renderMetrics } = await import("../views/metrics.ts");
    const { contentType, body } = await renderMetrics(await supervisor.report(), accountsAt(fleet.now()));
    return c.body(body, 200, { "content-type": contentType });
  });
  app.onError((error, c) => {
    if (error instanceof HTTPException) return error.getResponse();
    // The cause may name files and hosts, and the sender may be anyone: `list` and `doctor` give it.
    return c.json({ error: "the daemon cannot take this now; try again" }, 503);
  });
  return app;
}

export async function serveHttp(
  supervisor: Supervisor,
  { host, port }: NonNullable<Config["listen"]>,
): Promise<{ port: number; close(): void }> {
  const server = createAdaptorServer({ fetch: routes(supervisor).fetch, overrideGlobalObjects: false }) as Server;
  await once(server.listen(port, host), "listening").catch((error: Error) => {
    throw new Error(`cannot listen on ${host}:${port} (${error.message}); change listen in [daemon]`);
  });
  return { port: (server.address() as AddressInfo).port, close: () => server.close().closeAllConnections() };
}
