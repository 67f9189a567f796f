import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { request } from "node:http";
import { expect, test } from "vitest";
import { CODEX, home } from "../limits/home.ts";
import { startUi } from "./browser.ts";

/** Every request goes to the page's own address; only its headers vary. */
async function send(url, path, headers = {}, body = undefined) {
  const sent = request(url.origin + path, { method: body ? "POST" : "GET", headers }).end(body);
  const [response] = await once(sent, "response");
  return response.resume();
}

/** A request to change the 7d cap of the account "a", from one cap and pacing to another. */
function change(from, to) {
  const cap = ([cap_pct, paced]) => ({ cap_pct, paced });
  return JSON.stringify({ account: "a", changes: [{ window: "7d", from: cap(from), to: cap(to) }] });
}

test("only a request with the token, the page's Host and no other Origin is served", async () => {
  const place = home();
  const { url } = await startUi(place);
  const authorization = `Bearer ${url.searchParams.get("token")}`;
  const cap = change([null, false], [10, false]);
  const refusals = [
    [401, {}],
    [401, { authorization: `Bearer ${"0".repeat(48)}` }],
    [401, { authorization: `${authorization}0` }],
    [403, { authorization, host: `site.invalid:${url.port}` }],
    [403, { authorization, origin: "https://site.invalid" }],
    [403, { authorization, origin: "http://127.0.0.1:1" }],
    [403, { authorization, origin: "null" }],
  ];
  for (const [status, headers] of refusals) {
    for (const path of ["/", "/page.js", "/api/limits", "/api/report", "/api/log"])
      expect((await send(url, path, headers)).statusCode).toBe(status);
    expect((await send(url, "/api/limits", headers, cap)).statusCode).toBe(status);
  }
  for (const body of ["{", "[]", cap.replace("10", "101"), cap.replace("10", '"10"'), cap.replace("7d", "1d")]) {
    expect((await send(url, "/api/limits", { authorization }, body)).statusCode).toBe(400);
  }
  expect((await send(url, "/api/limits", { authorization }, cap.padEnd(20_000))).statusCode).toBe(413);
  expect(existsSync(place.path(CODEX))).toBe(false);

  expect((await send(url, "/api/limits", { authorization, origin: url.origin }, cap)).statusCode).toBe(200);
  for (const stale of [cap, change([20, false], [null, false]), change([10, true], [30, true])]) {
    expect((await send(url, "/api/limits", { authorization }, stale)).statusCode).toBe(409);
  }
  for (const path of ["/api/log?run=../1", "/api/log?run=1", "/api/report?hours=1e9&by=day"]) {
    expect((await send(url, path, { authorization })).statusCode).toBe(400);
  }
  expect(place.json(CODEX).account_caps).toEqual({ a: { "7d": 10 } });
  const { headers } = await send(url, `/${url.search}`);
  expect(headers).toMatchObject({ "cache-control": "no-store", "referrer-policy": "no-referrer" });
  expect(headers["content-security-policy"]).toContain("default-src 'none'; script-src 'self';");
  expect(place.run("ui", "--port", url.port).stderr).toContain("EADDRINUSE");
});

test.runIf(existsSync("/proc/net/tcp"))("it listens on loopback alone", async () => {
  const { url } = await startUi(home());
  const port = Number(url.port).toString(16).toUpperCase().padStart(4, "0");
  expect(readFileSync("/proc/net/tcp", "utf8")).toContain(`0100007F:${port} 00000000:0000 0A`);
});
