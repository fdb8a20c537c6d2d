// Times the built site in Chromium. Every time is a worker's round trip or the page's own measure.
/* global fairshareHost */
import { execFileSync } from "node:child_process";
import { mkdirSync } from "node:fs";
import { cpus } from "node:os";
import { basename } from "node:path";
import { drag, openSite, settled } from "../tests/browser/site.js";

const PRESET_SEEDS = 15;
const TRACES = [
  { name: "week", seeds: 5, options: [] },
  { name: "overloaded", seeds: 5, options: ["--load", "1.3"] },
  { name: "100000-jobs", seeds: 5, options: ["--jobs", "100000", "--days", "70"] },
];

/** @type {(values: number[], part: number) => number} */
const quantile = (values, part) =>
  Number(values.toSorted((a, b) => a - b)[Math.ceil(part * values.length) - 1].toFixed(1));

/** One line of JSON for each preset and for each seed of each trace. */
function inputs() {
  mkdirSync("target/bench", { recursive: true });
  const files = TRACES.flatMap(({ name, seeds, options }) =>
    Array.from({ length: seeds }, (_, index) => {
      const file = `target/bench/${name}.${index + 1}.swf`;
      execFileSync("python3", ["benches/make_swf.py", ...options, "--seed", `${index + 1}`, file]);
      return file;
    }),
  );
  const lines = execFileSync("target/debug/examples/requests", files, { maxBuffer: 2 ** 29 });
  return lines.toString().trim().split("\n");
}

/**
 * Runs in the page. The first three runs warm the worker up and are not counted.
 * @param {{ line: string, presetSeeds: number }} input
 */
async function timeRuns({ line, presetSeeds }) {
  const { name, scenario, trace } = JSON.parse(line);
  const worker = fairshareHost.startWorker();
  /** @param {object} request */
  async function time(request) {
    const text = JSON.stringify(request);
    const start = performance.now();
    worker.postMessage(text);
    /** @type {MessageEvent} */
    const { data } = await new Promise((resolve, reject) =>
      Object.assign(worker, { onmessage: resolve, onerror: reject }),
    );
    if (data.startsWith('{"Err"')) throw new Error(data);
    return performance.now() - start;
  }
  if (trace) worker.postMessage(await (await fetch(`data:;base64,${trace}`)).blob());
  const runs = [];
  for (let run = -3; run < (trace ? 1 : presetSeeds); run++) {
    // Another seed is another scenario, so nothing is answered from a cache.
    scenario.seed = run + 4;
    const curves = await time({ Curves: { scenario, view: { points: 336 } } });
    const followed = curves + (await time({ Figures: { scenario } }));
    if (run >= 0) runs.push({ name, curves, followed });
  }
  worker.terminate();
  return runs;
}

/** @param {import("playwright-core").Page} page */
async function timeSimulations(page) {
  /** @type {Record<string, { curves: number, followed: number }[]>} */
  const byName = {};
  for (const line of inputs()) {
    for (const run of await page.evaluate(timeRuns, { line, presetSeeds: PRESET_SEEDS })) {
      (byName[basename(run.name).split(".")[0]] ??= []).push(run);
    }
  }
  return Object.entries(byName).map(([input, runs]) => ({
    input,
    seeds: runs.length,
    "median ms to curves": quantile(runs.map((run) => run.curves), 0.5),
    "with jobs followed": quantile(runs.map((run) => run.followed), 0.5),
  }));
}

/** @param {import("playwright-core").Page} page */
async function timeSliders(page) {
  const rows = [];
  for (const slider of ["Fairshare weight", "Half-life", "GPU ceiling"]) {
    await page.evaluate(() => performance.clearMeasures());
    await drag(page, slider, { from: 0.95, to: 0.25, moves: 100 });
    await settled(page);
    const times = await page.evaluate(() =>
      performance.getEntriesByName("fairshare:update").map((entry) => entry.duration),
    );
    const [median, p95] = [0.5, 0.95].map((part) => quantile(times, part));
    rows.push({ slider, redraws: times.length, "median ms to frame": median, p95 });
    await page.getByRole("button", { name: "Reset all" }).click();
    await settled(page);
  }
  return rows;
}

/**
 * From the end of the typing to the verdict of 32 paired weeks. A new seed leaves nothing to reuse.
 * @param {import("playwright-core").Page} page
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
    for (let repeat = 0; repeat < 5; repeat++) {
      await page.getByRole("button", { name: "Another week" }).click();
      both.push(await time(setting, value));
      reused.push(await time(setting, next));
      await page.getByRole("button", { name: "Reset all" }).click();
    }
    rows.push({ setting, "median ms to verdict": quantile(reused, 0.5), "with the baseline to run": quantile(both, 0.5) });
  }
  return rows;
}

const site = await openSite();
try {
  console.log(`Chromium ${site.browser.version()}, ${cpus().length} cores of ${cpus()[0].model}`);
  const page = await site.open();
  const parts = { sliders: timeSliders, verdicts: timeVerdicts, simulations: timeSimulations };
  for (const [name, time] of Object.entries(parts)) {
    if ((process.argv[2] ?? name) === name) console.table(await time(page));
  }
} finally {
  await site.close();
}
