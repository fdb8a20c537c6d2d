// Usage: node benches/simulations.js [TRACE...]
// Times a worker's round trip in Chromium, for every preset and for traces, or for those named.
/* global fairshareHost */
import { execFileSync } from "node:child_process";
import { cpus } from "node:os";
import { basename } from "node:path";
import { openSite } from "../tests/browser/site.js";
import { median, trace } from "./common.js";

const PRESET_SEEDS = 15;
const TRACE_SEEDS = [1, 2, 3, 4, 5];
const TRACES = {
  "10,000 jobs, 95% load": "",
  "10,000 jobs, 130% load": "--load 1.3",
  "100,000 jobs, 70 days": "--jobs 100000 --days 70",
  // At this load the queue stays short however long the run, so these four compare.
  "10,000 jobs, 70% load": "--load 0.7",
  "  ten times the jobs": "--load 0.7 --jobs 100000 --days 70",
  "  ten times the users": "--load 0.7 --users 1000 --groups 100",
  "  ten times the nodes and jobs": "--load 0.7 --jobs 100000 --units 1920",
  "2,000 nodes, 5,000 users": "--jobs 100000 --units 16000 --users 5000 --groups 500",
};

/** @typedef {{ name: string, scenario: any, trace: string | null }} Input */

/** @type {(files: string[]) => Input[]} */
const inputs = (files) =>
  String(execFileSync("target/debug/examples/requests", files, { maxBuffer: 2 ** 29 }))
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

/**
 * Runs in the page. The first runs warm the worker up and are not counted.
 * @param {Input & { seeds: number }} input
 */
async function timeRuns({ scenario, trace, seeds }) {
  const worker = fairshareHost.startWorker();
  Object.assign(globalThis, { worker });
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
  for (let run = -2; run <= seeds; run++) {
    // Another seed is another scenario, so nothing is answered from a cache.
    scenario.seed = run > 0 ? run : 1000 - run;
    const curves = await time({ Curves: { scenario, view: { points: 168 } } });
    const followed = curves + (await time({ Figures: { scenario } }));
    if (run > 0) runs.push({ curves, followed });
  }
  return runs;
}

const site = await openSite();
try {
  console.log(`Chromium ${site.browser.version()}, ${cpus().length} cores of ${cpus()[0].model}`);
  const page = await site.open();
  await page.waitForTimeout(3000);
  /** @type {Record<string, Record<string, number>>} */
  const rows = {};
  /** @type {(name: string, all: Input[], seeds: number) => Promise<void>} */
  const measure = async (name, all, seeds) => {
    const runs = [];
    const memory = [];
    for (const input of all) {
      const started = page.waitForEvent("worker");
      runs.push(...(await page.evaluate(timeRuns, { ...input, seeds })));
      memory.push(Number(await (await started).evaluate("wasm_bindgen.initSync().memory.buffer.byteLength")) / 1e6);
      await page.evaluate("worker.terminate()");
    }
    const [curves, followed] = [runs.map((run) => run.curves), runs.map((run) => run.followed)];
    rows[name] = { "median ms to curves": median(curves), "with jobs followed": median(followed), "wasm memory, MB": median(memory) };
  };
  const named = process.argv.slice(2);
  for (const file of named) await measure(basename(file), Array(5).fill(inputs([file])[0]), 1);
  if (!named.length) {
    const presets = inputs([]);
    for (const preset of presets) await measure(preset.name, [preset], PRESET_SEEDS);
    const [first] = presets;
    await measure(`${first.name}, 366 days`, [{ ...first, scenario: { ...first.scenario, days: 366 } }], 5);
    for (const [name, options] of Object.entries(TRACES)) {
      await measure(name, inputs(TRACE_SEEDS.map((seed) => trace(options, seed))), 1);
    }
  }
  console.table(rows);
} finally {
  await site.close();
}
