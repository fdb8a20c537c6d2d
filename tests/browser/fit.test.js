// Text that a person needs is not cut off.
import assert from "node:assert/strict";
import { after, afterEach, test } from "node:test";
import { openMenuItem, type } from "./hosts.js";
import { openSite, settled } from "./site.js";

const site = await openSite();
after(() => site.close());
afterEach(() => Promise.all(site.browser.contexts().map((context) => context.close())));

const WIDTHS = [1440, 1280, 390];

async function assertWhole(parts, where) {
  assert.notEqual(await parts.count(), 0, where);
  // A font's own height may pass a tight line's by a pixel.
  const cut = (all) => all.filter((it) => it.scrollWidth > it.clientWidth || it.scrollHeight > it.clientHeight + 1).map((it) => it.textContent);
  assert.deepEqual(await parts.evaluateAll(cut), [], where);
}

test("the table of accounts keeps its last column when waits are in days", async () => {
  const page = await site.open("#preset=paice-tamia");
  await page.locator(".controls > .tabs").getByRole("button", { name: "Demand" }).click();
  await type(page, "Load", "3");
  await page.locator(".legend td").getByText(/\d\d\.\d days/).first().waitFor();
  await settled(page);
  for (const width of WIDTHS) {
    await page.setViewportSize({ width, height: 900 });
    await assertWhole(page.locator(".legend .scroller"), `${width} px`);
  }
});

test("Present shows its sliders' names whole", async () => {
  const page = await site.open();
  const names = (await openMenuItem(page, "Present")).locator(".control .name");
  await names.getByText("Fairshare weight").waitFor();
  const tops = await page.locator(".presentation .track").evaluateAll((all) => all.map((it) => Math.round(it.getBoundingClientRect().top)));
  assert.equal(new Set(tops).size, 1, "the sliders are level");
  for (const width of WIDTHS) {
    await page.setViewportSize({ width, height: 900 });
    await assertWhole(names, `${width} px`);
  }
});

test("the header holds each preset's whole description", async () => {
  const page = await site.open();
  for (const preset of await page.locator(".header option").allTextContents()) {
    await page.getByRole("combobox", { name: "Preset" }).selectOption(preset);
    await settled(page);
    for (const width of [1440, 1280]) {
      await page.setViewportSize({ width, height: 900 });
      await assertWhole(page.locator(".header, .header .about"), `${preset}, ${width} px`);
    }
  }
});

test("the queue shows the end of a long name, where users differ", async () => {
  const page = await site.open("#preset=paice-tamia&drawer=machine");
  const name = page.locator(".queue .job span").getByText(/^aip-affiliates-/).first();
  for (const width of WIDTHS) {
    await page.setViewportSize({ width, height: 900 });
    const isShown = await name.evaluate((it) => {
      const end = new Range();
      end.selectNodeContents(it.firstChild);
      end.setStart(it.firstChild, it.textContent.length - "08-u01".length);
      const [inner, outer] = [end, it].map((part) => part.getBoundingClientRect());
      return inner.left >= outer.left && inner.right <= outer.right + 1;
    });
    assert.ok(isShown, `${width} px`);
  }
});
