import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { CLAUDE, CODEX, HEALTH, home, NOW, park, REGISTRY, reading } from "../limits/home.ts";
import { hasChromium, startUi, visit } from "./browser.ts";

const files = {
  [CODEX]: { note: "kept", account_caps: { zync2: { "7d": 10 } } },
  [HEALTH]: { zync2: reading(30, 88), grok: reading(null, 5), fresh: reading(null, null) },
};

async function open(more = {}) {
  const place = home({ ...files, ...more });
  const { url, server } = await startUi(place);
  const page = await visit(url);
  const card = (name) => page.getByRole("article", { name, exact: true });
  const choose = async (name, item = "Set limits…") => {
    await card(name).getByRole("button").click();
    await page.getByRole("menuitem", { name: item }).click();
  };
  const dialog = page.getByRole("dialog");
  const field = page.getByLabel("Stop when remaining falls to or below");
  const button = (name) => dialog.getByRole("button", { name });
  const save = async (entry) => {
    await field.fill(entry);
    await button("Save").click();
    await dialog.waitFor({ state: "detached" });
  };
  return { ...place, server, page, card, choose, dialog, field, button, save, select: dialog.getByRole("combobox") };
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

  test("the dialog pre-fills, shows what remains, clamps, clears on blank or zero, and cancels", async () => {
    const { choose, dialog, field, select, button, save, json, text } = await open();
    const before = text(CODEX);
    await choose("zync2");
    expect(await select.locator("option").allTextContents()).toEqual(["5h", "7d"]);
    expect([await select.inputValue(), await field.inputValue()]).toEqual(["7d", "10"]);
    await dialog.getByText("now: 12% remaining").waitFor();
    await field.fill("12");
    await dialog.getByText("this account stops at once").waitFor();
    await field.fill("twelve");
    expect(await button("Save").isDisabled()).toBe(true);
    await select.selectOption("5h");
    await dialog.getByText("now: 70% remaining").waitFor();
    expect(await field.inputValue()).toBe("");
    await field.fill("50");
    await button("Cancel").click();
    await dialog.waitFor({ state: "detached" });
    expect(text(CODEX)).toBe(before);

    for (const [window, entry, caps] of [
      ["5h", "150", { zync2: { "5h": 100, "7d": 10 } }],
      ["7d", "", { zync2: { "5h": 100 } }],
      ["5h", "0", {}],
    ]) {
      await choose("zync2");
      await select.selectOption(window);
      await save(entry);
      expect(json(CODEX)).toEqual({ note: "kept", version: "routing/v2", account_caps: caps });
    }
  });

  test("offers only the account's own windows, and never overwrites a broken file", async () => {
    const { page, choose, select, button, field, dialog, text } = await open({ [CODEX]: "{" });
    await choose("fresh");
    expect([await select.locator("option").count(), await button("Save").isDisabled()]).toEqual([0, true]);
    await page.keyboard.press("Escape");
    await choose("grok");
    expect(await select.locator("option").allTextContents()).toEqual(["7d"]);
    await field.fill("10");
    await button("Save").click();
    await dialog.getByText("routing_rules.json: is not valid JSON").waitFor();
    expect(text(CODEX)).toBe("{");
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
});
