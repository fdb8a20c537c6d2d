// The tabs, views and dialogs are found on the page, so that a new one is checked too.
import assert from "node:assert/strict";
import { readdir } from "node:fs/promises";
import { after, test } from "node:test";
import axe from "axe-core";
import { drop, sacct } from "./cluster.js";
import { figureIn, openMenuItem, type, verdict, visitEach } from "./hosts.js";
import { openSite, settled } from "./site.js";

const site = await openSite();
after(() => site.close());

function auditor(page, faults) {
  return async (view) => {
    if (!(await page.evaluate(() => "axe" in window))) await page.evaluate(axe.source);
    await page.evaluate(() => Promise.allSettled(document.getAnimations().map(async (it) => it.finish())));
    const { violations } = await page.evaluate(() => window.axe.run({ resultTypes: ["violations"] }));
    for (const { id, nodes } of violations) {
      for (const node of nodes.slice(0, 3)) {
        const fault = `${id}: ${node.html.slice(0, 140)}`;
        if (!faults.has(fault)) faults.set(fault, `${view}. ${node.failureSummary}`);
      }
    }
  };
}

for (const [colorScheme, width] of [["light", 1440], ["dark", 1440], ["light", 390]]) {
  test(`axe finds nothing in the explorer: ${colorScheme}, ${width} px`, async () => {
    const page = await site.open("#preset=gvsu", { colorScheme, viewport: { width, height: 900 } });
    const faults = new Map();
    const audit = auditor(page, faults);
    const auditSettled = (view) => settled(page).then(() => audit(view));
    await audit("the first screen");
    await type(page, "Fairshare weight", "0");
    await type(page, "Age weight", "much");
    await verdict(page);
    await auditSettled("a change and a refusal");
    for (const row of [".controls > .tabs", ".charts > .tabs"]) {
      await visitEach(page.locator(`${row} button:visible`), async (tab) => {
        await page.locator('.controls .fold[aria-expanded="false"]').evaluateAll((folds) => folds.forEach((fold) => fold.click()));
        await auditSettled(tab);
      });
    }
    await page.locator(".controls > .tabs button").first().click();
    await visitEach(page.locator(".drawer > .bar > .tabs button"), async (tab) => {
      await auditSettled(tab);
      await visitEach(page.locator(".drawer > .bar > .segments button:not(:first-child)"), auditSettled);
    });
    const items = await page.locator("#menu button").allTextContents();
    assert.ok(items.includes("Share"));
    for (const item of items) {
      const dialog = await openMenuItem(page, item);
      await auditSettled(item);
      await visitEach(dialog.locator(":scope > .body > .tabs button"), (tab) => auditSettled(`${item}: ${tab}`));
      await page.keyboard.press("Escape");
    }
    await page.getByRole("button", { name: "Menu", exact: true }).click();
    await audit("the menu");
    await page.close();
    assert.deepEqual(Object.fromEntries(faults), {});
  });

  test(`axe finds nothing in an import and a trace's dialogs: ${colorScheme}, ${width} px`, async () => {
    const options = { colorScheme, viewport: { width, height: 900 } };
    const [page, other] = [await site.open("#preset=gvsu", options), await site.browser.newPage(options)];
    const faults = new Map();
    const audit = auditor(page, faults);
    await drop(page, { "jobs.txt": [...sacct(600, 21)].join("") });
    await page.getByRole("button", { name: "Which column holds what" }).click();
    await audit("an import");
    await page.getByRole("button", { name: "Open", exact: true }).click();
    await page.waitForURL(/#v=/);
    await settled(page);
    await audit("the trace's bar");
    await visitEach(page.locator(".trace-bar > button"), async (dialog) => {
      await audit(dialog);
      await page.keyboard.press("Escape");
    });
    await other.goto(page.url());
    await other.getByRole("button", { name: "Give the trace" }).waitFor();
    await auditor(other, faults)("a missing trace");
    await Promise.all([page.close(), other.close()]);
    assert.deepEqual(Object.fromEntries(faults), {});
  });

  test(`axe finds nothing in the lessons and their figures: ${colorScheme}, ${width} px`, async () => {
    const page = await site.browser.newPage({ colorScheme, viewport: { width, height: 900 } });
    const faults = new Map();
    const audit = auditor(page, faults);
    for (const file of (await readdir("www/lessons")).filter((name) => name.endsWith(".md"))) {
      await page.goto(`${site.address}?lesson=${file.slice(0, -3)}`);
      await page.locator(".lesson h1").waitFor();
      for (const element of await page.locator("fairshare-explorer").all()) await (await figureIn(element)).evaluate(axe.source);
      await visitEach(page.locator("summary"), () => {});
      await audit(file);
    }
    await page.goto(`${site.address}#figure&preset=gvsu&controls=Load,Algorithm`);
    await settled(page);
    await audit("a figure alone");
    await page.close();
    assert.deepEqual(Object.fromEntries(faults), {});
  });
}

test("the keyboard reaches a slider and a dialog, and the result is announced", async () => {
  const page = await site.open("#preset=gvsu");
  const tabTo = async (target) => {
    for (let presses = 0; !(await target.evaluate((it) => it === document.activeElement)); presses++) {
      assert.ok(presses < 60, `${target} is out of reach`);
      await page.keyboard.press("Tab");
    }
  };
  await tabTo(page.getByRole("button", { name: "Menu", exact: true }));
  await page.keyboard.press("Enter");
  await tabTo(page.locator("#menu").getByRole("button", { name: "Share" }));
  await page.keyboard.press("Enter");
  await page.getByRole("dialog", { name: "Share" }).waitFor();
  await page.keyboard.press("Escape");

  const status = page.getByRole("region", { name: "Result" }).getByRole("status").first();
  const before = await status.innerText();
  await tabTo(page.getByRole("slider", { name: "Fairshare weight" }));
  await page.keyboard.press("Home");
  await settled(page);
  assert.notEqual(await status.innerText(), before);
});
