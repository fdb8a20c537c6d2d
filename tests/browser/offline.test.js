import assert from "node:assert/strict";
import { cp, readFile, readdir, rename, stat, writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { gunzipSync } from "node:zlib";
import { figureIn, openHost, openMenuItem, type, verdict } from "./hosts.js";
import { openSite, settled } from "./site.js";

const SINGLE = "dist/fairshare-explorer.html";
const site = await openSite();
after(() => site.close());

async function visit(t, address, options) {
  const page = await site.browser.newPage({ viewport: { width: 1440, height: 900 }, ...options });
  t.after(() => page.close());
  await page.goto(address);
  await settled(page);
  return page;
}

const fromDisk = (t, path) => visit(t, pathToFileURL(resolve(path)).href, { offline: true });

test("budget: the single file is at most 3 MB", async () => {
  assert.ok((await stat(SINGLE)).size <= 3_000_000);
});

/** Turns a copy of dist/ into another release, whose module has another name. */
async function release(folder, names) {
  const [id] = (await readFile("dist/service-worker.js", "utf8")).match(/(?<=id:")\w+/);
  const wasm = (await readdir("dist")).find((name) => /^app-.*wasm$/.test(name));
  for (const name of names) {
    if (name === "wasm") await rename(join(folder, wasm), join(folder, "next.wasm"));
    else await writeFile(join(folder, name), (await readFile(`dist/${name}`, "utf8")).replaceAll(id, "next-release").replaceAll(wasm, "next.wasm"));
  }
}

test("one visit keeps one whole release for use offline", async (t) => {
  const host = await openHost(t);
  await cp("dist", host.folder, { recursive: true });
  const page = await visit(t, host.address);
  await page.waitForFunction(() => navigator.serviceWorker.controller);
  const modulesOffline = async () => {
    host.isDown = true;
    await page.goto(`${host.address}?lesson=first-come`);
    await figureIn(page.locator("fairshare-explorer"));
    await page.goto(host.address);
    await settled(page);
    host.isDown = false;
    const names = await page.evaluate(() => performance.getEntriesByType("resource").map((entry) => entry.name));
    return [...new Set(names.filter((name) => name.endsWith(".wasm")))];
  };
  const update = () => page.evaluate(async () => {
    const { installing } = await (await navigator.serviceWorker.ready).update();
    while (!["activated", "redundant"].includes(installing.state)) await new Promise((done) => (installing.onstatechange = done));
    return installing.state;
  });
  const first = await modulesOffline();
  assert.equal(first.length, 2);

  // Half uploaded: the page is still the old one.
  await release(host.folder, ["wasm", "service-worker.js"]);
  assert.equal(await update(), "redundant");
  assert.deepEqual(await modulesOffline(), first);

  await release(host.folder, ["index.html"]);
  assert.equal(await update(), "activated");
  assert.deepEqual(await modulesOffline(), [`${host.address}next.wasm`, first[1]]);
  assert.equal((await page.evaluate(() => caches.keys())).length, 1);
});

test("a key pressed while the page loads does not stop it from being kept", async (t) => {
  const page = await site.browser.newPage();
  t.after(() => page.close());
  const { promise: pressed, resolve: press } = Promise.withResolvers();
  await page.route("**/app-*.wasm", (route) => pressed.then(() => route.continue()), { times: 1 });
  await page.goto(site.address, { waitUntil: "domcontentloaded" });
  await page.keyboard.press("Tab");
  press();
  await page.waitForFunction(() => navigator.serviceWorker.controller, null, { timeout: 20_000 });
});

test("the single file simulates and teaches from disk", async (t) => {
  const [page, hosted] = [await fromDisk(t, SINGLE), await visit(t, site.address)];
  for (const each of [page, hosted]) {
    await type(each, "Half-life", "2");
  }
  assert.equal(await verdict(page), await verdict(hosted));
  await page.goto(await page.getByRole("link", { name: "Learn" }).evaluate((link) => link.href));
  await page.getByRole("link", { name: "Backfill" }).click();
  await figureIn(page.locator("fairshare-explorer"));
});

async function saveCopy(t, page, { withJobs = false } = {}) {
  const dialog = await openMenuItem(page, "Share");
  await dialog.getByRole("button", { name: "Offline copy" }).click();
  if (withJobs) await dialog.getByRole("checkbox", { name: /jobs/ }).check();
  const saving = page.waitForEvent("download");
  await dialog.getByRole("button", { name: "Save the copy" }).click();
  const path = join((await openHost(t)).folder, "copy.html");
  await (await saving).saveAs(path);
  await page.keyboard.press("Escape");
  return path;
}

test("a saved copy, and a copy of that, open with the same verdict", async (t) => {
  const page = await visit(t, `${site.address}#preset=gvsu`);
  await type(page, "Fairshare weight", "0");
  await verdict(page);
  const copy = await fromDisk(t, await saveCopy(t, page));
  const second = await fromDisk(t, await saveCopy(t, copy));
  for (const each of [copy, second]) {
    assert.equal(await verdict(each), await verdict(page));
  }
});

test("the single file imports a trace, and its copy holds the jobs without their owners' names", async (t) => {
  const rows = Array.from({ length: 40 }, (_, job) =>
    `${job + 1}|${job % 3 ? "lovelace|alder" : "hopper|birch"}|2027-01-04T${String(job >> 1).padStart(2, "0")}:00:00|09:00:00|cpu=1,gres/gpu=2,node=1`);
  const page = await fromDisk(t, SINGLE);
  const dialog = await openMenuItem(page, "Open or import");
  await dialog.locator("input[type=file]").setInputFiles([
    { name: "jobs.txt", mimeType: "text/plain", buffer: Buffer.from(["JobID|User|Account|Submit|Elapsed|AllocTRES", ...rows].join("\n")) },
    { name: "slurm.conf", mimeType: "text/plain", buffer: Buffer.from("NodeName=a CPUs=64 RealMemory=64000 Gres=gpu:8\nPartitionName=all Nodes=a Default=YES") },
  ]);
  await dialog.locator("button.primary").click();
  await page.getByText("Replaying jobs.txt").waitFor();
  await settled(page);

  const path = await saveCopy(t, page, { withJobs: true });
  const copy = await fromDisk(t, path);
  assert.equal(await copy.locator(".summary").innerText(), await page.locator(".summary").innerText());
  const { trace } = JSON.parse(await copy.locator("#files").textContent());
  const jobs = gunzipSync(Buffer.from(trace, "base64")).toString();
  assert.match(jobs, /user-01/);
  assert.doesNotMatch(jobs, /lovelace|hopper/);
});
