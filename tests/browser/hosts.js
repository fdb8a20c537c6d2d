// Other people's sites, for the tests of embedding and hosting.
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import sirv from "sirv";
import { settled } from "./site.js";

/** A new folder, served on an origin of its own until the test ends. */
export async function openHost(test) {
  const folder = await mkdtemp(join(tmpdir(), "fairshare-"));
  const files = sirv(folder, { dev: true });
  const host = { folder, isDown: false, requests: [], before: () => {} };
  const server = createServer(async (request, response) => {
    host.requests.push(request.url);
    await host.before(request.url);
    if (host.isDown) request.socket.destroy();
    else files(request, response);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  test.after(async () => {
    server.close();
    server.closeAllConnections();
    await rm(folder, { recursive: true });
  });
  return Object.assign(host, { address: `http://localhost:${server.address().port}/` });
}

/** The frame of an element, once its results are drawn. */
export async function figureIn(element) {
  await element.scrollIntoViewIfNeeded();
  const frame = await (await element.locator("iframe").elementHandle()).contentFrame();
  await settled(frame);
  return frame;
}

export async function type(scope, label, value) {
  const box = scope.getByRole("textbox", { name: `${label}, typed`, exact: true });
  await box.fill(value);
  await box.press("Enter");
}

export async function openMenuItem(page, name) {
  await page.getByRole("button", { name: "Menu", exact: true }).click();
  await page.locator("#menu").getByRole("button", { name, exact: true }).click();
  return page.getByRole("dialog");
}

/** The summary's text, once a change has been judged. */
export async function verdict(page) {
  await page.waitForSelector(".summary .judged");
  await settled(page);
  return page.evaluate(() => document.querySelector(".summary").textContent);
}

/** Presses each of a row's buttons in turn. */
export async function visitEach(buttons, visit) {
  for (let index = 0; index < (await buttons.count()); index++) {
    const name = await buttons.nth(index).innerText();
    await buttons.nth(index).click();
    await visit(name);
  }
}
