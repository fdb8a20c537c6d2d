// Serves dist/ from a subfolder and opens it in Chromium, for the tests, the benchmarks and the build.
/* global traffic */
import { once } from "node:events";
import { createServer } from "node:http";
import { chromium } from "playwright-core";
import sirv from "sirv";

const FOLDER = "/some/folder/";

/** @param {{ folder?: string, args?: string[] }} options `args` are for Chromium */
export async function openSite({ folder = "dist", args = [] } = {}) {
  const files = sirv(folder, { dev: true });
  const server = createServer((request, response) => {
    if (!request.url?.startsWith(FOLDER)) return void response.writeHead(404).end();
    request.url = request.url.slice(FOLDER.length - 1);
    files(request, response);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  const address = `http://127.0.0.1:${port}${FOLDER}`;
  const browser = await chromium.launch({ executablePath: process.env.CHROMIUM, args });

  return {
    address,
    browser,
    /**
     * A page with its first results drawn. `window.traffic` lists its workers' messages.
     * @param {string} fragment
     * @param {import("playwright-core").BrowserContextOptions} options
     * @param {string} host another than this one
     */
    async open(fragment = "", options = {}, host = address) {
      const page = await browser.newPage({ viewport: { width: 1440, height: 900 }, ...options });
      await page.addInitScript(recordTraffic);
      await page.goto(host + fragment);
      await settled(page);
      return page;
    },
    async close() {
      await browser.close();
      server.close();
    },
  };
}

function recordTraffic() {
  Object.assign(globalThis, { traffic: [] });
  globalThis.Worker = class extends Worker {
    /** @type {(request: unknown, transfer?: any) => void} */
    postMessage(request, transfer) {
      if (typeof request === "string") {
        const index = traffic.push({ worker: this, request }) - 1;
        this.addEventListener("message", (event) => (traffic[index].answer = event.data), { once: true });
      }
      super.postMessage(request, transfer);
    }
  };
}

/**
 * Waits until everything on the page is of the current scenario.
 * @param {import("playwright-core").Page} page
 */
export async function settled(page) {
  await page.waitForFunction(
    () => document.querySelector(".drawing svg") && !document.querySelector('[aria-busy="true"]'),
  );
}

/**
 * Waits until a preset's page has run the baseline's further weeks, which it does unasked.
 * @param {import("playwright-core").Page} page
 */
export async function idle(page) {
  const isIdle = () => traffic.some((it) => it.request.startsWith('{"Trial"')) && traffic.every((it) => it.answer);
  await page.waitForFunction(isIdle, null, { timeout: 120_000 });
}

/**
 * Drags a slider with the mouse, from one part of its length to another, at 60 moves a second.
 * @param {import("playwright-core").Page} page
 * @param {string} name
 * @param {{ from: number, to: number, moves?: number, release?: boolean }} path
 */
export async function drag(page, name, { from, to, moves = 8, release = true }) {
  const box = await page.getByRole("slider", { name, exact: true }).boundingBox();
  if (!box) throw new Error(`${name} is not on show`);
  for (let move = 0; move <= moves; move++) {
    await page.mouse.move(box.x + box.width * (from + ((to - from) * move) / moves), box.y + box.height / 2);
    if (move === 0) await page.mouse.down();
    await page.waitForTimeout(16);
  }
  if (release) await page.mouse.up();
}

/**
 * Waits for the verdict on the current settings, which also brings the charts' bands.
 * @param {import("playwright-core").Page} page
 */
export async function judged(page) {
  await settled(page);
  await page.locator(".summary .judged").waitFor({ timeout: 120_000 });
}
