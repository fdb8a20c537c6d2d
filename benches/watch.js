// Usage: scripts/with-tools browser node benches/watch.js [TRIALS]
// Times the opening of each explanation in dist/, and the timeline's frames on the largest preset.
import { openSite, settled } from "../tests/browser/site.js";
import { median } from "./common.js";

const TRIALS = Number(process.argv[2] ?? 5);
/** Before the first click. The page meanwhile stores itself and runs the baseline. */
const READING_MS = 2500;
const OPENINGS = {
  machine: ["Watch"],
  timeline: ["Watch", "Timeline"],
  "account tree": ["Watch", "Account tree"],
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
  const button = buttons.find((it) => [it.ariaLabel ?? it.innerText, it.title].some((text) => text.startsWith(name)));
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
  const page = await site.open("#preset=kempner&drawer=timeline", { deviceScaleFactor: 2 });
  await page.waitForTimeout(3 * READING_MS);
  console.log(`kempner timeline, zooming: ${await page.evaluate(countFrames, true)} frames a second`);
  await settled(page);
  await page.getByRole("button", { name: "Play", exact: true }).click();
  console.log(`kempner timeline, playing: ${await page.evaluate(countFrames, false)} frames a second`);
} finally {
  await site.close();
}
