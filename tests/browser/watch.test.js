import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, afterEach, test } from "node:test";
import { drag, openSite, settled } from "./site.js";

const site = await openSite();
after(() => site.close());
afterEach(() => Promise.all(site.browser.contexts().map((context) => context.close())));

const open = (view, options) => site.open(`#preset=empire-ai&drawer=${view}`, options);
const button = (page, name) => page.getByRole("button", { name, exact: true });
const figure = (page, name) => page.getByRole("figure", { name, exact: true });
const playhead = (page) => page.getByRole("slider", { name: "Playhead" });
const clock = (page) => page.locator(".transport time").innerText();
const story = (page) => page.getByRole("region", { name: "Story" });
const number = (text) => Number(text.replaceAll(",", ""));

async function save(page, format) {
  const [download] = await Promise.all([page.waitForEvent("download"), button(page, `Download ${format}`).click()]);
  return readFileSync(await download.path());
}

test("nothing is explained while the views are closed", async () => {
  const page = await site.open();
  await drag(page, "Age weight", { from: 0.2, to: 0.6 });
  await settled(page);
  assert.equal(await page.evaluate(() => globalThis.traffic.some((it) => it.request.startsWith('{"Explain'))), false);
});

test("playback moves the charts, the machine and the queue, and a change keeps the playhead", async () => {
  const page = await open("machine");
  assert.equal(await page.locator(".picture [data-pick]").count(), 192);
  const before = await page.locator(".picture").innerHTML();
  await page.getByLabel("Speed").selectOption("4 h/s");
  await button(page, "Play").click();
  await page.waitForFunction(() => document.querySelector(".transport time").textContent.startsWith("Thu"));
  await button(page, "Pause").click();
  await settled(page);
  const paused = await clock(page);
  assert.notEqual(await page.locator(".picture").innerHTML(), before);
  assert.ok((await figure(page, "Queue").locator("figcaption p").innerText()).startsWith(paused));
  const idle = await page.locator(".picture title", { hasText: "idle" }).count();
  assert.equal(await button(page, `${idle} idle`).count(), 1);
  const priorities = (await page.locator(".queue .price").allInnerTexts()).map(number);
  assert.ok(priorities.length > 1);
  assert.deepEqual(priorities, priorities.toSorted((one, other) => other - one));
  await drag(page, "Age weight", { from: 0.2, to: 0.6 });
  await settled(page);
  assert.equal(await clock(page), paused);
});

test("with reduced motion, playback is a still each second", async () => {
  const page = await open("machine", { reducedMotion: "reduce" });
  await button(page, "Play").click();
  await page.waitForFunction(() => document.querySelector(".transport time").textContent !== "Wed 14:00");
  assert.match(await clock(page), /Wed (14:59|15:00)/);
});

test("a drag zooms every chart, and the link keeps the zoom, the playhead and the job", async () => {
  const page = await open("machine");
  const box = await figure(page, "Utilization").locator(".plot").boundingBox();
  await page.mouse.move(box.x + box.width * 0.35, box.y + 20);
  await page.mouse.down();
  await page.mouse.move(box.x + box.width * 0.45, box.y + 20, { steps: 3 });
  await page.mouse.up();
  assert.match(await figure(page, "Queue").locator(".drawing").innerText(), /12:00/);
  await playhead(page).fill("3600");
  await settled(page);
  await page.locator(".queue .job").first().click();
  await page.waitForURL(/at=216000&zoom=\d+-\d+&job=\d+/);
  await settled(page);
  const again = await site.open(new URL(page.url()).hash);
  assert.equal(await clock(again), "Wed 12:00");
  assert.equal(await story(again).innerText(), await story(page).innerText());
  await button(again, "Whole period").click();
  assert.match(await figure(again, "Queue").locator(".drawing").innerText(), /Mon[^]*Sun/);
});

for (const preset of ["empire-ai", "kempner"]) {
  test(`on ${preset}, pictures that were changed in place equal those drawn afresh`, async () => {
    const sharpPictures = async (page) => {
      await page.waitForFunction(() => globalThis.traffic.some((it) => it.answer instanceof Uint8Array));
      await settled(page);
      return page.locator(".drawing, .picture").evaluateAll((all) => all.map((it) => it.innerHTML));
    };
    const page = await site.open(`#preset=${preset}&drawer=machine`);
    for (const minutes of ["600", "9000", "4000"]) await playhead(page).fill(minutes);
    for (const name of ["By GPU type", "Idle", "By account", "Zoom in", "Zoom in"]) await button(page, name).click();
    await page.waitForURL(/at=240000&zoom=180000-331200/);
    const again = await site.open(new URL(page.url()).hash);
    assert.deepEqual(await sharpPictures(page), await sharpPictures(again));
  });
}

test("a waiting job's story has its reasons, and terms that add up", async () => {
  const page = await open("machine");
  const reason = await page.locator(".queue tbody td:last-child").first().innerText();
  await page.locator(".queue .job").first().press("Enter");
  await story(page).waitFor();
  assert.match(await story(page).innerText(), new RegExp(`It waited[^]*${reason}[^]*passed it[^]*Billed`));
  const column = (await story(page).locator("tbody td:last-child").allInnerTexts()).map(number);
  const priority = column.pop();
  assert.ok(Math.abs(column.reduce((sum, term) => sum + term) - priority) <= column.length);
  await page.keyboard.press("Enter");
  await page.locator(".queue").waitFor();
});

test("the timeline is sharp, and the keyboard reaches jobs and idle stretches", async () => {
  const page = await open("timeline", { deviceScaleFactor: 2 });
  await page.waitForFunction(() => {
    const canvas = document.querySelector("canvas");
    return canvas?.width > 0 && canvas.width === 2 * canvas.clientWidth;
  });
  await page.locator(".lanes .plot").focus();
  for (const [kind, told] of [["Job", /asked for/], ["Idle", /Idle for/]]) {
    for (let presses = 0; !(await page.locator(".readout").innerText()).startsWith(kind); presses++) {
      assert.ok(presses < 50);
      await page.keyboard.press("ArrowRight");
    }
    await page.keyboard.press("Enter");
    await story(page).getByText(told).waitFor();
  }
  assert.ok((await story(page).locator(".causes li").count()) > 0);
});

test("a click on the chart of idle GPUs leads to their causes", async () => {
  const page = await site.open("#preset=empire-ai&stack=idle");
  await figure(page, "Utilization").locator(".plot").click({ position: { x: 60, y: 60 } });
  await page.getByRole("table", { name: "Idle at the playhead" }).getByRole("button").first().click();
  await story(page).getByText(/Idle for/).waitFor();
  assert.match(await clock(page), /^Mon/);
});

test("the walk ends at the factors that sshare gives", async () => {
  const page = await open("tree");
  const user = await page.getByLabel("One user").inputValue();
  const last = await page.locator(".steps li").last().innerText();
  await button(page, "Next step").click();
  assert.match(await page.locator('[aria-current="step"]').innerText(), /level FS \d/);
  await button(page, "sshare -l").click();
  const row = page.locator(".sshare tr", { has: page.getByRole("cell", { name: user, exact: true }) });
  const factor = Number(await row.locator("td").nth(6).innerText()).toFixed(3);
  assert.match(last, new RegExp(`${user} has \\d+ ÷ \\d+ = ${factor}`));
});

test("a submitted job gets a start, or the cause of never starting", async () => {
  const page = await open("submit");
  assert.match(await page.locator(".watch .verdict").innerText(), /^It would start/);
  assert.equal(await page.locator(".starts tr").count(), 5);
  await page.getByLabel("GPUs", { exact: true }).fill("104");
  await page.locator(".watch .verdict", { hasText: /never start.*96 GPUs/ }).waitFor();
  await page.getByLabel("GPUs", { exact: true }).fill("many");
  await page.getByRole("alert").getByText(/whole number/).waitFor();
});

test("a lab that stops recovers", async () => {
  const page = await open("stop");
  const [stopping, goingOn] = (await page.locator(".question tbody tr:last-child td").allInnerTexts()).map(number);
  assert.ok(stopping > goingOn);
});

for (const view of ["machine", "timeline", "tree", "stop", "waits"]) {
  test(`${view} has a table, and downloads that say the demand is invented`, async () => {
    const page = await open(view);
    await page.locator(".drawer").getByRole("button", { name: /^Table and downloads/ }).first().click();
    assert.ok((await page.getByRole("dialog").locator("tbody tr").count()) > 5);
    assert.match(String(await save(page, "CSV")), /,Source\r\n.*invented demand/);
    assert.match(String(await save(page, "SVG")), /^<svg xmlns.*invented demand/);
    const png = await save(page, "PNG");
    assert.deepEqual([String(png.subarray(1, 4)), png.readUInt32BE(16)], ["PNG", 1920]);
  });
}

test("a main chart's CSV has a column for each account", async () => {
  const page = await site.open();
  await figure(page, "Utilization").getByRole("button", { name: /^Table and downloads/ }).click();
  const [headings, ...rows] = String(await save(page, "CSV")).trim().split("\r\n");
  assert.match(headings, /^Time,Hours from the start,alder,birch,/);
  assert.equal(rows.length, 7 * 24);
  assert.match(rows.at(-1), /^Sun 23:00,167,/);
});

test("every view fits a phone's width, and a desktop's height", async () => {
  const overflow = (all) => all.map((it) => [it.scrollWidth - it.clientWidth, it.scrollHeight - it.clientHeight]);
  for (const view of ["machine", "timeline", "tree", "submit", "stop", "waits"]) {
    const page = await open(view);
    assert.deepEqual(await page.locator(".results").evaluateAll(overflow), [[0, 0]], view);
    await page.setViewportSize({ width: 390, height: 760 });
    await page.waitForFunction(() => document.documentElement.scrollWidth <= 390);
    await page.close();
  }
});

test("on a phone, the machine's jobs have markers and the chart's caption is whole", async () => {
  const page = await open("machine");
  await page.setViewportSize({ width: 390, height: 760 });
  await page.waitForFunction(() => document.querySelector(".picture svg").getBoundingClientRect().width <= 390);
  assert.notEqual(await page.locator(".picture path").count(), 0);
  assert.equal(await page.locator(".chosen figcaption p").evaluate((it) => it.scrollHeight - it.clientHeight), 0);
});

test("a download carries the chosen pseudonyms", async () => {
  const page = await open("tree");
  await page.locator(".drawer").getByRole("button", { name: /^Table and downloads/ }).click();
  await page.getByLabel("Replace account names too").check();
  for (const format of ["CSV", "SVG"]) assert.doesNotMatch(String(await save(page, format)), /alder|dogw/);
});

test("a table of changes is saved with its intervals", async () => {
  const page = await open("gains");
  await drag(page, "GPU ceiling", { from: 0.5, to: 0.3 });
  await page.locator(".effects").getByRole("button", { name: /^Table and downloads/ }).first().click({ timeout: 120_000 });
  assert.match(String(await save(page, "CSV")), /Name,Metric,Before,After,Change,Low,High,Clear[^]*Everyone/);
  assert.match(String(await save(page, "SVG")), /May be chance/);
});
