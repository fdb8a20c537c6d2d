import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cp, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { after, test } from "node:test";
import { figureIn, openHost, openMenuItem, type, verdict } from "./hosts.js";
import { openSite, settled } from "./site.js";

const FAIRSHARE = process.env.FAIRSHARE ?? "target/release/fairshare";
const SCENARIO = "www/lessons/two-labs.toml";
const site = await openSite();
after(() => site.close());
const script = `<script src="${site.address}fairshare-explorer.js"></script>`;

/** A 700 px column on another origin, which keeps the figures' events in `heard`. */
async function openColumn(t, body) {
  const host = await openHost(t);
  await cp(SCENARIO, join(host.folder, "site.toml"));
  await writeFile(join(host.folder, "index.html"), `<!doctype html><meta charset="utf-8">
    <style>body { width: 700px; color: #222 } button, iframe, p { display: none !important } .plain { display: block !important }</style>
    <script>heard = []; for (const type of ["result", "error"]) addEventListener("fairshare-" + type, (event) => heard.push(event.detail))</script>
    ${body}`);
  const page = await site.browser.newPage({ viewport: { width: 1000, height: 800 } });
  t.after(() => page.close());
  await page.goto(host.address);
  return page;
}

test("figures load lazily, size themselves, and leave their host alone", async (t) => {
  const page = await openColumn(t, `${script}
    <fairshare-explorer preset="gvsu" controls="PriorityDecayHalfLife, PriorityWeightAge" chart="fairshare"></fairshare-explorer>
    <div style="height: 4000px"></div>
    <fairshare-explorer scenario="site.toml" controls="GrpTRES.alder"></fairshare-explorer>`);
  const [first, second] = await page.locator("fairshare-explorer").all();
  const place = () => page.evaluate(() => [history.length, location.href, scrollY]);
  const before = await place();
  const frame = await figureIn(first);
  assert.equal(await second.locator("iframe").count(), 0);
  assert.equal(await frame.getByRole("slider").count(), 2);
  assert.match(await frame.locator("footer").innerText(), /demand is invented/);
  await type(frame, "Half-life", "5");
  await page.waitForFunction(() => window.heard.length === 2);
  assert.deepEqual(await place(), before);
  assert.ok(await frame.getByRole("button", { name: "Reset", exact: true }).isVisible());
  await frame.waitForFunction(() => Math.abs(innerHeight - document.body.offsetHeight) <= 1);
  assert.equal(await frame.evaluate(() => document.documentElement.scrollWidth), 700);

  await frame.getByRole("figure").hover();
  await page.mouse.wheel(0, 200);
  await page.waitForFunction(() => scrollY > 0);
  assert.match(await (await figureIn(second)).locator(".key").innerText(), /alder\s+birch/);
  assert.equal(await frame.getByRole("slider", { name: "Half-life" }).inputValue(), "5");
});

test("a figure follows its host's theme", async (t) => {
  const page = await openColumn(t, `${script}<fairshare-explorer preset="gvsu"></fairshare-explorer>`);
  const frame = await figureIn(page.locator("fairshare-explorer"));
  const isWhite = (wanted) => (getComputedStyle(document.querySelector(".exhibit")).backgroundColor === "rgb(255, 255, 255)") === wanted;
  await frame.waitForFunction(isWhite, true);
  await page.evaluate(() => (document.body.style.color = "#eee"));
  await frame.waitForFunction(isWhite, false);
});

test("the host sets a scenario and hears results, and other windows are ignored", async (t) => {
  const page = await openColumn(t, `${script}<fairshare-explorer preset="gvsu"></fairshare-explorer><iframe srcdoc="" name="other"></iframe>`);
  const element = page.locator("fairshare-explorer");
  const frame = await figureIn(element);
  await page.frame("other").evaluate(() => {
    const figure = parent.document.querySelector("fairshare-explorer").shadowRoot.querySelector("iframe");
    figure.contentWindow.postMessage({ type: "fairshare:set", chart: "queue" }, "*");
    parent.postMessage({ type: "fairshare:result", sentence: "from another window" }, "*");
  });
  await element.evaluate((it) => it.setAttribute("chart", "pie"));
  assert.match(await frame.getByRole("alert").innerText(), /chart: "pie"/);
  assert.ok(await frame.getByRole("figure", { name: "Utilization" }).isVisible());
  await element.evaluate((it, text) => (it.removeAttribute("chart"), it.setScenario(text)), await readFile(SCENARIO, "utf8"));
  await page.waitForFunction(() => window.heard.length === 3);
  const [, error, result] = await page.evaluate(() => window.heard);
  assert.match(error.message, /^chart:/);
  const native = JSON.parse(execFileSync(FAIRSHARE, ["run", SCENARIO, "--json"]));
  assert.deepEqual(result.figures.accounts, native.accounts);
});

test("the Share dialog's link hides controls, and its snippets show the current state", async (t) => {
  const explorer = await site.open("#preset=gvsu");
  t.after(() => explorer.close());
  await type(explorer, "Fairshare weight", "1234");
  await explorer.getByRole("button", { name: "Level FS", exact: true }).click();
  const dialog = await openMenuItem(explorer, "Share");
  await dialog.getByText("Hide controls").click();
  await dialog.getByRole("checkbox", { name: "Age weight" }).check();
  const link = await dialog.locator("pre").innerText();
  await dialog.getByRole("button", { name: "Embed" }).click();
  const [element, plain] = await dialog.locator("pre").allInnerTexts();

  await explorer.goto("about:blank");
  await explorer.goto(link);
  await settled(explorer);
  assert.equal(await explorer.getByRole("slider", { name: "Age weight" }).count(), 0);
  assert.equal(await explorer.getByRole("slider", { name: "Half-life" }).count(), 1);

  const page = await openColumn(t, element + plain.replace("<iframe", '<iframe class="plain"'));
  for (const frame of [await figureIn(page.locator("fairshare-explorer")), page.frameLocator(".plain")]) {
    assert.equal(await frame.getByRole("textbox", { name: "Fairshare weight" }).inputValue(), "1,234");
    assert.match(await frame.locator("figcaption").innerText(), /^Level FS\s+Each account’s share over its usage/);
  }
});

for (const [name, assets, command] of [
  ["mkdocs", "docs", ["mkdocs", "build", "--strict", "--quiet", "--site-dir", "built"]],
  ["sphinx", "_static", ["sphinx-build", "-W", "-q", ".", "built"]],
]) {
  test(`a figure works in a ${name} build, stores nothing, and prints as an SVG`, async (t) => {
    const host = await openHost(t);
    await cp(`tests/browser/docs/${name}`, host.folder, { recursive: true });
    await cp("dist", join(host.folder, assets, "fairshare"), { recursive: true });
    await cp(SCENARIO, join(host.folder, assets, "site.toml"));
    const svg = join(host.folder, assets, "site.svg");
    execFileSync(FAIRSHARE, ["chart", SCENARIO, "-o", svg]);
    assert.match(await readFile(svg, "utf8"), /invented demand/);
    execFileSync(command[0], command.slice(1), { cwd: host.folder });

    const page = await site.browser.newPage();
    t.after(() => page.close());
    await page.goto(`${host.address}built/`);
    const element = page.locator("fairshare-explorer");
    const frame = await figureIn(element);
    await type(frame, "Fairshare weight", "0");
    await verdict(frame);
    const kept = await frame.evaluate(async () => [
      localStorage.length, sessionStorage.length, document.cookie, await indexedDB.databases(),
      await caches.keys(), await navigator.serviceWorker.getRegistrations(),
    ]);
    assert.deepEqual(kept, [0, 0, "", [], [], []]);
    await element.locator("img").waitFor({ state: "hidden" });
    await page.emulateMedia({ media: "print" });
    assert.deepEqual([await element.locator("img").isVisible(), await element.locator("iframe").isVisible()], [true, false]);
    assert.equal(await element.locator("img").evaluate((image) => image.naturalWidth), 700);
  });
}
