// Runs that are too long to wait for, or too large for the memory that wasm may have.
import assert from "node:assert/strict";
import { after, afterEach, test } from "node:test";
import { drop, sacct } from "./cluster.js";
import { type } from "./hosts.js";
import { openSite, settled } from "./site.js";

// 40 MB for each instance, where browsers give gigabytes.
const [site, cramped] = [await openSite(), await openSite({ args: ["--js-flags=--wasm-max-mem-pages=640"] })];
after(() => Promise.all([site.close(), cramped.close()]));
afterEach(() => Promise.all([site, cramped].flatMap(({ browser }) => browser.contexts().map((it) => it.close()))));

const button = (page, name) => page.getByRole("button", { name, exact: true });
const drawing = (page) => page.getByRole("figure", { name: "Utilization", exact: true }).locator(".drawing").innerHTML();
const box = (page, name) => page.getByRole("textbox", { name: `${name}, typed`, exact: true });
const foregroundEnded = (page) => new Promise((resolve) => page.workers().forEach((worker) => worker.on("close", resolve)));

async function openDemand(site) {
  const page = await site.open("#preset=kempner&seeds=2");
  page.setDefaultTimeout(120_000);
  await page.getByRole("region", { name: "Settings" }).getByRole("button", { name: "Demand", exact: true }).click();
  return page;
}

test("a long run shows how far it is, and can be stopped even when a link opened it", async () => {
  const page = await openDemand(site);
  await type(page, "Load", "1.5");
  await type(page, "Days shown", "365");
  await page.waitForURL(/#v=/);
  await page.waitForTimeout(300);
  await page.reload();
  const part = (least) =>
    page.waitForFunction((least) => (({ value }) => value > least && value)(document.querySelector(".slow progress") ?? {}), least);
  const first = await (await part(0)).jsonValue();
  await part(first);
  const ended = foregroundEnded(page);
  await button(page, "Stop simulating").click();
  await ended;
  await page.getByText("The simulation is stopped").waitFor();
  await button(page, "Simulate again").click();
  await page.getByRole("progressbar", { name: "Simulating" }).waitFor();
  await page.getByRole("combobox", { name: "Preset" }).selectOption("gvsu");
  await settled(page);
  assert.match(await page.getByRole("status").first().innerText(), /waits/);
});

test("a worker that runs out of memory is replaced, and the scenario is intact", async () => {
  const page = await openDemand(cramped);
  const before = await drawing(page);
  await type(page, "Load", "5");
  await type(page, "Days shown", "365");
  // The baseline's worker may run out too, and has a notice of its own.
  await page.getByRole("region", { name: "Result" }).getByText("for want of memory").waitFor();
  assert.equal(await page.getByRole("progressbar", { name: "Simulating" }).count(), 0);
  assert.equal(await box(page, "Days shown").inputValue(), "365");
  await button(page, "Reset all").click();
  await type(page, "Seed", "2");
  await settled(page);
  assert.notEqual(await drawing(page), before);
  await button(page, "Undo").click();
  await settled(page);
  assert.equal(await drawing(page), before);
});

test("an import that runs out of memory says so, and the next one works", async () => {
  const page = await cramped.open("#preset=gvsu");
  page.setDefaultTimeout(120_000);
  const jobs = [...sacct(5000, 7)].join("");
  await page.evaluate((jobs) => {
    const dataTransfer = new DataTransfer();
    const rows = new Blob([jobs.slice(jobs.indexOf("\n") + 1)]);
    dataTransfer.items.add(new File([jobs, ...Array(400).fill(rows)], "jobs.txt"));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
  }, jobs);
  assert.match(await page.getByRole("alert").innerText(), /for want of memory/);
  await drop(page, { "jobs.txt": jobs });
  await page.getByText(/5,?000 jobs, submitted/).waitFor();
});

test("a page whose own module has trapped says so", async () => {
  const page = await site.open("#preset=gvsu");
  await page.evaluate(() => reportError(new WebAssembly.RuntimeError("unreachable")));
  assert.match(await page.getByRole("status").innerText(), /has stopped.*address still holds your settings/);
});
