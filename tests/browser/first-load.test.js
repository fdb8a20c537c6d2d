import assert from "node:assert/strict";
import { cp, readFile, readdir, rm } from "node:fs/promises";
import { homedir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { brotliCompressSync } from "node:zlib";
import { openHost, openMenuItem, type, verdict } from "./hosts.js";
import { drag, idle, openSite, settled } from "./site.js";

const site = await openSite();
after(() => site.close());
const REST = (await readdir("dist")).find((name) => name.startsWith("rest-"));

async function hostSite(t) {
  const host = await openHost(t);
  await cp("dist", host.folder, { recursive: true });
  return host;
}

async function visit(t, address, options) {
  const page = await site.browser.newPage({ viewport: { width: 1440, height: 900 }, serviceWorkers: "block", ...options });
  t.after(() => page.close());
  await page.goto(address);
  await settled(page);
  return page;
}

test("budget: the first load is at most 500 kB after Brotli", async (t) => {
  const host = await hostSite(t);
  await visit(t, `${host.address}index.html`);
  let total = 0;
  for (const path of host.requests) {
    const { length } = brotliCompressSync(await readFile(`dist${path}`));
    t.diagnostic(`${path}: ${length}`);
    total += length;
  }
  assert.ok(total <= 500_000, `${total} bytes`);
});

test("the first part is enough for a preset on another screen, and for its further weeks", async (t) => {
  const host = await hostSite(t);
  for (const preset of ["gvsu", "paice-tamia"]) {
    const options = { viewport: { width: 800, height: 1100 }, colorScheme: "dark", serviceWorkers: "block" };
    const page = await site.open(`#preset=${preset}`, options, host.address);
    await idle(page);
    await page.close();
  }
  assert.ok(!host.requests.includes(`/${REST}`));
});

test("the curves follow a slider while the rest is on its way, and the verdict waits for it", async (t) => {
  const host = await hostSite(t);
  const { promise, resolve: release } = Promise.withResolvers();
  host.before = (path) => path === `/${REST}` && promise;
  const page = await visit(t, host.address);
  const drawing = () => page.locator(".drawing").first().innerHTML();
  const before = await drawing();
  await drag(page, "Fairshare weight", { from: 0.9, to: 0, release: false });
  await settled(page);
  assert.notEqual(await drawing(), before);

  // The page stands still until the rest has come.
  setTimeout(release, 1000);
  await page.mouse.up();
  const whole = await site.open();
  t.after(() => whole.close());
  await type(whole, "Fairshare weight", "0");
  assert.equal(await verdict(page), await verdict(whole));
});

test("says so if the rest does not load", async (t) => {
  const host = await hostSite(t);
  await rm(join(host.folder, REST));
  const page = await visit(t, host.address);
  await openMenuItem(page, "Share");
  await page.getByText("has stopped: the rest of its code did not load").waitFor();
});

test("the wasm does not name the builder's home folder", async () => {
  for (const name of (await readdir("dist")).filter((name) => name.endsWith(".wasm"))) {
    assert.ok(!(await readFile(`dist/${name}`)).includes(`${homedir()}/.`), name);
  }
});
