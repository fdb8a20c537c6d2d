// Splits the page's module in two: the functions that the first screen calls, and the rest.
// Which those are is found by using the page. www/rest.js joins the parts again.
/* global traffic, wasm_bindgen */
import { execFileSync } from "node:child_process";
import { cp, mkdtempDisposable, readFile, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { drag, idle, openSite } from "../tests/browser/site.js";

/** @typedef {import("playwright-core").Page} Page */

const PHONE = { viewport: { width: 390, height: 700 }, hasTouch: true };

/**
 * @param {string} site a folder with the whole site
 * @param {string} name of its module
 * @returns {Promise<Buffer[]>} the first part and the rest
 */
export async function splitWasm(site, name) {
  await using scratch = await mkdtempDisposable(join(tmpdir(), "fairshare-"));
  /** @param {string[]} words */
  const wasmSplit = (...words) => execFileSync("wasm-split", words, { cwd: scratch.path, stdio: "inherit" });
  await cp(site, scratch.path, { recursive: true });
  wasmSplit("--instrument", join(site, name), "-o", name);

  const profiles = await recordProfiles(scratch.path);
  const files = profiles.map((_, index) => `${index}.profile`);
  await Promise.all(files.map((file, index) => writeFile(join(scratch.path, file), profiles[index], "base64")));
  wasmSplit("--merge-profiles", "--quiet", ...files, "-o", "all.profile");
  wasmSplit("--profile", "all.profile", join(site, name), "-o1", "first", "-o2", "rest");
  return Promise.all(["first", "rest"].map((part) => readFile(join(scratch.path, part))));
}

/** @param {string} folder */
async function recordProfiles(folder) {
  const site = await openSite({ folder });
  /** @type {string[]} */
  const profiles = [];
  /** @type {(fragment: string, options?: object, use?: (page: Page) => Promise<void>) => Promise<Page>} */
  const record = async (fragment, options, use) => {
    const page = await site.open(fragment, { serviceWorkers: "block", ...options });
    await idle(page);
    await use?.(page);
    profiles.push(await page.evaluate(readProfile));
    for (const worker of page.workers()) profiles.push(await worker.evaluate(readProfile));
    return page;
  };
  try {
    const page = await record("", {}, lookAround);
    for (const option of await page.locator("header option").all()) {
      await (await record(`#preset=${await option.getAttribute("value")}`, PHONE)).close();
    }
    return profiles;
  } finally {
    await site.close();
  }
}

/**
 * What a visitor may do in the moment before the rest arrives, short of asking for a verdict.
 * @param {Page} page
 */
async function lookAround(page) {
  for (const part of await page.locator(".plot, .legend tbody tr:first-child").all()) await part.hover();
  await page.evaluate(() => {
    // A slow machine reports its progress.
    traffic[0].worker.dispatchEvent(new MessageEvent("progress", { data: 0.5 }));
    for (const { worker } of traffic) if (worker !== traffic[0].worker) worker.postMessage = () => {};
  });
  await drag(page, "Fairshare weight", { from: 0.9, to: 0.4, release: false });
  await page.waitForSelector('.summary[aria-busy="false"]');
}

/** Runs in the page or in a worker, on the instrumented module. */
function readProfile() {
  const wasm = wasm_bindgen.initSync();
  const size = wasm.__write_profile(0, 0);
  const place = wasm.__wbindgen_malloc(size, 8);
  wasm.__write_profile(place, size);
  return new Uint8Array(wasm.memory.buffer, place, size).toBase64();
}
