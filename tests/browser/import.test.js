import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, afterEach, test } from "node:test";
import { inflateSync } from "node:zlib";
import { ACCOUNTS, CONF, NODES, PASSWORD, USERS, drop, fromMenu, sacct } from "./cluster.js";
import { openSite, settled } from "./site.js";

const site = await openSite();
after(() => site.close());
afterEach(() => Promise.all(site.browser.contexts().map((context) => context.close())));

// 200 jobs of one GPU-hour a day.
const JOBS = [...sacct(5600, 28)].join("");
const CLUSTER = { "slurm.conf": CONF, "nodes.conf": NODES, "jobs.txt": JOBS };

const button = (page, name) => page.getByRole("button", { name, exact: true });
const box = (page, name) => page.getByRole("textbox", { name, exact: true });
const dialog = (page) => page.getByRole("dialog");
const drawing = (page) => page.getByRole("figure", { name: "Utilization", exact: true }).locator(".drawing").innerHTML();
const linked = (page) => inflateSync(Buffer.from(new URLSearchParams(new URL(page.url()).hash.slice(1)).get("s"), "base64url")).toString();

async function open(page) {
  await button(page, "Open").click();
  await page.waitForURL(/#v=/);
  await settled(page);
}

async function imported(files) {
  const page = await site.open();
  await drop(page, files);
  await open(page);
  return page;
}

async function saved(page) {
  await fromMenu(page, "Save as a file");
  const [download] = await Promise.all([page.waitForEvent("download"), button(page, "Save scenario.toml").click()]);
  return readFileSync(await download.path(), "utf8");
}

test("gives the commands, asks for an include, sums up, and can be undone", async () => {
  const page = await site.open();
  const before = await drawing(page);
  await fromMenu(page, "Open or import");
  await button(page, "What to run on the cluster").click();
  assert.match(await dialog(page).innerText(), /sacct -a -X -D -P/);
  await page.getByLabel("Choose files").setInputFiles({ name: "slurm.conf", mimeType: "text/plain", buffer: Buffer.from(CONF) });
  await page.getByText("Add the included files").waitFor();
  await drop(page, { "nodes.conf": NODES });
  await page.getByText("4 nodes and 1 partition").waitFor();
  assert.match(await dialog(page).innerText(), /Understood.*Assumed.*invented.*Not modelled.*licences/s);
  await open(page);
  assert.match(await drawing(page), /Capacity 16/);
  await button(page, "Undo").click();
  await settled(page);
  assert.equal(await drawing(page), before);
});

test("exports given one after another are joined, and shared jobs count once", async () => {
  const page = await site.open();
  const [header, ...rows] = sacct(300, 3);
  await drop(page, { "b.txt": header + rows.slice(100).join("") });
  await page.getByText("200 jobs, submitted").waitFor();
  await drop(page, { "a.txt": header + rows.slice(0, 150).join("") });
  await page.getByText("300 jobs, submitted").waitFor();
});

test("a saved file opens by paste, and the first release's by drop", async () => {
  const page = await site.open("#preset=gvsu");
  const [text, before] = [await saved(page), await drawing(page)];
  const other = await site.open();
  await other.evaluate((text) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text", text);
    document.body.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
  }, text);
  await other.waitForURL(/#v=/);
  await settled(other);
  assert.equal(await drawing(other), before);
  const first = readFileSync("tests/fixtures/format-1.toml", "utf8");
  await drop(page, { "first.toml": first });
  await page.waitForURL(/#v=/);
  assert.ok(linked(page).includes(first.match(/^name = .*/m)[0]));
});

test("a password reaches nothing, and real names nothing that leaves the page", async () => {
  const page = await imported(CLUSTER);
  const requests = [];
  page.context().on("request", (request) => requests.push(request.url()));
  await button(page, ACCOUNTS[2]).click();
  await page.waitForURL(/only=/);
  const file = await saved(page);
  for (const text of [file, linked(page), page.url()]) {
    for (const secret of [PASSWORD, ...USERS]) assert.ok(!text.includes(secret), secret);
  }
  assert.match(file, /user-01.*/s);
  assert.match(file, /optics/);
  const stored = await page.evaluate(async () => {
    const result = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
    const database = await result(indexedDB.open("fairshare.traces.1"));
    const traces = await result(database.transaction("traces").objectStore("traces").getAll());
    const links = Object.values(localStorage).map((record) => JSON.parse(record).link);
    return { links, traces: await Promise.all(traces.map((trace) => trace.bytes.text())), cookie: document.cookie };
  });
  const texts = stored.links.map((link) => inflateSync(Buffer.from(new URLSearchParams(link).get("s"), "base64url")).toString());
  assert.deepEqual([texts.length, stored.traces.length, stored.cookie], [1, 1, ""]);
  assert.ok([...texts, ...stored.traces].every((text) => !text.includes(PASSWORD)));
  assert.deepEqual(requests.filter((url) => !url.startsWith("blob:")), []);

  for (const [choice, check] of [["Replace account names too", assert.doesNotMatch], ["Keep real names", assert.match]]) {
    const before = page.url();
    await fromMenu(page, "Save as a file");
    await page.getByLabel(choice).check();
    await page.keyboard.press("Escape");
    await page.waitForURL((url) => url.href !== before);
    for (const text of [await saved(page), linked(page)]) [/optics/, /qzbturing/].forEach((name) => check(text, name));
  }
});

test("a reload keeps the trace and real names, and a link elsewhere asks for the trace", async () => {
  const page = await imported(CLUSTER);
  const capacity = /Capacity 16/;
  const sentence = () => page.getByRole("region", { name: "Result" }).locator("dl").innerText();
  const before = await sentence();
  await page.reload();
  await settled(page);
  assert.equal(await sentence(), before);
  assert.ok(await button(page, ACCOUNTS[2]).isVisible());

  const other = await site.browser.newPage();
  await other.goto(page.url());
  await button(other, "Give the trace").click();
  assert.equal(await other.locator(".drawing svg").count(), 0);
  await drop(other, { "jobs.txt": JOBS.replace("01:00:00", "00:59:00") });
  await other.getByText("This is not the trace").waitFor();
  await button(other, "Remove jobs.txt").click();
  await drop(other, { "jobs.txt": JOBS });
  await settled(other);
  assert.match(await drawing(other), capacity);
  assert.equal(await other.getByRole("region", { name: "Result" }).locator("dl").innerText(), before);
});

test("a week is chosen, and simulated stands beside recorded", async () => {
  const page = await site.open();
  await drop(page, CLUSTER);
  await page.getByRole("combobox", { name: "Period" }).selectOption({ label: "Week of 2027-01-11: 1,400 jobs, 1,400 hours of use" });
  await open(page);
  await page.getByText("from 2027-01-11").waitFor();
  await button(page, "Week and accuracy").click();
  // 1,400 GPU-hours of 16 x 168.
  assert.match(await dialog(page).getByRole("table").innerText(), /Recorded\s+52\.1%\s+10 min.*Simulated\s+52\.1%/s);
  await page.getByRole("combobox", { name: "Period" }).selectOption({ index: 2 });
  await page.getByText("from 2027-01-18").waitFor();
  await page.keyboard.press("Escape");
  await button(page, "Another week").click();
  await page.getByText("from 2027-01-25").waitFor();
  await button(page, "Week and accuracy").click();
  await page.getByRole("combobox", { name: "Period" }).selectOption({ label: "The whole trace" });
  await page.getByText(/the 5,600 jobs with a recorded start/).waitFor();
});

test("the recorded wait says when it leaves out jobs that never ran", async () => {
  const jobs = [...sacct(700, 7)].join("");
  await (await imported({ ...CLUSTER, "jobs.txt": jobs })).getByText(/Mean wait \d.* simulated, 10 min recorded/).waitFor();
  const pending = "701|qzbturing|genomics|main|normal|2027-01-08T00:00:00|2027-01-08T00:00:00|Unknown|Unknown|00:00:00|02:00:00|cpu=8,gres/gpu=1,mem=32G,node=1||PENDING\n";
  await (await imported({ ...CLUSTER, "jobs.txt": jobs + pending })).getByText(/Mean wait of the jobs that ran .* 10 min recorded/).waitFor();
});

test("a trace alone asks for the real capacity before any verdict", async () => {
  const page = await imported({ "jobs.txt": JOBS });
  await box(page, "GPU ceiling, typed").fill("2");
  await page.keyboard.press("Enter");
  await settled(page);
  await page.getByText("no change gets a verdict").waitFor();
  await button(page, "Give the real capacity").click();
  await box(page, "gpu nodes, typed").fill("20");
  await page.keyboard.press("Enter");
  await button(page, "This is the real cluster").click();
  await settled(page);
  assert.match(await drawing(page), /Capacity 20/);
  assert.equal(await page.getByText("no change gets a verdict").count(), 0);
});

test("a trace is laid over a preset under its members, and takes a new member", async () => {
  const page = await site.open();
  await drop(page, { "jobs.txt": JOBS });
  await page.getByLabel("Lay these over the open scenario").check();
  for (const account of ACCOUNTS) await page.getByRole("combobox", { name: account }).selectOption("birch");
  await open(page);
  assert.match(await drawing(page), /Capacity 192/);
  assert.match(linked(page), /name = "optics"\nparent = "birch"/);
  await page.getByRole("region", { name: "Settings" }).getByRole("button", { name: "Accounts" }).click();
  await button(page, "Add a member").click();
  await box(page, "Name").fill("newcomer");
  await page.getByLabel("Demand like").selectOption("birch");
  await box(page, "Times").fill("1");
  await button(page, "Add").click();
  await settled(page);
  // Twice 1,400 GPU-hours of 192 x 168.
  assert.match(await page.getByRole("region", { name: "Result" }).locator("dl").innerText(), /\b(8|9|8\.\d)%/);
});

test("a change stays a change when a trace is laid over it", async () => {
  const page = await site.open();
  await box(page, "Age weight, typed").fill("777");
  await page.keyboard.press("Enter");
  await drop(page, { "jobs.txt": JOBS });
  await page.getByLabel("Lay these over the open scenario").check();
  await page.getByText("holds for the baseline and every proposal too").waitFor();
  await open(page);
  await page.getByRole("region", { name: "Trace" }).waitFor();
  assert.equal(await box(page, "Age weight, typed").inputValue(), "777");
  await button(page, "Reset all").click();
  assert.equal(await box(page, "Age weight, typed").inputValue(), "10,000");
  assert.equal(await page.getByRole("region", { name: "Trace" }).count(), 1);
});

test("columns that their names do not settle are mapped", async () => {
  const page = await site.open();
  await drop(page, { "jobs.csv": "who;queued;took;gpus\r\nann;03/01/2027 10:00;90;2\r\nbo;04/01/2027 11:00;30;1\r\n" });
  await page.getByText("no column gives the submit time").waitFor();
  for (const [field, choice] of [["submit", "queued"], ["elapsed", "took"], ["elapsed is in", "minutes"], ["dates", "day-first"]]) {
    await page.getByRole("combobox", { name: field, exact: true }).selectOption(choice);
  }
  await page.getByText("2 jobs, submitted from 2027-01-03T10:00:00 to 2027-01-04T11:00:00").waitFor();
  await open(page);
  assert.match(linked(page), /took:minutes/);
});

test("a long import shows progress and can be cancelled, and a bad file is named", async () => {
  const page = await site.open();
  await page.evaluate((jobs) => {
    const dataTransfer = new DataTransfer();
    const rows = new Blob([jobs.slice(jobs.indexOf("\n") + 1)]);
    dataTransfer.items.add(new File([jobs, ...Array(500).fill(rows)], "long.txt"));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
  }, JOBS);
  await page.waitForFunction(() => document.querySelector("dialog progress")?.value > 0);
  const closed = new Promise((resolve) => page.workers().forEach((worker) => worker.on("close", resolve)));
  await button(page, "Cancel").click();
  await closed;
  await drop(page, { "slurm.conf": "NodeName=n[1-999999999] CPUs=1\n" });
  assert.match(await page.getByRole("alert").innerText(), /slurm\.conf, line 1: .*20,?000/);
});

test("blocked storage is reported, and the trace still serves this visit", async () => {
  const page = await site.browser.newPage();
  await page.addInitScript(() => {
    for (const name of ["localStorage", "sessionStorage", "indexedDB"]) {
      Object.defineProperty(globalThis, name, { get: () => { throw new DOMException("blocked", "SecurityError"); } });
    }
  });
  await page.goto(site.address);
  await settled(page);
  await drop(page, CLUSTER);
  await open(page);
  await page.getByText("storage is blocked or full").waitFor();
  assert.match(await drawing(page), /Capacity 16/);
});

test("3,000 accounts make short lists with a search", async () => {
  const rows = Array.from({ length: 3000 }, (_, index) => `Account - 'lab${index}':Fairshare=${index + 1}\n`);
  const page = await imported({ "assoc.cfg": `Cluster - 'tern'\nParent - 'root'\n${rows.join("")}`, "nodes.conf": NODES });
  assert.equal(await page.getByRole("slider", { name: / share$/ }).count(), 24);
  assert.equal(await page.locator(".legend tbody tr").count(), 100);
  assert.ok(await button(page, "2,901 others").isVisible());
  await page.getByRole("region", { name: "Settings" }).getByRole("button", { name: "Accounts" }).click();
  await page.getByRole("region", { name: "Settings" }).getByRole("searchbox").fill("lab2718");
  assert.equal(await box(page, "lab2718 share, typed").inputValue(), "2,719");
});
