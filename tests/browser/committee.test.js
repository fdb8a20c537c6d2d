import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { after, afterEach, test } from "node:test";
import { drop, fromMenu } from "./cluster.js";
import { drag, judged, openSite, settled } from "./site.js";

const site = await openSite();
after(() => site.close());
afterEach(() => Promise.all(site.browser.contexts().map((context) => context.close())));

const button = (page, name) => page.getByRole("button", { name, exact: true });
const box = (page, name) => page.getByRole("textbox", { name: `${name}, typed`, exact: true });
const pick = (page, name, label) => page.getByRole("combobox", { name, exact: true }).selectOption({ label });
const sentence = (page) => page.getByRole("region", { name: "Result" }).getByRole("status").innerText();
const drawing = (page) => page.getByRole("figure", { name: "Utilization", exact: true }).locator(".drawing").innerHTML();
const cells = (table) => table.locator("tbody tr").evaluateAll((rows) => rows.map((row) => [...row.cells].map((it) => it.textContent)));
const fairshare = (...words) => execFileSync("target/release/fairshare", words, { maxBuffer: 2 ** 26 }).toString();
const trials = async (page) =>
  (await page.evaluate(() => globalThis.traffic.map((it) => it.request))).map((it) => JSON.parse(it).Trial).filter(Boolean);

async function open(view = "") {
  const page = await site.open(`#preset=empire-ai${view}`);
  page.setDefaultTimeout(120_000);
  return page;
}

async function type(page, name, text) {
  await box(page, name).fill(text);
  await box(page, name).press("Enter");
  await settled(page);
}

async function savedSvg(page, chart) {
  await chart.getByRole("button", { name: /^Table and downloads/ }).click();
  const [download] = await Promise.all([page.waitForEvent("download"), button(page, "Download SVG").click()]);
  await page.keyboard.press("Escape");
  return readFileSync(await download.path(), "utf8");
}

async function link(page) {
  await page.waitForTimeout(300);
  return new URL(page.url()).hash;
}

test("the page and fairshare compare give the same numbers", async () => {
  const page = await open("&drawer=gains");
  await type(page, "GPU ceiling", "48");
  await judged(page);
  const printed = fairshare("compare", "--set", "GrpTRES=48");
  assert.ok(printed.includes(`\n${await sentence(page)}\n`));
  assert.equal(fairshare("compare", await link(page)), printed);
  const lines = printed.replace(/ +/g, " ");
  for (const figure of ["Mean wait", "1-in-20 wait", "GPU-hours"]) {
    await button(page, figure).click();
    const accounts = (await cells(page.getByRole("table", { name: "Account", exact: true }))).slice(0, 10);
    const sizes = await cells(page.getByRole("table", { name: "Job size" }));
    assert.ok(accounts.length === 10 && sizes.length > 2);
    for (const row of [...accounts, ...sizes]) assert.ok(lines.includes(row.join(" ").trim()), row.join(" "));
  }
  const shown = await page.locator(".summary dd.note").nth(1).textContent();
  assert.ok(lines.includes(shown.replace(/^(no clear change|[+-][\d.]+ [a-z]+)/, "")), shown);
});

test("nothing is claimed until all pairs are in, and a run can be stopped and taken up again", async () => {
  const page = await open("&seeds=128");
  assert.doesNotMatch(await drawing(page), /stroke-dasharray="50 40"/);
  await type(page, "Fairshare weight", "0");
  await page.waitForFunction(() => document.querySelector(".grounds progress")?.value > 0);
  assert.equal(await sentence(page), "Comparing with the baseline over 128 simulated weeks…");
  await button(page, "Stop").click();
  assert.match(await sentence(page), /no verdict/);
  assert.equal(await page.locator(".summary .change").count(), 0);
  assert.match(await drawing(page), /stroke-dasharray="50 40"/);
  assert.doesNotMatch(await drawing(page), /fill-opacity="0.18"/);
  const sent = (await trials(page)).length;
  await page.waitForTimeout(500);
  assert.ok(sent < 256 && (await trials(page)).length === sent);
  await button(page, "Go on").click();
  await judged(page);
  assert.match(await sentence(page), /waits .* longer/);
  assert.match(await drawing(page), /fill-opacity="0.18"/);
  assert.equal(await page.locator(".summary .change").count(), 4);
  await drag(page, "Age weight", { from: 0.5, to: 0.6, moves: 1, release: false });
  assert.match(await sentence(page), /^Comparing/);
});

test("the baseline is run once, and more seeds add only the new ones", async () => {
  const page = await open("&seeds=8");
  await page.waitForFunction(() => globalThis.traffic.filter((it) => it.answer?.includes("Summary")).length === 8);
  await button(page, "Compare").click();
  for (const weight of ["1", "2"]) {
    await type(page, "Age weight", weight);
    await judged(page);
  }
  assert.equal((await trials(page)).length, 3 * 8);
  await pick(page, "Paired runs", "32");
  await page.getByText("Over 32 simulated weeks of the assumed").waitFor();
  assert.equal((await trials(page)).length, 3 * 8 + 2 * 24);
  await button(page, "Reset all").click();
  await button(page, "Another week").click();
  await settled(page);
  assert.match(await sentence(page), /waits longest/);
});

test("each change alone, and other demand in one click", async () => {
  const page = await open("&seeds=6");
  await type(page, "GPU ceiling", "48");
  await type(page, "Half-life", "1");
  await button(page, "Try ±20% demand").click();
  const printed = fairshare("compare", await link(page), "--seeds", "6", "--each-alone", "--other-demand");
  for (const name of ["Each change alone", "If demand differs"]) {
    await page.getByRole("region", { name }).waitFor();
    const lines = await page.getByRole("region", { name }).getByRole("listitem").allInnerTexts();
    assert.equal(lines.length, 2);
    for (const line of lines) assert.ok(printed.includes(line), line);
  }
});

test("a change from a chosen day leaves the days before it as they were", async () => {
  const page = await open("&seeds=4&drawer=gains");
  await type(page, "GPU ceiling", "24");
  await pick(page, "The change applies", "from day 4");
  await page.getByRole("region", { name: "Result" }).getByText("from the start of day 4").waitFor();
  assert.ok(fairshare("compare", "--set", "GrpTRES=24", "--from-day", "4", "--seeds", "4").includes(await sentence(page)));
  const answers = await page.evaluate(() => globalThis.traffic.map((it) => JSON.parse(it.answer ?? "{}").Ok));
  const before = answers[0].Curves.in_use;
  const during = answers.map((it) => it?.Summary?.curves?.in_use).find((it) => it?.length === before.length);
  assert.deepEqual(during.slice(0, 3 * 24), before.slice(0, 3 * 24));
  assert.notDeepEqual(during, before);
  // The most that one account holds is over the new ceiling on the third day, and not on the last.
  await button(page, "Watch").click();
  const held = async (minutes) => {
    await page.getByRole("slider", { name: "Playhead" }).fill(String(minutes));
    await settled(page);
    const owners = (await page.locator(".picture title").allTextContents()).flatMap((it) => it.match(/, \w+$/) ?? []);
    return Math.max(...owners.map((owner) => owners.filter((it) => it === owner).length));
  };
  const [early, late] = [await held(2.5 * 1440), await held(6.9 * 1440)];
  assert.ok(early > 24 && late > 0 && late <= 24, `${early}, then ${late}`);
  await page.getByRole("figure", { name: "Utilization", exact: true }).locator(".plot").press("+");
  await page.waitForFunction(
    (points) => globalThis.traffic.some((it) => JSON.parse(it.answer ?? "{}").Ok?.Summary?.curves?.in_use.length > points),
    during.length,
  );
});

test("proposals are named, set side by side, pinned, and travel in the link", async () => {
  let page = await open("&seeds=4&drawer=proposals");
  for (const [index, ceiling] of ["48", "64"].entries()) {
    await type(page, "GPU ceiling", ceiling);
    await button(page, "Keep as a proposal").click();
    await page.getByText(`Proposal ${index + 1}`, { exact: true }).last().waitFor();
    await page.getByLabel(`Name of proposal ${index + 1}`).fill(`<b>${ceiling}`);
    // Results that arrive meanwhile must leave the typing alone.
    await page.getByRole("list", { name: "Verdicts" }).locator("p").nth(index).waitFor();
    await page.keyboard.press("Enter");
  }
  page = await site.open(await link(page));
  page.setDefaultTimeout(120_000);
  const verdicts = page.getByRole("list", { name: "Verdicts" }).locator("p");
  await verdicts.nth(1).waitFor();
  assert.deepEqual(await page.locator(".sides thead th").allInnerTexts(), ["Baseline", "<b>48", "<b>64"]);
  assert.match(await savedSvg(page, page.locator(".sides")), /proposals against Baseline[^]*&lt;b&gt;48[^]*&lt;b&gt;64/);
  await pick(page, "Compare with", "<b>48");
  await page.getByText("GPU ceiling: 48 GPUs to 64 GPUs").waitFor();
  const against = fairshare("import", "--set", "GrpTRES=48", "--link").trim();
  const printed = fairshare("compare", "--set", "GrpTRES=64", "--against", against, "--seeds", "4");
  assert.ok(printed.includes(await verdicts.nth(1).innerText()));
  await button(page, "Pin as the baseline").click();
  await button(page, "Open Earlier baseline").click();
  await link(page);
  await page.reload();
  await button(page, "Reset GPU ceiling to 64").waitFor();
  await button(page, "Remove <b>48").click();
  await button(page, "Undo").click();
  assert.equal(await page.locator(".shelf li").count(), 3);
  await page.getByLabel("Add a link as a proposal").fill(`${site.address}#preset=gvsu`);
  await page.keyboard.press("Enter");
  await button(page, "Open From a link").waitFor();
});

test("a proposal comes from a file, and one that cannot be judged does not stop the next", async () => {
  const page = await open("&seeds=2&drawer=gains");
  await type(page, "GPU ceiling", "48");
  await pick(page, "The change applies", "from day 2");
  await button(page, "Proposals").click();
  const add = (name, text) => page.getByLabel("Add a file").setInputFiles({ name, mimeType: "text/plain", buffer: Buffer.from(text) });
  await add("notes.txt", "Nothing to see.");
  assert.match(await page.getByRole("alert").innerText(), /notes\.txt/);
  await add("other.toml", readFileSync("www/lessons/two-labs.toml"));
  const verdicts = page.getByRole("list", { name: "Verdicts" }).getByRole("listitem");
  await verdicts.nth(1).waitFor();
  assert.match(await verdicts.nth(0).innerText(), /^other.*cannot alter the demand/s);
  assert.match(await verdicts.nth(1).innerText(), /^Current settings GPU ceiling: 96 GPUs to 48 GPUs/);
  assert.match((await cells(page.locator(".sides")))[0].join("|"), /^Utilization\|[\d.]+%\|–\|[\d.]+%/);
});

test("an account below the top level has its band", async () => {
  const page = await site.open("#preset=paice-tamia&seeds=2&under=chairs");
  await type(page, "Age weight", "0");
  await page.locator(".legend tbody button[aria-pressed]").first().click();
  await judged(page);
  await page.getByRole("figure", { name: "Fairshare" }).getByRole("button", { name: /^Table and downloads/ }).click();
  assert.match(await page.getByRole("dialog").locator("thead").innerText(), /aip-.*band/);
});

test("a sweep gives curves and heat maps whose points can be adopted", async () => {
  const page = await open("&seeds=3&drawer=sweep");
  await page.getByLabel("GPU ceiling from").fill("lots");
  await button(page, "Run the sweep").click();
  assert.match(await page.getByRole("alert").innerText(), /"lots" is not a whole number/);
  await page.getByLabel("GPU ceiling from").fill("48");
  await button(page, "Run the sweep").click();
  const alder = page.getByRole("region", { name: "alder" });
  await alder.getByRole("button", { name: /^Adopt GPU ceiling 192/ }).waitFor();
  await alder.getByRole("button", { name: /^Adopt GPU ceiling 72/ }).click();
  assert.equal(await box(page, "GPU ceiling").inputValue(), "72");
  assert.equal(await alder.getByRole("button", { name: /^Adopt/ }).count(), 7);
  assert.match(await savedSvg(page, alder), /<polygon.*<polyline.*>GPU ceiling</);
  await pick(page, "and", "Age weight");
  await pick(page, "of", "the whole cluster");
  await button(page, "Run the sweep").click();
  await page.locator(".heat button").nth(24).waitFor();
  const heatMap = await savedSvg(page, page.locator(".multiples"));
  for (const cell of await page.locator(".heat button").allTextContents()) assert.ok(heatMap.includes(`>${cell.replace("!", " !")}<`), cell);
  await page.getByRole("button", { name: /^Adopt GPU ceiling 120, Age weight 0:/ }).click();
  assert.deepEqual([await box(page, "GPU ceiling").inputValue(), await box(page, "Age weight").inputValue()], ["120", "0"]);
  await button(page, "Undo").click();
  assert.equal(await box(page, "GPU ceiling").inputValue(), "72");
});

test("the ranking of settings is that of fairshare sweep", async () => {
  const page = await open("&seeds=3&drawer=ranking");
  await pick(page, "of", "alder");
  await button(page, "Rank the settings").click();
  await page.getByRole("progressbar", { name: "Runs done" }).waitFor();
  await page.getByRole("progressbar", { name: "Runs done" }).waitFor({ state: "detached" });
  const printed = fairshare("sweep", "--rank", "--figure", "mean_wait:alder", "--seeds", "3").replace(/ +/g, " ");
  const rows = await cells(page.getByRole("table", { name: "Setting" }));
  const lines = printed.split("\n").filter((line) => line.includes("="));
  assert.equal(rows.length, lines.length);
  rows.forEach((row, index) => assert.ok(lines[index].includes(row.slice(1, 5).join(" ")), lines[index]));
  await page.getByRole("button", { name: /^Adopt/ }).first().click();
  assert.ok(await button(page, "Undo").isEnabled());
});

test("the brief is that of fairshare report, and its link opens the same verdict", async () => {
  const page = await open("&seeds=4");
  await type(page, "GPU ceiling", "48");
  await judged(page);
  await fromMenu(page, "Committee brief");
  const [download] = await Promise.all([page.waitForEvent("download"), button(page, "Save the brief").click()]);
  const html = readFileSync(await download.path(), "utf8");
  assert.equal(html.trim(), fairshare("report", "--set", "GrpTRES=48", "--seeds", "4", "--address", site.address).trim());
  const copy = await site.open(html.match(/(#[^"]+)">the proposal/)[1]);
  await judged(copy);
  assert.equal(await sentence(copy), await sentence(page));
});

test("the presentation fits a projector, and keys flip between proposals", async () => {
  const page = await open("&seeds=4&drawer=proposals");
  await page.setViewportSize({ width: 1280, height: 720 });
  await type(page, "GPU ceiling", "48");
  await button(page, "Keep as a proposal").click();
  await type(page, "GPU ceiling", "64");
  await judged(page);
  await fromMenu(page, "Present");
  const dialog = page.getByRole("dialog");
  assert.equal(await dialog.locator(".body").evaluate((it) => it.scrollHeight - it.clientHeight), 0);
  for (const [key, ceiling] of [["b", "96"], ["b", "64"], ["ArrowLeft", "48"], ["PageDown", "64"], ["ArrowRight", "96"]]) {
    await page.keyboard.press(key);
    await dialog.locator(`[aria-label="GPU ceiling"][aria-valuetext="${ceiling} GPUs"]`).waitFor({ timeout: 30_000 });
  }
  await button(dialog, "Choose sliders").click();
  await pick(dialog, "First", "Age weight");
  await pick(dialog, "Fourth", "none");
  assert.equal(await dialog.getByRole("slider").count(), 3);
  assert.match(await link(page), /slider=PriorityWeightAge/);
});

test("a cluster guessed from a trace gets no verdict until it is confirmed", async () => {
  const job = (index) => `${index + 1} ${index * 3000} 0 20000 8 -1 -1 8 20000 -1 1 ${index % 4} ${index % 2} -1 1 1 -1 -1`;
  const jobs = `; MaxProcs: 64\n${Array.from({ length: 1000 }, (_, index) => job(index)).join("\n")}\n`;
  const page = await open();
  await drop(page, { "jobs.swf": jobs });
  await button(page, "Open").click();
  await button(page, "Give the real capacity").waitFor();
  await type(page, "Age weight", "0");
  await page.getByText("No verdict yet").waitFor();
  assert.equal(await page.locator(".summary .change").count(), 0);
  await button(page, "Give the real capacity").click();
  await button(page, "This is the real cluster").click();
  await type(page, "Age weight", "5");
  await judged(page);
  assert.match(await page.locator(".grounds").innerText(), /^Over (the trace's \d weeks|32 replays of the trace.*this one period)/);
});

test("a slow period shows progress and can be cancelled, and new input does not wait for it", async () => {
  const page = await open();
  const before = await drawing(page);
  // The first worker never answers again, as if its run were very long.
  await page.evaluate(() => (globalThis.traffic[0].worker.postMessage = () => {}));
  await box(page, "Age weight").fill("1");
  await box(page, "Age weight").press("Enter");
  await page.getByRole("progressbar", { name: "Simulating" }).waitFor();
  await button(page, "Cancel the change").click();
  assert.equal(await drawing(page), before);
  await type(page, "GPU ceiling", "48");
  assert.match(await drawing(page), /Ceiling per account 48/);
});

test("killed jobs have a table, and their long verdict leaves the chart clear", async () => {
  const page = await open("&view=gains");
  await page.setViewportSize({ width: 1280, height: 700 });
  const conf = `PreemptType=preempt/partition_prio
PreemptMode=REQUEUE
NodeName=n CPUs=8 RealMemory=8000 Gres=gpu:8
PartitionName=low Nodes=n Default=YES
PartitionName=high Nodes=n PriorityTier=2`;
  const jobs = `JobID|User|Account|Partition|Submit|Start|Elapsed|Timelimit|AllocTRES
1|ann|lab|low|2027-01-07T03:00:00|2027-01-07T03:00:00|10:00:00|12:00:00|cpu=8,gres/gpu=8,node=1
2|bob|core|high|2027-01-07T07:00:00|2027-01-07T13:00:00|01:00:00|02:00:00|cpu=8,gres/gpu=8,node=1`;
  await drop(page, { "slurm.conf": conf, "jobs.txt": jobs });
  await button(page, "Open").click();
  await button(page, "Policy").click();
  await button(page, "Scheduler and preemption").click();
  await button(page, "cancel").click();
  await button(page, "Who gains?").click();
  assert.match(await sentence(page), /^Jobs killed rise from 0 to 1.0 a run. They rise most for lab\./);
  await button(page, "Jobs killed").click();
  assert.deepEqual((await cells(page.getByRole("table", { name: "Account", exact: true })))[0].slice(0, 3), ["lab", "0", "1.0"]);
  const grounds = await page.locator(".grounds").boundingBox();
  assert.ok(grounds.y + grounds.height <= (await page.locator(".charts").boundingBox()).y);
});
