import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { after, afterEach, test } from "node:test";
import { drag, judged, openSite, settled } from "./site.js";

const site = await openSite();
after(() => site.close());
afterEach(() => Promise.all(site.browser.contexts().map((context) => context.close())));

const button = (page, name) => page.getByRole("button", { name, exact: true });
const figure = (page, name) => page.getByRole("figure", { name, exact: true });
const drawing = (page, name = "Utilization") => figure(page, name).locator(".drawing").innerHTML();
const box = (page, name) => page.getByRole("textbox", { name: `${name}, typed`, exact: true });

async function type(page, name, text) {
  await box(page, name).fill(text);
  await box(page, name).press("Enter");
  await settled(page);
}

test("opens on a drawn week that fits the screen, with no request beyond its own files", async () => {
  const page = await site.browser.newPage({ viewport: { width: 1440, height: 900 } });
  const [requests, errors] = [[], []];
  page.context().on("request", (request) => requests.push(request.url()));
  page.on("pageerror", (error) => errors.push(error));
  await page.goto(site.address);
  await settled(page);
  await button(page, "Assumptions").click();
  await button(page, "Assumptions").click();
  assert.equal(await page.locator(".legend tbody tr").count(), 10);
  assert.match(await drawing(page), /Capacity 192.*Ceiling per account 96/);
  const overflow = (all) => all.map((it) => it.scrollHeight - it.clientHeight);
  assert.deepEqual(await page.locator("html, .results").evaluateAll(overflow), [0, 0]);
  assert.deepEqual(requests.filter((url) => !url.startsWith(site.address) && !url.startsWith("blob:")), []);
  assert.deepEqual(errors, []);
});

for (const slider of ["Fairshare weight", "Age weight", "Job size weight", "Half-life", "GPU ceiling", "alder share"]) {
  test(`${slider} redraws under the hand, and one undo restores the week`, async () => {
    const page = await site.open();
    const before = await drawing(page);
    await drag(page, slider, { from: 0.9, to: slider.startsWith("Fair") ? 0.02 : 0.3, release: false });
    await settled(page);
    assert.notEqual(await drawing(page), before);
    await page.mouse.up();
    await page.waitForFunction(() => performance.getEntriesByName("fairshare:update").length);
    await page.keyboard.press("Control+z");
    await settled(page);
    assert.equal(await drawing(page), before);
    assert.equal(await page.evaluate(() => performance.getEntriesByName("fairshare:update").length), 1, "measures pile up");
    assert.ok(await button(page, "Undo").isDisabled());
    assert.ok(await button(page, "Redo").isEnabled());
  });
}

test("the link holds the scenario, the seed and the view", async () => {
  const page = await site.open();
  await type(page, "Half-life", "2");
  await button(page, "Another week").click();
  await button(page, "Level FS").click();
  await button(page, "birch").click();
  await page.waitForURL(/only=birch/);
  await settled(page);
  const copy = await site.open(new URL(page.url()).hash);
  assert.equal(await box(copy, "Half-life").inputValue(), "2");
  await Promise.all([page, copy].map(judged));
  for (const name of ["Fairshare", "Utilization"]) {
    assert.equal(await drawing(copy, name), await drawing(page, name));
  }
});

test("a link made by the first release opens", async () => {
  const page = await site.open(readFileSync("tests/browser/first-release.link", "utf8").trim());
  assert.equal(await box(page, "Age weight").inputValue(), "25,000");
  assert.equal(await button(page, "birch").getAttribute("aria-pressed"), "true");
});

test("a bad value and a damaged link get a message and lose nothing", async () => {
  const page = await site.open();
  await type(page, "Age weight", "123");
  await type(page, "Age weight", "-5");
  assert.match(await page.getByRole("alert").innerText(), /unchanged/);
  await page.evaluate(() => (location.hash = "v=1&s=cut"));
  await page.getByText("This link is damaged").waitFor();
  assert.equal(await box(page, "Age weight").inputValue(), "123");
  await page.reload();
  await settled(page);
  await page.getByText("This link is damaged").waitFor();
});

test("tiers keep a total of 100%, and open to their projects", async () => {
  const page = await site.open("#preset=paice-tamia");
  const shares = page.getByRole("textbox", { name: /share, typed/ });
  await shares.first().fill("12");
  await shares.first().press("Enter");
  const values = await shares.evaluateAll((all) => all.map((input) => Number(input.value)));
  assert.deepEqual(values, [12, 64, 16, 8]);
  await page.getByRole("button", { name: /Show the accounts in/ }).first().click();
  await page.getByRole("button", { name: /^aip-/ }).first().waitFor();
  await button(page, "‹ Back").click();
  await page.getByRole("button", { name: /Show the accounts in/ }).first().waitFor();
});

test("one cross-hair spans the charts, by keyboard too", async () => {
  const page = await site.open();
  await figure(page, "Fairshare").locator(".plot").focus();
  for (const key of ["Home", "Shift+ArrowRight"]) await page.keyboard.press(key);
  assert.equal(await page.locator(".cross-hair").count(), 3);
  assert.match(await figure(page, "Queue").locator("figcaption").innerText(), /Tue 00:00/);
});

test("a crashed worker is reported and replaced", async () => {
  const page = await site.open();
  const before = await drawing(page);
  await page.evaluate(() => {
    const { worker } = globalThis.traffic[0];
    worker.postMessage = () => setTimeout(() => worker.dispatchEvent(new Event("error")));
  });
  await box(page, "GPU ceiling").fill("40");
  await box(page, "GPU ceiling").press("Enter");
  await page.getByText("stopped unexpectedly").waitFor();
  assert.equal(await drawing(page), before);
  await type(page, "GPU ceiling", "48");
  assert.match(await drawing(page), /Ceiling per account 48/);
});

test("says so if the wasm does not load", async () => {
  const page = await site.browser.newPage();
  await page.route("**/*.wasm", (route) => route.fulfill({ status: 404 }));
  await page.goto(site.address);
  await page.getByText("could not start: the server answered 404").waitFor();
});

test("a unit agrees with its number", async () => {
  const page = await site.open();
  for (const [typed, spoken] of [["1", "1 day"], ["2", "2 days"]]) {
    await type(page, "Half-life", typed);
    assert.equal(await page.getByRole("slider", { name: "Half-life" }).getAttribute("aria-valuetext"), spoken);
  }
});

test("on a phone the verdict and the chart stay in sight while a slider moves", async () => {
  const page = await site.open("", { viewport: { width: 390, height: 700 }, hasTouch: true });
  await button(page, "Raise alder share").tap();
  assert.equal(await box(page, "alder share").inputValue(), "11");
  const { y, height } = await figure(page, "Fairshare").boundingBox();
  assert.ok(y >= 0 && y + height <= 700);
  await judged(page);
  assert.ok(await page.evaluate(() => globalThis.scrollY > 300 && document.elementFromPoint(100, 40).matches(".judged")));
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 390);
});

test("native and wasm runs of every preset give the same bytes", async () => {
  const page = await site.open();
  const picker = page.getByRole("combobox", { name: "Preset" });
  const presets = await picker.locator("option").count();
  for (let index = 1; index < presets; index++) {
    await picker.selectOption({ index });
    await settled(page);
  }
  const all = await page.evaluate(() => globalThis.traffic.map(({ request, answer }) => ({ request, answer })));
  const traffic = all.filter(({ request }) => !request.startsWith('{"Trial"'));
  assert.equal(traffic.length, 2 * presets);
  const input = traffic.map(({ request }) => `${request}\n`).join("");
  const native = execFileSync("target/debug/examples/answer", { input, maxBuffer: 2 ** 28 });
  const lines = native.toString().split("\n");
  traffic.forEach(({ answer }, index) => {
    assert.ok(answer.startsWith('{"Ok"'), answer);
    assert.ok(answer === lines[index], `answer ${index} differs`);
  });
});
