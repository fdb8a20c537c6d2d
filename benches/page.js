// Times the first curves, the sliders and the verdict in Chromium, by the page's own measures.
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { drag, openSite, settled } from "../tests/browser/site.js";
import { median, quantile } from "./common.js";

const SLIDERS = ["Fairshare weight", "Half-life", "GPU ceiling"];
const REPEATS = 5;

/** @typedef {import("playwright-core").Page} Page */

/**
 * A list in the page that collects the durations of such entries from now on.
 * @param {Page} page
 * @param {string} type
 */
const observe = (page, type) =>
  page.evaluateHandle((type) => {
    /** @type {number[]} */
    const durations = [];
    new PerformanceObserver((list) => durations.push(...list.getEntries().map((it) => it.duration))).observe({ type });
    return durations;
  }, type);

/**
 * Each load is in a browser that has never seen the site. The drags follow the last at once.
 * @param {(site: Awaited<ReturnType<typeof openSite>>) => string} address
 */
async function timeWay(address) {
  const loads = [];
  for (;;) {
    const site = await openSite();
    try {
      const page = await site.browser.newPage({ viewport: { width: 1440, height: 900 } });
      // A browser is busy for a moment after it starts.
      await page.waitForTimeout(1000);
      await page.goto(address(site));
      await settled(page);
      const load = await page.waitForFunction(() => performance.getEntriesByName("fairshare:load")[0]?.duration);
      loads.push(await load.jsonValue());
      if (loads.length === REPEATS) return { "first curves": median(loads), ...(await timeSliders(page)) };
    } finally {
      await site.close();
    }
  }
}

/** @param {Page} page */
async function timeSliders(page) {
  const [stalls, updates] = [await observe(page, "longtask"), await observe(page, "measure")];
  const times = [];
  for (const slider of SLIDERS) {
    await updates.evaluate((it) => it.splice(0));
    await drag(page, slider, { from: 0.95, to: 0.25, moves: 100 });
    await settled(page);
    times.push(...(await updates.jsonValue()));
    await page.getByRole("button", { name: /^Reset( all)?$/ }).click();
    await settled(page);
  }
  return {
    "slider to frame, median": median(times),
    "95th percentile": quantile(times, 0.95),
    "longest task (0 if under 50)": Math.max(0, ...(await stalls.jsonValue())),
  };
}

/**
 * From the end of the typing to the verdict of 32 paired weeks. A new seed leaves nothing to reuse.
 * @param {Page} page
 */
async function timeVerdicts(page) {
  /** @type {(setting: string, value: string) => Promise<number>} */
  const time = (setting, value) =>
    page.getByRole("textbox", { name: `${setting}, typed` }).evaluate(async (box, value) => {
      const start = performance.now();
      Object.assign(box, { value }).dispatchEvent(new Event("change", { bubbles: true }));
      do await new Promise(requestAnimationFrame);
      while (!document.querySelector(".summary .judged"));
      return performance.now() - start;
    }, value);
  const rows = [];
  for (const [setting, value, next] of [["Fairshare weight", "0", "1000"], ["Half-life", "1", "2"], ["GPU ceiling", "48", "50"]]) {
    /** @type {[number[], number[]]} */
    const [both, reused] = [[], []];
    for (let repeat = 0; repeat < REPEATS; repeat++) {
      await page.getByRole("button", { name: "Another week" }).click();
      both.push(await time(setting, value));
      reused.push(await time(setting, next));
      await page.getByRole("button", { name: "Reset all" }).click();
    }
    rows.push({ setting, "median ms to verdict": median(reused), "with the baseline to run": median(both) });
  }
  return rows;
}

console.table({
  "site, ms": await timeWay((site) => site.address),
  "single file": await timeWay(() => pathToFileURL(resolve("dist/fairshare-explorer.html")).href),
  "embed's frame": await timeWay((site) => `${site.address}#figure&controls=PriorityWeightFairshare,PriorityDecayHalfLife,GrpTRES`),
});
const site = await openSite();
try {
  console.table(await timeVerdicts(await site.open()));
} finally {
  await site.close();
}
