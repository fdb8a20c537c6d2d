// What the benchmarks share.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync } from "node:fs";

/** @type {(values: number[], part: number) => number} */
export const quantile = (values, part) =>
  Number(values.toSorted((a, b) => a - b)[Math.ceil(part * values.length) - 1].toFixed(1));

/** @param {number[]} values */
export const median = (values) => quantile(values, 0.5);

/**
 * The path of a synthetic trace.
 * @param {string} options those of make_swf.py
 * @param {number} seed
 */
export function trace(options, seed) {
  const words = `--seed ${seed} ${options}`.trim().split(" ");
  const file = `target/bench/${words.join("").slice(2)}.swf`;
  mkdirSync("target/bench", { recursive: true });
  if (!existsSync(file)) execFileSync("python3", ["benches/make_swf.py", ...words, file]);
  return file;
}
