import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { DAY, echo, message, NOON, oneShot, onFakeClock, PRICES } from "../budget/support.ts";
import { home } from "../limits/home.ts";
import { hasChromium, startUi, visit } from "./browser.ts";

describe.runIf(hasChromium)("the budgets view", () => {
  test("shows spend against caps over time, and why a harness is held and until when", async () => {
    const job = oneShot("job", `${echo(message("ID", 3))} | sed s/ID/$$/`, "max_runs_per_day = 2");
    const fleet = await onFakeClock(job + PRICES, { budget: "daily_cost_usd = 50" });
    const outcomes = [];
    for (const at of [NOON, NOON + 2 * DAY, NOON + 2 * DAY]) {
      await fleet.tickAt(at);
      await fleet.trigger("job");
      outcomes.push("success");
      await fleet.recorded("job", ...outcomes);
    }
    const env = { ...home().env, XDG_STATE_HOME: join(fleet.state, "..") };
    const page = await visit((await startUi({ env }, "--config", fleet.configPath)).url);
    await page.getByRole("link", { name: "Budgets" }).press("Enter");

    const card = page.getByRole("article", { name: "job" });
    // A card has no text until it is laid out, a frame after it appears.
    await expect
      .poll(() => card.locator(".note").innerText())
      .toBe("Held (budget): 2/2 runs today\nClears in 12h (Fri Sep 25 00:00).");
    const totals = page.getByRole("article", { name: "All harnesses" });
    expect(await totals.getByRole("meter", { name: "Cost today" }).getAttribute("aria-valuetext")).toBe(
      "$6.00 of $50.00",
    );
    expect((await totals.locator("rect title").allTextContents()).slice(-3)).toEqual([
      "Tue Sep 22: $3.00",
      "Wed Sep 23: $0.00",
      "Thu Sep 24: $6.00",
    ]);
  });

  test("says what is missing: a configuration, a daemon, or a mended file", async () => {
    const place = home();
    const page = await visit(`${(await startUi(place)).url}#budgets`);
    await page.getByText("No run budgets yet").waitFor();
    mkdirSync(place.path("config/policygen"), { recursive: true });
    for (const [toml, shown] of [
      [oneShot("job", "true"), "No daemon runs on this host"],
      ["[harness.job", "harness.toml:1"],
    ]) {
      writeFileSync(place.path("config/policygen/harness.toml"), toml);
      await page.reload();
      await page.getByText(shown).waitFor();
    }
  });
});
