import { timingSafeEqual } from "node:crypto";
import type { HttpBindings } from "@hono/node-server";
import type { Context, MiddlewareHandler } from "hono";
import { html } from "hono/html";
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

/** A person who opens the address gets a page, and the client gets JSON. */
function refuse(context: Context, status: 401 | 403, error: string): Response | Promise<Response> {
  if (context.req.path !== "/") return context.json({ error }, status);
  const page = html`<!doctype html>
<html lang="en">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>policygen</title>
<h1>policygen</h1>
<p role="alert">${error}</p>
</html>
`;
  return context.html(page, status);
}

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
      return refuse(context, 403, `This page is served only as ${LOOPBACK}:${port}.`);
    }
    if ((req.header("origin") ?? `http://${host}`) !== `http://${host}`) {
      return refuse(context, 403, "Requests from other sites are refused.");
    }
    const given = Buffer.from(req.header("authorization")?.replace(/^Bearer /, "") ?? req.query("token") ?? "");
    if (given.length !== expected.length || !timingSafeEqual(given, expected)) {
      const cause = "This address has no token, or one from before policygen ui was restarted.";
      return refuse(context, 401, `${cause} Open the address that it printed last.`);
    }
    return next();
  };
}
