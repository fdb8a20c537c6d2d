// Playwright cannot drive a stock Firefox.
import assert from "node:assert/strict";
import { resolve } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import puppeteer from "puppeteer-core";
import { verdict } from "./hosts.js";
import { openSite, settled } from "./site.js";

const site = await openSite();
const firefox = await puppeteer.launch({ browser: "firefox", executablePath: process.env.FIREFOX, defaultViewport: { width: 1440, height: 900 } });
after(() => Promise.all([site.close(), firefox.close()]));

const summary = (page) => page.evaluate(() => document.querySelector(".summary").textContent);

async function zeroTheWeight(page) {
  await page.focus('input[type="range"][aria-label="Fairshare weight"]');
  await page.keyboard.press("Home");
  await page.waitForFunction(() => location.hash.includes("s="));
  await verdict(page);
}

for (const [name, address] of [["site", site.address], ["single file", pathToFileURL(resolve("dist/fairshare-explorer.html")).href]]) {
  test(`in Firefox the ${name} gives Chromium's results, and its link opens`, async () => {
    const [page, chromium] = [await firefox.newPage(), await site.open("#preset=gvsu")];
    await page.goto(`${address}#preset=gvsu`);
    await settled(page);
    const before = await summary(page);
    assert.equal(before, await summary(chromium));
    await zeroTheWeight(page);
    await zeroTheWeight(chromium);
    assert.notEqual(await summary(page), before);
    assert.equal(await summary(page), await summary(chromium));
    const link = await page.evaluate(() => location.href);
    await page.goto("about:blank");
    await page.goto(link);
    assert.equal(await verdict(page), await summary(chromium));

    await page.goto(`${address}?lesson=first-come`);
    await page.waitForFunction(() => {
      const element = document.querySelector("fairshare-explorer");
      element?.scrollIntoView();
      element?.setAttribute("goal", "utilization > 1%");
      return element;
    });
    await page.waitForSelector("details[open]");
    await Promise.all([page.close(), chromium.close()]);
  });
}
