import assert from "node:assert/strict";
import { after, afterEach, test } from "node:test";
import { fromMenu } from "./cluster.js";
import { openSite, settled } from "./site.js";

const site = await openSite();
after(() => site.close());
afterEach(() => Promise.all(site.browser.contexts().map((context) => context.close())));

const settings = (page) => page.getByRole("region", { name: "Settings" });
const box = (page, name) => page.getByRole("textbox", { name, exact: true });
const drawing = (page) => page.getByRole("figure", { name: "Utilization", exact: true }).locator(".drawing").innerHTML();

async function press(page, ...names) {
  for (const name of names) await settings(page).getByRole("button", { name, exact: true }).click();
}

async function type(page, name, text) {
  await box(page, name).fill(text);
  await box(page, name).press("Enter");
}

async function exported(page) {
  await fromMenu(page, "Export to Slurm");
  return page.getByRole("dialog").innerText();
}

test("policy, limits and billing are edited, and exported for Slurm", async () => {
  const page = await site.open();
  await press(page, "Policy", "Priority and algorithm", "classic", "Weights of resources", "Priority flags");
  await type(page, "Weight of gres/gpu, typed", "2000");
  await page.getByLabel("ACCRUE_ALWAYS").check();
  await press(page, "Scheduler and preemption", "More scheduler parameters", "QOS and per-user limits", "All limits");
  await type(page, "Starts per backfill pass", "50");
  await page.getByLabel("Add a limit").selectOption({ label: "GrpJobs: Running jobs of all together" });
  await type(page, "Running jobs of all together", "90");
  await press(page, "Remove MaxJobsPU", "Cluster", "Partitions and their billing", "Billing weights");
  await page.getByRole("textbox", { name: /^Billing weight .*h200/ }).fill("20");
  await page.keyboard.press("Enter");
  const text = await exported(page);
  for (const line of [/PriorityWeightTRES=gres\/gpu=2000/i, /NO_FAIR_TREE/, /ACCRUE_ALWAYS/, /bf_max_job_start=50/, /GrpJobs=90/, /MaxJobs\w*=-1/, /h200=20/]) {
    assert.match(text, line);
  }
});

test("four more nodes are bought, and a bad value loses nothing", async () => {
  const page = await site.open();
  await press(page, "Cluster");
  await page.getByLabel("Node group").selectOption("h200");
  await type(page, "Add a copy of h200: name", "bought");
  await type(page, "bought nodes, typed", "4");
  await settled(page);
  assert.match(await drawing(page), /Capacity 224/);
  await press(page, "Other settings");
  await type(page, "Name", "h100");
  assert.match(await page.getByRole("alert").innerText(), /used twice/);
  await press(page, "Remove bought");
  await settled(page);
  assert.match(await drawing(page), /Capacity 192/);
});

test("a member is added, and accounts are renamed, moved and removed", async () => {
  const page = await site.open();
  const rows = page.locator(".legend tbody tr");
  await press(page, "Accounts", "Add a member");
  await type(page, "Name", "alder");
  assert.match(await page.getByRole("alert").innerText(), /another account has that name/);
  await box(page, "Ceiling").fill("24");
  await type(page, "Name", "newcomer");
  await settled(page);
  assert.equal(await rows.count(), 11);
  assert.equal(await box(page, "newcomer ceiling, typed").inputValue(), "24");
  await press(page, "Name, place and QOS");
  await type(page, "Name", "guest");
  await type(page, "Below", "birch");
  await settled(page);
  assert.equal(await rows.count(), 10);
  assert.match(await exported(page), /add account.*guest.*birch/);
  await page.keyboard.press("Escape");
  await press(page, "Remove guest");
  assert.match(await exported(page), /No Slurm setting differs/);
});

test("demand, its history and its events change the week", async () => {
  const page = await site.open();
  const seen = new Set([await drawing(page)]);
  await press(page, "Demand", "One account's demand and history", "Events");
  for (const change of [() => type(page, "alder last month, typed", "4"), () => press(page, "Add a node outage"), () => type(page, "Nodes down", "1"), () => type(page, "Days shown, typed", "3")]) {
    await change();
    await settled(page);
    seen.add(await drawing(page));
  }
  assert.equal(seen.size, 5);
});

test("PAICE says what one project gets, and Kempner's ceiling is its real cap", async () => {
  const page = await site.open("#preset=paice-tamia");
  await press(page, "Accounts", "flat");
  await type(page, "chairs projects, typed", "30");
  assert.match(await page.getByRole("table", { name: "What one project gets" }).innerText(), /chairs\s+1\.50%/);
  await page.getByRole("combobox", { name: "Preset" }).selectOption("kempner");
  await press(page, "Main");
  assert.equal(await box(page, "GPU ceiling, typed").inputValue(), "96");
  await type(page, "GPU ceiling, typed", "64");
  assert.match(await exported(page), /modify qos.*caps.*gres\/gpu=64/);
});

test("two tabs keep their own work, and a closed tab's can be opened", async () => {
  const context = await site.browser.newContext();
  const [one, other] = [await context.newPage(), await context.newPage()];
  for (const [page, weight] of [[one, "111"], [other, "222"]]) {
    await page.goto(site.address);
    await type(page, "Age weight, typed", weight);
    await page.waitForURL(/#v=/);
  }
  await one.reload();
  assert.equal(await box(one, "Age weight, typed").inputValue(), "111");
  const before = one.url();
  await type(one, "Age weight, typed", "333");
  await one.waitForURL((url) => url.href !== before);
  await other.close();
  await one.evaluate(() => localStorage.setItem("fairshare.work.1.damaged", "{"));
  await fromMenu(one, "Work kept in this browser");
  const kept = one.getByRole("dialog").getByRole("button", { name: /^Open / });
  assert.equal(await kept.count(), 2);
  await kept.last().click();
  assert.equal(await box(one, "Age weight, typed").inputValue(), "222");
  await one.getByRole("button", { name: "Undo" }).click();
  assert.equal(await box(one, "Age weight, typed").inputValue(), "333");
});

test("full storage is reported, and the address still holds the work", async () => {
  const page = await site.open();
  await page.evaluate(() => {
    for (let size = 2 ** 23; size; size >>= 1) {
      try {
        localStorage.setItem(`${size}`, "x".repeat(size));
      } catch {
        continue;
      }
    }
  });
  await type(page, "Age weight, typed", "111");
  await page.getByText("storage is blocked or full").waitFor();
  await type(page, "Job size weight, typed", "1");
  assert.ok(await page.getByText("storage is blocked or full").isVisible());
  await page.reload();
  assert.equal(await box(page, "Age weight, typed").inputValue(), "111");
});
