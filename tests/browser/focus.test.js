// Where the keyboard is left when its control goes away.
import assert from "node:assert/strict";
import { after, afterEach, test } from "node:test";
import { type } from "./hosts.js";
import { drag, openSite, settled } from "./site.js";

const site = await openSite();
after(() => site.close());
afterEach(() => Promise.all(site.browser.contexts().map((context) => context.close())));

const button = (scope, name) => scope.getByRole("button", { name, exact: true });
const focused = (target) => target.and(target.page().locator(":focus")).waitFor({ timeout: 5000 });

test("a setting's reset leaves the focus on its slider, and Reset all on Undo", async () => {
  const page = await site.open("#preset=gvsu");
  await type(page, "Age weight", "7");
  await type(page, "Half-life", "3");
  await page.locator(".control .reset button").last().press("Enter");
  await focused(page.getByRole("slider", { name: "Half-life" }));
  await button(page, "Reset all").press("Enter");
  await focused(button(page, "Undo"));
});

test("keeping, opening and removing a proposal leave the focus among the proposals", async () => {
  const page = await site.open("#preset=gvsu&drawer=proposals");
  for (const days of ["3", "5"]) {
    await type(page, "Half-life", days);
    await button(page, "Keep as a proposal").press("Enter");
    await focused(button(page, "Pin as the baseline"));
  }
  await button(page, "Open Proposal 1").press("Enter");
  await focused(button(page, "Open Proposal 2"));
  await button(page, "Remove Proposal 1").press("Enter");
  await focused(page.locator(".shelf button"));
  await button(page, "Remove Proposal 2").press("Enter");
  await focused(button(page, "Pin as the baseline"));
  await page.keyboard.press("Control+z");
  await button(page, "Remove Proposal 2").waitFor();
});

test("Escape from each of the menu's dialogs returns to Menu", async () => {
  const page = await site.open("#preset=gvsu");
  for (const item of await page.locator("#menu button").allTextContents()) {
    await button(page, "Menu").press("Enter");
    await button(page.locator("#menu"), item).press("Enter");
    await page.getByRole("dialog", { name: item }).waitFor();
    await page.keyboard.press("Escape");
    await focused(button(page, "Menu"));
  }
});

test("Enter held on Undo does not go on to Redo", async () => {
  const page = await site.open("#preset=gvsu");
  await type(page, "Half-life", "3");
  await button(page, "Undo").focus();
  await page.keyboard.down("Enter");
  await focused(button(page, "Redo"));
  await page.keyboard.down("Enter");
  await page.keyboard.up("Enter");
  await settled(page);
  assert.ok(await button(page, "Undo").isDisabled());
});

test("nothing is observed during a drag", async () => {
  const page = await site.open("#preset=gvsu");
  await page.addInitScript(() => {
    window.reports = 0;
    window.MutationObserver = class extends MutationObserver {
      constructor(report) {
        super((...all) => (window.reports++, report(...all)));
      }
    };
  });
  await page.reload();
  await settled(page);
  await type(page, "Age weight", "7");
  await page.evaluate(() => (window.reports = 0));
  await drag(page, "Fairshare weight", { from: 0.9, to: 0.1 });
  assert.equal(await page.evaluate(() => window.reports), 0);
});
