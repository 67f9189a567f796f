import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import {
  asProcess,
  DAY,
  echo,
  FAR_DAY_START,
  HOUR,
  IDLE,
  message,
  NOON,
  oneShot,
  onFakeClock,
  PRICES,
  sh,
} from "../budget/support.ts";
import { CODEX, HEALTH, home, park, reading } from "../limits/home.ts";
import { cardsOf, hasChromium, hueOf, shows, startUi, visit } from "./browser.ts";

describe.runIf(hasChromium)("the budgets view", () => {
  test("shows spend against caps over time, and why a harness is held and until when", async () => {
    const job = oneShot("job", `${echo(message("ID", 3))} | sed s/ID/$$/`, "max_runs_per_day = 2");
    const unpriced = oneShot("unpriced", echo(message("b", 500, "other")), 'unknown_cost = "allow"');
    const fleet = await onFakeClock(job + unpriced + PRICES, { budget: "daily_cost_usd = 50" });
    await fleet.trigger("unpriced");
    await fleet.recorded("unpriced", "success");
    const outcomes = [];
    for (const at of [NOON, NOON + 2 * DAY, NOON + 2 * DAY]) {
      await fleet.tickAt(at);
      await fleet.trigger("job");
      outcomes.push("success");
      await fleet.recorded("job", ...outcomes);
    }
    await fleet.trigger("job");
    const env = { ...home().env, XDG_STATE_HOME: join(fleet.state, "..") };
    const page = await visit((await startUi({ env }, "--config", fleet.configPath)).url);
    await page.getByRole("link", { name: "Budgets" }).press("Enter");

    const card = page.getByRole("article", { name: "job" });
    await shows(card, "Held (budget): 2/2 runs today", "Clears in 12h (Fri Sep 25 00:00).", "pending");
    const totals = page.getByRole("article", { name: "All harnesses" });
    expect(await totals.getByRole("meter", { name: "Cost today" }).getAttribute("aria-valuetext")).toBe(
      "$6.00 of $50.00",
    );
    expect((await totals.locator("rect title").allTextContents()).slice(-3)).toEqual([
      "Tue Sep 22: $3.00 + unknown",
      "Wed Sep 23: $0.00",
      "Thu Sep 24: $6.00",
    ]);
    await shows(totals, "$9.00 + unknown");
  });

  test("says why a harness is stopped or failed, in the browser's zone, and follows the daemon's end", async () => {
    const odd = "[budget.prices.odd]\ninput_per_mtok = 412469\noutput_per_mtok = 1\n";
    const shut = new Date(Date.now() + 8 * HOUR).getUTCHours();
    const hours = `operating_hours = "TZ=UTC ${String(shut).padStart(2, "0")}:00-${String(shut).padStart(2, "0")}:30"`;
    const fleet = asProcess(
      [
        sh("off", IDLE, `enabled = false\n${hours}`),
        oneShot("broken", "echo '<b>no such table</b>'; exit 3", "max_tokens = 150000"),
        oneShot("dear", echo(message("a", 10, "odd")), "daily_cost_usd = 4\nmax_cost_usd = 9"),
        oneShot("unpriced", echo(message("b", 500, "other"))),
        sh("timed", "true", 'schedule = "CRON_TZ=UTC 0 3 1 1 *"'),
        odd,
      ].join(""),
      { budget: FAR_DAY_START },
    );
    const daemon = await fleet.boot();
    for (const name of ["broken", "dear", "unpriced"]) await fleet.trigger(name);
    const { url } = await startUi({ env: { ...home().env, ...fleet.env } });
    const page = await visit(`${url}#budgets`, { timezoneId: "Asia/Tokyo", viewport: { width: 340, height: 3000 } });
    const card = cardsOf(page);

    await shows(card("off"), "stopped (disabled)", "Start it with policygen start off");
    expect(await card("off").textContent()).not.toContain("Clears");
    await shows(page.getByRole("banner"), "Times are in Asia/Tokyo");
    await shows(card("timed"), "stopped (not run yet)", "Jan 01 12:00)");
    expect(await card("timed").textContent()).not.toContain("03:00");
    await shows(card("dear"), "$4.12 of $4.00", "Cap per run$9.00", "Held (budget)");
    expect(await hueOf(card("dear").locator(".fill"))).toBe("red");
    await shows(card("unpriced"), "stopped (succeeded)", "Cost todayunknown");
    await shows(card("All harnesses"), "Cost today$4.12 + unknown");
    await shows(card("broken"), "failed, exit 3", "Cap per run150000 tokens");
    await card("broken").getByRole("button", { name: "Log" }).click();
    await shows(page.getByRole("dialog"), "<b>no such table</b>");
    await page.keyboard.press("Escape");

    const captions = await card("dear").locator("figcaption span").all();
    const [first, summary, last] = await Promise.all(captions.map((span) => span.boundingBox()));
    expect([first.x + first.width < last.x, summary.y >= first.y + first.height]).toEqual([true, true]);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(340);

    daemon.child.kill();
    await shows(page.locator("main > .notices"), "No daemon runs on this host");
    await shows(card("dear"), "$4.12 of $4.00");
  });

  test("a harness that two windows hold clears at the later reset, and is on its account's card", async () => {
    const now = Math.floor(Date.now() / 1000);
    const resets = { checked_at: now, primary_reset_at: now + 3600, secondary_reset_at: now + 2.5 * 86_400 + 1800 };
    const place = home({
      [CODEX]: { account_caps: { work: { "5h": 10, "7d": 10 } } },
      [HEALTH]: { work: reading(95, 95, resets) },
      "config/policygen/harness.toml": oneShot("nightly", "true", 'account = "work"'),
    });
    const page = await visit((await startUi({ env: { ...place.env, SPEND_CAP_NOW: "" } })).url);
    await shows(cardsOf(page)("work"), "nightly harness", "held, and is released in 2d 12h");
    await page.getByRole("link", { name: "Budgets" }).click();
    await shows(cardsOf(page)("nightly"), "Clears in 2d 12h");
  });

  test("says what is missing: a configuration, a daemon, or a mended file", async () => {
    const place = home();
    const page = await visit(`${(await startUi(place)).url}#budgets`);
    await page.getByText("No daemon runs on this host, and there is no").waitFor();
    mkdirSync(place.path("config/policygen"), { recursive: true });
    for (const [toml, shown] of [
      [oneShot("job", "true"), "so nothing starts here"],
      ["[harness.job", "harness.toml:1"],
    ]) {
      writeFileSync(place.path("config/policygen/harness.toml"), toml);
      await page.reload();
      await page.getByText(shown).waitFor();
    }
  });
});

describe.runIf(hasChromium)("the report", () => {
  test("lists what failed, is held and finished, with its cost, and adds it up", async () => {
    const fleet = asProcess(
      oneShot("paid", echo(message("a", 3))) +
        oneShot("unpriced", echo(message("b", 5000, "other"))) +
        oneShot("broken", "echo went wrong; exit 3") +
        PRICES,
    );
    const place = home({ [CODEX]: { account_caps: { work: { "7d": 20 } } }, [HEALTH]: { work: reading(30, 88) } });
    const env = { ...place.env, XDG_STATE_HOME: fleet.env.XDG_STATE_HOME };
    const page = await visit(`${(await startUi({ env }, "--config", fleet.configPath)).url}#report`);
    await page.getByText("No job has run since").waitFor();

    await fleet.boot();
    for (const [name, outcome] of Object.entries({ paid: "success", unpriced: "success", broken: "failed" })) {
      await fleet.trigger(name);
      await fleet.recorded(name, outcome);
    }
    await park({ env, path: (name) => join(fleet.folder, name) }, "work");
    await page.getByLabel("Add up").selectOption("model");
    const card = cardsOf(page);
    await shows(card("Totals"), "4 jobs", "failed1held1finished2", "5,003", "$3.00 + unknown");
    expect(await card("Jobs").locator("tbody tr").allTextContents()).toEqual([
      expect.stringMatching(/^brokenfailed.*exit:3/),
      expect.stringMatching(/^run true in .*heldwork.*spend-cap/),
      expect.stringMatching(/^unpricedfinished.*5,000unknown/),
      expect.stringMatching(/^paidfinished.*3\$3\.00/),
    ]);
    await shows(card("By model"), "m3$3.00", "other5,000unknown");
    await card("Jobs").getByRole("button", { name: "Log" }).first().click();
    await shows(page.getByRole("dialog"), "went wrong");
  });
});
