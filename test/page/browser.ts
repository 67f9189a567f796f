import { spawn } from "node:child_process";
import { once } from "node:events";
import { chromium } from "playwright-core";
import { afterAll, expect, onTestFinished } from "vitest";
import { onPath } from "../../runtime/system/paths.ts";
import { available, CLI } from "../support/cli.ts";

export const hasChromium = available("chromium");

/** Starts `policygen ui` until the test ends, and gives the address that it prints. */
export async function startUi({ env }, ...args) {
  const server = spawn(process.execPath, [CLI, "ui", ...args], { env, stdio: ["ignore", "pipe", "ignore"] });
  onTestFinished(() => void server.kill("SIGKILL"));
  const [line] = await once(server.stdout, "data");
  return { server, url: new URL(String(line).trim()) };
}

let launched: ReturnType<typeof chromium.launch> | undefined;
afterAll(async () => (await launched)?.close());

/** Opens an address in Chromium. A script error, or anything that the page's own CSP blocks, fails the test. */
export async function visit(url, options = {}) {
  launched ??= chromium.launch({ executablePath: onPath("chromium")[0], args: ["--disable-gpu", "--disable-quic"] });
  const page = await (await launched).newPage({ timezoneId: "UTC", ...options });
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => /Content Security|Trusted/.test(message.text()) && faults.push(message.text()));
  onTestFinished(async () => {
    await page.close();
    expect(faults).toEqual([]);
  });
  await page.goto(String(url));
  return page;
}

export const cardsOf = (page) => (name) => page.getByRole("article", { name, exact: true });

/** Waits until an element's text holds each of these. */
export async function shows(locator, ...texts) {
  for (const text of texts) await expect.poll(() => locator.textContent()).toContain(text);
}

/** The colour that an element is filled with, as "red" or "blue". */
export async function hueOf(locator) {
  const colour = await locator.evaluate((element) => getComputedStyle(element).backgroundColor);
  const [red, , blue] = colour.match(/[\d.]+/g).map(Number);
  return red > 2 * blue ? "red" : blue > 2 * red ? "blue" : "neither";
}
