// tests/analysis/lessons.rs checks every goal; these check the pages around them.
import assert from "node:assert/strict";
import { appendFile, cp, readdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { figureIn, openHost, type } from "./hosts.js";
import { openSite } from "./site.js";

const site = await openSite();
after(() => site.close());

test("a reader predicts, tries, and sees the goal ticked off", async () => {
  const page = await site.open();
  await page.goto(await page.getByRole("link", { name: "Learn" }).evaluate((link) => link.href));
  await page.getByRole("link", { name: "First come, first served" }).click();
  await page.getByRole("radio").first().check();
  const figure = await figureIn(page.locator("fairshare-explorer"));
  assert.match(await figure.getByRole("group", { name: "Goal" }).innerText(), /Try it/);
  assert.equal(await page.getByText("✓ The answer").isVisible(), false);
  await type(figure, "Fairshare weight", "50000");
  await figure.getByText("✓ Done").waitFor();
  await page.getByText("✓ The answer").waitFor();
  await page.getByText("The same jobs ran").waitFor();
});

test("every link to a lesson or a term leads somewhere", async () => {
  const page = await site.open();
  const links = () => page.locator('a[href^="?lesson="]').evaluateAll((all) => all.map((link) => link.getAttribute("href")));
  const wanted = await links();
  for (const tab of await page.locator(".controls > .tabs button").all()) {
    await tab.click();
    wanted.push(...(await links()));
  }
  assert.ok(wanted.includes("?lesson=glossary#half-life"));
  const offered = [];
  for (const file of (await readdir("www/lessons")).filter((name) => name.endsWith(".md"))) {
    const address = `?lesson=${file.slice(0, -3)}`;
    await page.goto(site.address + address);
    await page.locator(".lesson h1").waitFor();
    const ids = await page.locator(".lesson [id]").evaluateAll((all) => all.map((it) => it.id));
    offered.push(address, ...ids.map((id) => `${address}#${id}`));
    wanted.push(...(await links()));
  }
  assert.deepEqual(wanted.filter((link) => !offered.includes(link)), []);
});

test("a teacher adds a lesson to the built files, and its HTML stays text", async (t) => {
  const host = await openHost(t);
  await cp("dist", host.folder, { recursive: true });
  await appendFile(join(host.folder, "lessons/index.md"), "\n[Ours](ours.md)\n");
  await writeFile(join(host.folder, "lessons/ours.md"), [
    "# Ours", "<b id=raw>bold</b>", "", "```figure", "task: Empty it.", "preset: gvsu", "controls: Load", "goal: utilization < 50%", "```",
  ].join("\r\n"));
  const page = await site.browser.newPage();
  await page.goto(`${host.address}?lesson=index`);
  await page.getByRole("link", { name: "Ours" }).click();
  const figure = await figureIn(page.locator("fairshare-explorer"));
  await type(figure, "Load", "0.3");
  await figure.getByText("✓ Done").waitFor();
  assert.equal(await page.locator("#raw").count(), 0);
});

const COPIES = { "the site": site.address, "the single file": pathToFileURL("dist/fairshare-explorer.html").href };

for (const [copy, address] of Object.entries(COPIES)) {
  test(`looking up a word keeps the prediction and the settings: ${copy}`, async (t) => {
    const page = await site.browser.newPage();
    t.after(() => page.close());
    await page.goto(`${address}?lesson=half-life`);
    await page.getByRole("radio").last().check();
    const figure = await figureIn(page.locator("fairshare-explorer").first());
    await type(figure, "Half-life", "1");
    await figure.getByText("✓ Done").waitFor();
    for (const name of ["usage", "Glossary"]) {
      const [glossary] = await Promise.all([page.waitForEvent("popup"), page.getByRole("link", { name, exact: true }).click()]);
      await glossary.getByRole("heading", { name: "Glossary" }).waitFor();
      assert.deepEqual(await glossary.locator(".target").allInnerTexts(), name === "usage" ? ["Usage"] : []);
      assert.equal(await glossary.locator('a[href^="?lesson="][target]').count(), 0);
      await glossary.close();
    }
    assert.ok(await page.getByRole("radio").last().isChecked());
    assert.ok(await figure.getByText("✓ Done").isVisible());
  });

  test(`an unknown lesson says so and leads to the list: ${copy}`, async (t) => {
    const page = await site.browser.newPage();
    t.after(() => page.close());
    for (const name of ["nope", "half life"]) {
      await page.goto(`${address}?lesson=${name}`);
      await page.getByRole("heading", { name: "There is no such lesson" }).waitFor();
    }
    await page.getByRole("link", { name: "list of lessons" }).click();
    await page.getByRole("link", { name: "The half-life" }).waitFor();
  });
}

test("a lesson that the server fails to send is not called unknown", async (t) => {
  const page = await site.browser.newPage();
  t.after(() => page.close());
  await page.route(/half-life\.md/, (route) => route.fulfill({ status: 503 }));
  await page.goto(`${site.address}?lesson=half-life`);
  await page.getByText(/could not start: the server answered 503/).waitFor();
});
