// Usage: node benches/soak.js [MINUTES] [SEED]. Linux only.
// Edits, plays back and imports at random in the built site, and prints its memory each minute.
import { readFileSync } from "node:fs";
import { CONF, NODES, drop, sacct } from "../tests/browser/cluster.js";
import { drag, openSite, settled } from "../tests/browser/site.js";

const [minutes = 10, seed = 1] = process.argv.slice(2).map(Number);

let state = seed;
/** From 0 to 1, by Park and Miller's generator. */
const random = () => (state = (state * 48271) % 2147483647) / 2147483647;
/** @type {<T>(all: T[]) => T} */
const oneOf = (all) => all[Math.floor(random() * all.length)];

const site = await openSite({ args: ["--js-flags=--expose-gc"] });
try {
  // Not `site.open`, which keeps every message of the workers.
  // Playwright would attach to the service worker at each change of address, and Chromium keeps every such session.
  const page = await site.browser.newPage({ viewport: { width: 1440, height: 900 }, serviceWorkers: "block" });
  page.setDefaultTimeout(120_000);
  page.on("pageerror", (error) => {
    console.error(error);
    process.exitCode = 1;
  });
  const [browser, own] = [await site.browser.newBrowserCDPSession(), await page.context().newCDPSession(page)];
  /** @param {string} name */
  const button = (name) => page.getByRole("button", { name, exact: true });
  /** @param {string} selector */
  const clickAny = async (selector) => oneOf(await page.locator(selector).all())?.click();

  async function edit() {
    const slider = oneOf(["Fairshare weight", "Age weight", "Job size weight", "Half-life"]);
    await drag(page, slider, { from: random(), to: random(), moves: 20 });
  }

  async function play() {
    if ((await button("Watch").getAttribute("aria-pressed")) === "false") await button("Watch").click();
    await clickAny(".drawer > .bar > .segments button");
    await button("Play").click();
    await page.waitForTimeout(1_500);
    await page.getByRole("button", { name: /^(Play|Pause)$/ }).click();
    await page.getByRole("slider", { name: "Playhead" }).press("Home");
    await button("Watch").click();
  }

  async function importTrace() {
    const jobs = [...sacct(3_000 + Math.floor(random() * 3_000), 21)].join("");
    await drop(page, { "slurm.conf": CONF, "nodes.conf": NODES, "jobs.txt": jobs });
    await button("Open").click();
  }

  const actions = [
    edit,
    edit,
    edit,
    play,
    play,
    importTrace,
    () => page.getByRole("combobox", { name: "Preset" }).selectOption(oneOf(["empire-ai", "gvsu", "paice-tamia", "beatrix"])),
    () => clickAny(".drawer > .bar > .tabs button"),
    () => clickAny(".legend tbody button[aria-pressed]"),
    () => page.keyboard.press("Control+z"),
  ];

  /** In megabytes, once garbage is collected. The renderer holds the page and its workers; its code and shared tiles are left out. */
  async function memory() {
    await own.send("HeapProfiler.collectGarbage");
    await Promise.allSettled(page.workers().map((worker) => worker.evaluate("gc()")));
    const { processInfo } = await browser.send("SystemInfo.getProcessInfo");
    const [{ id }] = processInfo.filter((it) => it.type === "renderer").toSorted((a, b) => b.cpuTime - a.cpuTime);
    const resident = Number(readFileSync(`/proc/${id}/status`, "utf8").match(/RssAnon:\s*(\d+)/)?.[1]) / 2 ** 10;
    const [{ usedSize }, { nodes, jsEventListeners }] = [await own.send("Runtime.getHeapUsage"), await own.send("Memory.getDOMCounters")];
    // Once the module has started, this only returns its exports.
    const size = "wasm_bindgen.initSync().memory.buffer.byteLength >> 20";
    const wasm = [page.evaluate(size), ...page.workers().map((worker) => worker.evaluate(size).catch(() => "ended"))];
    return `renderer ${resident.toFixed(0)} MB, page's JavaScript ${(usedSize / 2 ** 20).toFixed(1)} MB, ${nodes} nodes, ${jsEventListeners} listeners, wasm of the page and each worker ${(await Promise.all(wasm)).join(", ")} MB`;
  }

  await page.goto(site.address);
  const start = performance.now();
  for (let minute = 0, done = 0; minute <= minutes; minute++) {
    for (; performance.now() - start < minute * 60_000; done++) {
      await oneOf(actions)();
      await settled(page);
    }
    await settled(page);
    console.log(`minute ${minute}, ${done} actions: ${await memory()}`);
  }
} finally {
  await site.close();
}
