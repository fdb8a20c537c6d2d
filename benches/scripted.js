// Times the JavaScript package in Node, and the command as a whole process.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { median, trace } from "./common.js";

const SEEDS = [1, 2, 3, 4, 5];
/** @type {typeof import("../npm/index.d.ts")} */
const { change, compare, importFiles, preset, simulate } = await import(pathToFileURL(resolve("target/npm/package/index.js")).href);

/** @type {(...words: string[]) => unknown} */
const fairshare = (...words) => execFileSync("target/release/fairshare", words, { maxBuffer: 2 ** 28 });
const week = (/** @type {number} */ seed) => trace("", seed);
const long = (/** @type {number} */ seed) => trace("--jobs 100000 --days 70", seed);
const seeded = (/** @type {number} */ Seed) => change(preset("empire-ai"), { Seed });

/** @param {string} name */
function replay(name) {
  const { scenario, trace } = importFiles([{ name, content: readFileSync(name) }]);
  return simulate(scenario, {}, trace);
}

/** @type {Record<string, (seed: number) => unknown>} */
const WORK = {
  "simulate, default preset": (seed) => simulate(seeded(seed)),
  "importFiles and simulate, 10,000 jobs": (seed) => replay(week(seed)),
  "importFiles and simulate, 100,000 jobs": (seed) => replay(long(seed)),
  "compare, 32 pairs": (seed) => compare(seeded(seed), change(seeded(seed), { GrpTRES: 48 })),
  "fairshare run, default preset": (seed) => fairshare("run", "--seed", `${seed}`),
  "fairshare run, 10,000 jobs": (seed) => fairshare("run", week(seed)),
  "fairshare run, 100,000 jobs": (seed) => fairshare("run", long(seed)),
  "fairshare chart": (seed) => fairshare("chart", "--seed", `${seed}`),
  "fairshare compare, 32 pairs": (seed) => fairshare("compare", "--set", "GrpTRES=48", "--seed", `${seed}`),
  "fairshare report": (seed) => fairshare("report", "--set", "GrpTRES=48", "--seed", `${seed}`),
  "fairshare sweep, 5 points": (seed) => fairshare("sweep", "--vary", "GrpTRES=48..144:5", "--seed", `${seed}`),
};

SEEDS.forEach(week);
SEEDS.forEach(long);
console.table(Object.fromEntries(Object.entries(WORK).map(([name, work]) => {
  work(SEEDS.length + 1);
  const times = SEEDS.map((seed) => {
    const start = performance.now();
    work(seed);
    return performance.now() - start;
  });
  return [name, { "median ms": median(times) }];
})));
