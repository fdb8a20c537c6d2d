// Names that look like markup or formulas stay text wherever they are shown or saved.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { drop } from "./cluster.js";
import { figureIn, openHost, openMenuItem, type, visitEach } from "./hosts.js";
import { judged, openSite, settled } from "./site.js";

const site = await openSite();
after(() => site.close());

// If it is ever read as markup, the document gains a <mark>, which the product never uses.
const odd = (start) => `${start}"'></script></title></style><mark>&amp;`;
const [CLUSTER, ACCOUNT, USER, GROUP, TYPE, PARTITION] = ["c", "=a", "@u", "n", "t", "p"].map((it) => JSON.stringify(odd(it)));
const FILE = `format = 1
name = ${CLUSTER}
summary = ${CLUSTER}
nodes = [{ name = ${GROUP}, count = 2, cpus = 32, memory_mib = 1024000, gpus = 8, gpu_type = ${TYPE} }]
partitions = [{ name = ${PARTITION}, Default = true, MaxTime = "2-0" }]
defaults = { DefMem = { PerCPU = 4000 } }
accounts = [
  { name = "root" },
  { name = ${ACCOUNT}, parent = "root", users = [{ name = ${USER} }], demand = { id = 1, users = 1, gpu_hours = 2000 } },
  { name = "b", parent = "root", users = [{ name = "b1" }], demand = { id = 2, users = 1, gpu_hours = 600 } },
]
priority = { PriorityWeightFairshare = 50000 }
demand = { kinds = [{ name = "small", largest = 4, routes = [{ up_to = "08:00:00" }] }] }`;

const button = (scope, name) => scope.getByRole("button", { name, exact: true });
const assertText = async (scope, where) => assert.equal(await scope.locator("mark").count(), 0, where);

async function saved(page, name) {
  const [download] = await Promise.all([page.waitForEvent("download"), button(page, name).click()]);
  return download;
}

const textOf = async (download) => readFileSync(await download.path(), "utf8");

/** The file as a file's reader sees it, or a failure if it is not well formed. */
async function wordsIn(page, text, kind) {
  const [faults, words] = await page.evaluate(([text, kind]) => {
    const parsed = new DOMParser().parseFromString(text, kind);
    return [parsed.querySelectorAll("mark, parsererror").length, parsed.documentElement.textContent];
  }, [text, kind]);
  assert.equal(faults, 0);
  return words;
}

async function checkDownloads(page, scope) {
  await visitEach(scope.getByRole("button", { name: /^Table and downloads/ }), async () => {
    await assertText(page, "a table");
    assert.ok((await wordsIn(page, await textOf(await saved(page, "Download SVG")), "image/svg+xml")).includes(odd("c")));
    assert.doesNotMatch(await textOf(await saved(page, "Download CSV")), /(^|,)"?[=@]/m);
    await page.keyboard.press("Escape");
  });
}

test("names stay text in the page, its files, the brief, a snippet and a saved copy", async (t) => {
  const first = await site.open();
  await drop(first, { "odd.toml": FILE });
  await first.waitForURL(/#v=/);
  await (await openMenuItem(first, "Save as a file")).getByLabel("Keep real names").check();
  await first.waitForTimeout(300);
  const page = await site.open(`${new URL(first.url()).hash}&seeds=2`);
  page.setDefaultTimeout(120_000);
  await (await openMenuItem(page, "Save as a file")).getByLabel("Keep real names").check();
  await page.keyboard.press("Escape");
  await type(page, `${odd("=a")} share`, "3");
  await judged(page);
  await button(page.locator(".legend"), odd("=a")).click();
  await button(page, "By GPU type").click();
  await checkDownloads(page, page.locator(".charts"));

  const inspect = async (view) => {
    await visitEach(button(page, "Run the sweep"), () => page.getByRole("button", { name: /^Adopt/ }).nth(13).waitFor());
    await settled(page);
    await assertText(page, view);
    await checkDownloads(page, page.locator(".drawer"));
  };
  await visitEach(page.locator(".drawer > .bar > .tabs button"), async (tab) => {
    await inspect(tab);
    await visitEach(page.locator(".drawer > .bar > .segments button:not(:first-child)"), inspect);
  });
  await visitEach(page.locator(".controls > .tabs button"), (tab) => assertText(page, tab));

  await openMenuItem(page, "Committee brief");
  assert.ok((await wordsIn(page, await textOf(await saved(page, "Save the brief")), "text/html")).includes(odd("=a")));
  await page.keyboard.press("Escape");

  const [share, host] = [await openMenuItem(page, "Share"), await openHost(t)];
  await button(share, "Embed").click();
  await share.getByLabel("First control").selectOption({ label: `${odd("=a")} share` });
  const snippets = await share.locator("pre").allTextContents();
  await button(share, "Offline copy").click();
  const copy = join(host.folder, "copy.html");
  await (await saved(page, "Save the copy")).saveAs(copy);

  await first.goto(`${host.address}copy.html`);
  await settled(first);
  await assertText(first, "the copy");
  assert.ok(await button(first.locator(".legend"), odd("=a")).isVisible());
  await first.setContent(snippets.join(""));
  const figure = await figureIn(first.locator("fairshare-explorer"));
  await Promise.all([assertText(first, "the host"), assertText(figure, "the figure")]);
  assert.ok(await figure.getByRole("slider", { name: `${odd("=a")} share` }).isVisible());
});
