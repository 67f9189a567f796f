import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { CLAUDE, CODEX, HEALTH, home, NOW, park, REGISTRY, reading } from "../limits/home.ts";
import { cardsOf, hasChromium, hueOf, shows, startUi, visit } from "./browser.ts";

const files = {
  [CODEX]: { note: "kept", account_caps: { zync2: { "7d": 10 } } },
  [HEALTH]: { zync2: reading(30, 88), grok: reading(null, 5), fresh: reading(null, null) },
};

async function open(more = {}, options = {}) {
  const place = home({ ...files, ...more });
  const { url, server } = await startUi(place);
  const page = await visit(url, options);
  const card = cardsOf(page);
  const choose = async (name, item = "Set limits…") => {
    await card(name).getByRole("button").click();
    await page.getByRole("menuitem", { name: item }).click();
  };
  const dialog = page.getByRole("dialog");
  const field = page.getByLabel("Stop when remaining falls to or below");
  const button = (name) => dialog.getByRole("button", { name });
  const close = async (name) => {
    await button(name).click();
    await dialog.waitFor({ state: "detached" });
  };
  const save = async (entry) => {
    await field.fill(entry);
    await close("Save");
  };
  const write = (name, value) =>
    writeFileSync(place.path(name), typeof value === "string" ? value : JSON.stringify(value));
  const [select, toast] = [dialog.getByRole("combobox"), page.locator(".toast")];
  const caps = () => place.json(CODEX).account_caps;
  return { ...place, url, server, page, card, choose, dialog, field, button, close, save, select, toast, write, caps };
}

describe.runIf(hasChromium)("the limits page", () => {
  test("marks the cap on the bar, follows new readings, and plots them", async () => {
    const { card, path, server, page } = await open();
    await card("zync2").getByText("88% · stop at 10% left").waitFor();
    const bar = card("zync2").getByRole("meter", { name: "7d used" });
    const [whole, fill, mark] = await Promise.all(
      [bar, bar.locator(".fill"), bar.locator(".cap-mark")].map((part) => part.boundingBox()),
    );
    expect(fill.width / whole.width).toBeCloseTo(0.88);
    expect((mark.x - whole.x) / whole.width).toBeCloseTo(0.9);

    writeFileSync(path(HEALTH), JSON.stringify({ zync2: reading(30, 90, { checked_at: NOW }) }));
    await card("zync2").getByText("Stopped on 7d; clears in 2d").waitFor();
    await card("zync2").getByRole("img", { name: "Usage over the 7d window: from 88% to 90%" }).waitFor();
    server.kill();
    await page.getByText("policygen ui is not answering").waitFor();
  });

  test("an account stays capped when its reading ages, until the later reset, and a used-up one says so", async () => {
    const { card } = await open({
      [CODEX]: { account_caps: { aged: { "5h": 10, "7d": 10 } } },
      [HEALTH]: { aged: reading(95, 95, { checked_at: NOW - 7200 }), spent: reading(10, 100) },
    });
    await shows(card("aged"), "capped", "Stopped on 5h and 7d; clears in 2d (Sat Aug 08 07:06).", "read 2h ago");
    expect(await card("aged").textContent()).not.toMatch(/stale|refresh/);
    await shows(card("spent"), "exhausted", "7d allowance is used up; clears in 2d");
    expect(await hueOf(card("spent").getByRole("meter", { name: "7d used" }).locator(".fill"))).toBe("red");
  });

  test("a fault is named in view, and in the dialog: a broken file, a dead server, an old address", async () => {
    const many = Object.fromEntries(Array.from({ length: 30 }, (_, index) => [`a${index}`, reading(5, 5)]));
    const place = await open({ [HEALTH]: { ...many, zync2: reading(30, 95) } });
    const { page, card, choose, dialog, button, write, text, server, url } = place;
    const names = () => page.getByRole("article").evaluateAll((cards) => cards.map((one) => one.ariaLabel));
    write(CODEX, { account_caps: { a0: { "7d": 10 }, a29: { "7d": 99 } } });
    await expect.poll(async () => (await names()).slice(0, 2)).toEqual(["a29", "a0"]);
    await page.getByRole("searchbox").fill("A2 capped");
    await expect.poll(names).toEqual(["a29"]);
    await page.getByRole("searchbox").fill("");

    await choose("a28");
    write(CODEX, "{");
    await shows(dialog, "routing_rules.json", "is not valid JSON", "nothing can be saved");
    expect(await dialog.textContent()).not.toMatch(/no cap/i);
    expect([await button("Save").isDisabled(), text(CODEX)]).toEqual([true, "{"]);
    await page.keyboard.press("Escape");
    const notice = await page.locator("main > .notices").boundingBox();
    expect([await page.evaluate(() => scrollY > 500), notice.y >= 0, notice.height > 20]).toEqual([true, true, true]);

    write(CODEX, {});
    write(HEALTH, { a1: reading(5, "much") });
    await shows(card("a1"), "health_cache.json cannot be used");
    write(HEALTH, "{");
    await shows(page.locator("main > .notices"), "health_cache.json");
    expect(await page.getByText("No accounts yet").count()).toBe(0);

    write(HEALTH, many);
    await choose("a1");
    server.kill();
    await shows(dialog, "policygen ui is not answering");
    await startUi(place, "--port", url.port);
    await shows(dialog, "from before policygen ui was restarted");
    await page.reload();
    expect(await page.getByRole("alert").textContent()).toMatch(
      /^This address .* Open the address that it printed last.$/,
    );
  });

  test("by keyboard alone, lowering a cap frees a held task", async () => {
    const place = await open({ [CODEX]: { account_caps: { zync2: { "7d": 20 } } } });
    const { page, card, dialog } = place;
    const ended = once(await park(place, "zync2"), "exit");
    await card("zync2")
      .getByText(/waiting for .*: at its cap \(7d\)/)
      .waitFor();
    const focused = () => page.evaluate(() => document.activeElement.ariaLabel);
    for (let tabs = 0; tabs < 5 && (await focused()) !== "Actions for zync2"; tabs++) await page.keyboard.press("Tab");
    for (const key of ["ArrowDown", "Escape", "Enter", "Enter", "Tab", "5", "Enter"]) await page.keyboard.press(key);
    await dialog.waitFor({ state: "detached" });
    await card("zync2").getByText("88% · stop at 5% left").waitFor();
    expect(await focused()).toBe("Actions for zync2");
    expect(await ended).toEqual([0, null]);
  });

  test("a name stays text, and the menu acts on its own card's account and provider", async () => {
    const name = '<img src="x">"&amp;';
    const command = `echo '${JSON.stringify({ rate_limits: { seven_day: { used_percentage: 41, resets_at: NOW + 99 } } })}'`;
    const { page, card, choose, save, json } = await open({
      [REGISTRY]: { accounts: { [name]: { provider: "claude", refresh: { kind: "command", command } } } },
    });
    await choose(name, "Refresh usage");
    await card(name).getByText("41%", { exact: true }).waitFor();
    await choose(name);
    await save("25");
    expect(json(CLAUDE).account_caps).toEqual({ [name]: { "7d": 25 } });
    expect([await card(name).locator("h2").textContent(), await page.locator("img").count()]).toEqual([name, 0]);
  });

  test("a failed refresh looks like a failure and stays, and a right-to-left name keeps the toast in order", async () => {
    const name = "עבודה";
    const refresh = { kind: "command", command: "exit 3" };
    const { page, choose, save, toast } = await open({
      [REGISTRY]: { accounts: { [name]: { provider: "codex", refresh } } },
      [HEALTH]: { [name]: reading(null, 5) },
    });
    await choose(name, "Refresh usage");
    await shows(toast, `cannot refresh ${name}`);
    expect([await hueOf(toast), await toast.evaluate((one) => one.getAnimations().length)]).toEqual(["red", 0]);
    await page.getByRole("button", { name: "Dismiss" }).click();

    await choose(name);
    await save("25");
    await shows(toast, `Saved ${name} 7d: stop at 25% left.`);
    const isNameFirst = await toast.locator("p").evaluate((sentence) => {
      const [named, rest] = [sentence.querySelector("bdi"), new Range()];
      rest.setStart(sentence.lastChild, 1);
      rest.setEnd(sentence.lastChild, 2);
      return named.getBoundingClientRect().right <= rest.getBoundingClientRect().left;
    });
    expect(isNameFirst).toBe(true);

    // As if it had faded.
    await toast.evaluate((one) => one.getAnimations()[0].finish());
    expect(await toast.isVisible()).toBe(false);
    await choose(name);
    await save("25");
    await toast.getByText("Saved").waitFor();
  });
});

describe.runIf(hasChromium)("the dialog", () => {
  test("pre-fills, saves each window that was edited, refuses what is no cap, clears, and cancels", async () => {
    const { choose, dialog, field, select, button, close, save, json, text, caps, toast } = await open();
    const before = text(CODEX);
    await choose("zync2");
    expect(await select.locator("option").allTextContents()).toEqual(["5h", "7d"]);
    expect([await select.inputValue(), await field.inputValue()]).toEqual(["7d", "10"]);
    await field.fill("12");
    await shows(dialog, "now: 12% remaining", "this account stops at once");
    for (const entry of ["-3", "101", "7.5", "1,000", "1e1", "twelve"]) {
      await field.fill(entry);
      await field.press("Enter");
      expect([await field.getAttribute("aria-invalid"), await button("Save").isDisabled()]).toEqual(["true", true]);
    }
    await select.selectOption("5h");
    expect(await field.inputValue()).toBe("");
    await field.fill("50");
    await shows(dialog, "now: 70% remaining", "What is typed under 7d is not a cap");
    expect(await button("Save").isDisabled()).toBe(true);
    await close("Cancel");
    expect(text(CODEX)).toBe(before);

    await choose("zync2");
    await select.selectOption("5h");
    await field.fill("20");
    await select.selectOption("7d");
    await field.fill(" 15 %");
    await shows(dialog.getByRole("list"), "5h no cap → stop at 20% left", "7d stop at 10% left → stop at 15% left");
    await close("Save");
    expect(caps()).toEqual({ zync2: { "5h": 20, "7d": 15 } });
    await shows(toast, "Saved zync2 5h: stop at 20% left; 7d: stop at 15% left.");

    await choose("zync2");
    await field.fill("");
    await shows(dialog, "Saving releases the work");
    await select.selectOption("5h");
    await save("0");
    expect(json(CODEX)).toEqual({ note: "kept", version: "routing/v2", account_caps: {} });
  });

  test("never overwrites a change made elsewhere, even one that it has not heard of", async () => {
    const { page, choose, dialog, field, button, close, run, caps, write } = await open();
    await choose("zync2");
    await page.route("**/api/limits", async (route) => {
      // The change comes between the press and its request.
      if (route.request().method() === "POST") run("limits", "set", "zync2", "7d", "30");
      await route.continue();
    });
    await button("Save").click();
    await shows(dialog, "The 7d cap was changed elsewhere, from “stop at 10% left” to “stop at 30% left”.");
    await page.unrouteAll({ behavior: "wait" });
    expect([caps(), await button("Save").isDisabled()]).toEqual([{ zync2: { "7d": 30 } }, true]);
    await button("Keep mine").click();
    await shows(dialog.getByRole("list"), "stop at 30% left → stop at 10% left");
    await close("Save");
    expect(caps()).toEqual({ zync2: { "7d": 10 } });

    await choose("grok");
    write(CODEX, { account_caps: { grok: { "7d": 40 } } });
    await shows(dialog, "from “no cap” to “stop at 40% left”");
    await field.press("Enter");
    await button("Use the new value").click();
    expect(await field.inputValue()).toBe("40");
    await close("Save");
    expect(caps()).toEqual({ grok: { "7d": 40 } });
  });

  test("offers the windows that the account has or is capped on, and says how old its reading is", async () => {
    const { choose, select, button, field, dialog, close, save, caps } = await open({
      [CODEX]: { account_caps: { unread: { "7d": 10 }, grok: { "5h": 10 } } },
      [HEALTH]: {
        ...files[HEALTH],
        old: reading(null, 40, { checked_at: NOW - 7200 }),
        reset: reading(40, null, { primary_reset_at: NOW - 30 }),
      },
    });
    const offered = () => select.locator("option").allTextContents();
    await choose("fresh");
    expect([await offered(), await button("Save").isDisabled()]).toEqual([[], true]);
    await close("Cancel");
    await choose("unread");
    expect(await offered()).toEqual(["7d"]);
    await save("20");
    await choose("grok");
    expect(await offered()).toEqual(["5h", "7d"]);
    await shows(dialog, "has no 5h window, so this cap stops nothing");
    await save("");
    expect(caps()).toEqual({ unread: { "7d": 20 } });

    for (const [account, entry, age] of [
      ["old", "10", "60% remaining when read 2h ago"],
      ["reset", "70", "60% remaining when read 1m ago; the window has reset since"],
    ]) {
      await choose(account);
      await field.fill(entry);
      await shows(dialog, age, "hold all new work until there is a fresh reading");
      expect(await dialog.textContent()).not.toContain("now:");
      await close("Cancel");
    }
  });

  test("is busy while the server hangs, and then tells what happened", async () => {
    const { page, choose, dialog, field, button, server, toast, caps } = await open();
    const hang = async (entry) => {
      await choose("zync2");
      await field.fill(entry);
      server.kill("SIGSTOP");
      await button("Save").click();
      await button("Saving…").waitFor();
    };
    await hang("5");
    expect([await button("Cancel").isDisabled(), await field.isDisabled()]).toEqual([true, true]);
    await page.keyboard.press("Escape");
    await shows(toast, "Saving zync2…");
    server.kill("SIGCONT");
    await shows(toast, "Saved zync2 7d: stop at 5% left.");

    await hang("6");
    server.kill("SIGKILL");
    await shows(dialog, "stopped before it said whether this was saved");
    expect(caps()).toEqual({ zync2: { "7d": 5 } });
  });

  test("sets, keeps and clears pacing, on the monthly window too, and the card gives the rate", async () => {
    const monthly = { monthly_used_pct: 30, monthly_reset_at: NOW + 20 * 86_400, checked_at: NOW };
    const { card, choose, dialog, field, select, close, save, json } = await open({ [HEALTH]: { team: monthly } });
    const pace = dialog.getByRole("checkbox");
    const stored = () => [json(CODEX).monthly_caps?.team, json(CODEX).paced_caps?.team];
    await choose("team");
    expect([await select.inputValue(), await pace.isDisabled()]).toEqual(["30d", true]);
    await field.fill("40");
    await shows(dialog, "Work goes on");
    await pace.check();
    await shows(dialog, "30 parts, 1d apart", "22% is released so far", "this account stops at once");
    await save("10");
    expect(stored()).toEqual([{ "30d": 10 }, ["30d"]]);
    await shows(card("team"), "30% · stop at 10% left, paced", "33% released so far; using 0.13% an hour");

    await choose("team");
    await save("25");
    expect(stored()).toEqual([{ "30d": 25 }, ["30d"]]);
    await choose("team");
    await pace.uncheck();
    await close("Save");
    expect(stored()).toEqual([{ "30d": 25 }, undefined]);
    await shows(card("team"), "at that rate it reaches its cap in 15d (Fri Aug 21 07:06)");
  });
});
