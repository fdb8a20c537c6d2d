// Usage: scripts/with-tools browser node benches/watch.js [TRIALS]
// Times the opening of each explanation in dist/, a chart's downloads, and the timeline's frames on the largest preset.
import { openSite, settled } from "../tests/browser/site.js";
import { median } from "./common.js";

const TRIALS = Number(process.argv[2] ?? 5);
/** Before the first click. The page meanwhile stores itself and runs the baseline. */
const READING_MS = 2500;
/** Patterns for the start of each button's name. The last click is timed. */
const OPENINGS = {
  machine: ["Watch"],
  timeline: ["Watch", "Timeline"],
  "account tree": ["Watch", "Account tree"],
  "sshare table": ["Watch", "Account tree", "sshare"],
  "idle cause": ["Watch", "\\d+ idle", "h\\d00-"],
  "chart's table": ["Watch", "Table and downloads"],
  "job story": ["Watch", "Job "],
  "submit now": ["What if"],
  "stop now": ["What if", "We stop now"],
  waits: ["Waits and idle"],
};

/**
 * From a click on a button of the drawer to the frame that shows its answer.
 * @param {string} name
 */
async function timeClick(name) {
  // The answer must be there when the frame begins, or that frame does not show it.
  const frameIsBusy = () =>
    new Promise((resolve) =>
      requestAnimationFrame(() => setTimeout(resolve, 0, !!document.querySelector('.drawer [aria-busy="true"]'))),
    );
  const buttons = [...document.querySelectorAll("button")].filter((it) => it.closest(".drawer"));
  const button = buttons.find((it) => [it.ariaLabel ?? it.innerText, it.title].some((text) => text.match(`^${name}`)));
  if (!button) throw new Error(`the drawer has no button "${name}"`);
  const start = performance.now();
  button.click();
  while (await frameIsBusy());
  return performance.now() - start;
}

/**
 * Frames a second over three seconds, with or without a pinch in every frame.
 * @param {boolean} zooms
 */
async function countFrames(zooms) {
  const plot = document.querySelector(".lanes .plot");
  const start = performance.now();
  let frames = 0;
  for (; performance.now() - start < 3000; frames++) {
    const deltaY = frames % 40 < 20 ? -10 : 10;
    if (zooms) plot?.dispatchEvent(new WheelEvent("wheel", { ctrlKey: true, deltaY, clientX: 700 }));
    await new Promise(requestAnimationFrame);
  }
  return Math.round((frames * 1000) / (performance.now() - start));
}

/**
 * From a click in the utilization chart's table to the file's arrival.
 * @param {import("playwright-core").Page} page
 * @param {string} format
 */
async function timeDownload(page, format) {
  const button = await page.getByRole("button", { name: `Download ${format}` }).elementHandle();
  const start = performance.now();
  await Promise.all([page.waitForEvent("download"), button.dispatchEvent("click")]);
  return performance.now() - start;
}

const site = await openSite();
try {
  for (const [view, clicks] of Object.entries(OPENINGS)) {
    const times = [];
    for (let trial = 0; trial < TRIALS; trial++) {
      const page = await site.open();
      await page.waitForTimeout(READING_MS);
      let time = 0;
      for (const name of clicks) time = await page.evaluate(timeClick, name);
      times.push(time);
      await page.close();
    }
    console.log(`open ${view}: median ${median(times)} ms`);
  }
  for (const format of ["CSV", "SVG", "PNG"]) {
    const times = [];
    for (let trial = 0; trial < TRIALS; trial++) {
      const page = await site.open();
      await page.waitForTimeout(READING_MS);
      await page.getByRole("button", { name: /^Table and downloads: Utilization/ }).click();
      times.push(await timeDownload(page, format));
      await page.close();
    }
    console.log(`download ${format}: median ${median(times)} ms`);
  }
  const page = await site.open("#preset=kempner&drawer=timeline", { deviceScaleFactor: 2 });
  await page.waitForTimeout(3 * READING_MS);
  console.log(`kempner timeline, zooming: ${await page.evaluate(countFrames, true)} frames a second`);
  await settled(page);
  await page.getByRole("button", { name: "Play", exact: true }).click();
  console.log(`kempner timeline, playing: ${await page.evaluate(countFrames, false)} frames a second`);
} finally {
  await site.close();
}
