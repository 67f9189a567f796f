import { timingSafeEqual } from "node:crypto";
import type { HttpBindings } from "@hono/node-server";
import type { MiddlewareHandler } from "hono";
import { secureHeaders } from "hono/secure-headers";

export const LOOPBACK = "127.0.0.1";

export const headers: MiddlewareHandler = secureHeaders({
  contentSecurityPolicy: {
    defaultSrc: ["'none'"],
    scriptSrc: ["'self'"],
    styleSrc: ["'self'"],
    imgSrc: ["'self'"],
    connectSrc: ["'self'"],
    baseUri: ["'none'"],
    formAction: ["'none'"],
    frameAncestors: ["'none'"],
    requireTrustedTypesFor: ["'script'"],
  },
  xFrameOptions: "DENY",
  strictTransportSecurity: false,
});

/**
 * Admits only the page's own requests. Host stops a site that points its name at this machine, Origin stops a site's
 * scripts and forms, and the token stops the machine's other users. It is no cookie, which every local port would get.
 */
export function guard(token: string): MiddlewareHandler<{ Bindings: HttpBindings }> {
  const expected = Buffer.from(token);
  return async (context, next) => {
    const { req } = context;
    context.header("cache-control", "no-store");
    const host = req.header("host");
    const port = context.env.incoming.socket.localPort;
    if (host !== `${LOOPBACK}:${port}` && host !== `localhost:${port}`) {
      return context.json({ error: `This page is served only as ${LOOPBACK}:${port}.` }, 403);
    }
    if ((req.header("origin") ?? `http://${host}`) !== `http://${host}`) {
      return context.json({ error: "Requests from other sites are refused." }, 403);
    }
    const given = Buffer.from(req.header("authorization")?.replace(/^Bearer /, "") ?? req.query("token") ?? "");
    if (given.length !== expected.length || !timingSafeEqual(given, expected)) {
      return context.json({ error: "The token is missing or old. Open the address that policygen ui printed." }, 401);
    }
    return next();
  };
}
