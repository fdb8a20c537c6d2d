// Each edge of the model, through every view: a true answer or a clear message, never NaN or a blank.
import assert from "node:assert/strict";
import { after, afterEach, test } from "node:test";
import { CONF, NODES, drop, fromMenu, sacct } from "./cluster.js";
import { type, visitEach } from "./hosts.js";
import { judged, openSite, settled } from "./site.js";

const site = await openSite();
after(() => site.close());
afterEach(() => Promise.all(site.browser.contexts().map((context) => context.close())));

const button = (page, name) => page.getByRole("button", { name, exact: true });

function scenario({ labs = ["alder", "birch"], own = "", load = 1, weight = 50000, gpus = 8, nodes = 2 }) {
  const hours = gpus ? "gpu_hours = 1100" : "cpu_hours = 4000";
  const lab = (name, id) =>
    `{ name = "${name}", parent = "root", ${own} users = [{ name = "${name}-1" }], demand = { id = ${id + 1}, users = 1, ${hours} } },`;
  return {
    "edge.toml": `format = 1
      name = "Edge"
      warm_up_days = 2
      nodes = [{ name = "n", count = ${nodes}, cpus = 32, memory_mib = 1024000, gpus = ${gpus} }]
      partitions = [{ name = "all", Default = true, MaxTime = "2-0" }]
      defaults = { DefMem = { PerCPU = 4000 } }
      accounts = [{ name = "root" }, ${labs.map(lab).join("")}]
      priority = { PriorityWeightFairshare = ${weight}, PriorityWeightAge = ${weight}, PriorityWeightJobSize = 0 }
      demand = { load = ${load}, kinds = [{ name = "small", largest = 4, ${gpus ? "" : "cpu_only = true,"} routes = [{ up_to = "08:00:00" }] }] }`,
  };
}

const JOBS = [...sacct(700, 7)].join("");
const TOO_LARGE = JOBS.replace(/^(350\|.*)$/m, (row) => row.replaceAll("gres/gpu=1", "gres/gpu=99"));

// The files, what the first sentence must say, and the change that is then judged.
const EDGES = {
  "no jobs": [scenario({ load: 0 }), /No job is submitted/],
  "one user": [scenario({ labs: ["alder"] }), /wait/],
  "all shares zero": [scenario({ own: "Fairshare = 0," }), /wait/],
  "all weights zero": [scenario({ weight: 0 }), /wait/],
  "a ceiling of zero": [scenario({}), /wait/, ["GPU ceiling", "0", /never start/]],
  "ten times the capacity in demand": [scenario({ load: 10 }), /backlog grows without end/],
  "one GPU": [scenario({ nodes: 1, gpus: 1, load: 0.05 }), /wait/],
  "a cluster with no GPUs": [scenario({ gpus: 0 }), /wait/],
  "a trace with a job that fits nowhere": [{ "slurm.conf": CONF, "nodes.conf": NODES, "jobs.txt": TOO_LARGE }, /never start/],
};

async function assertSound(page, where) {
  await settled(page);
  await page.locator(".drawer progress").first().waitFor({ state: "detached" });
  assert.doesNotMatch(await page.locator("#app").innerHTML(), /.{0,80}\b(NaN|undefined|Infinity|-?inf%).{0,40}/, where);
  const blanks = await page.locator(".view, .view .side, .view .picture, .view tbody").evaluateAll((parts) =>
    parts.filter((it) => !it.textContent.trim()).map((it) => it.outerHTML),
  );
  assert.deepEqual(blanks, [], where);
}

for (const [edge, [files, sentence, [label, value, verdict] = ["Half-life", "1", /\w/]]] of Object.entries(EDGES)) {
  test(edge, async () => {
    const page = await site.open("#preset=gvsu");
    page.setDefaultTimeout(120_000);
    const errors = [];
    page.on("pageerror", (error) => errors.push(error.message));
    await drop(page, files);
    if (files["jobs.txt"]) await button(page, "Open").click();
    await page.waitForURL(/#v=/);
    await page.evaluate(() => (location.hash += "&seeds=2"));
    await assertSound(page, "the first screen");
    const status = page.getByRole("region", { name: "Result" }).getByRole("status");
    assert.match(await status.innerText(), sentence);
    await type(page, label, value);
    await judged(page);
    assert.match(await status.innerText(), verdict);

    await visitEach(page.locator(".charts figure .segments button"), (chart) => assertSound(page, chart));
    const inspect = async (view) => {
      await visitEach(page.locator(".view").getByRole("button", { name: /^(Run the sweep|Rank the settings)$/ }), () => {});
      await assertSound(page, view);
    };
    await visitEach(page.locator(".drawer > .bar > .tabs button"), async (tab) => {
      await inspect(tab);
      await visitEach(page.locator(".drawer > .bar > .segments button:not(:first-child)"), inspect);
    });
    await fromMenu(page, "Committee brief");
    assert.doesNotMatch(await page.locator("iframe.brief").getAttribute("srcdoc"), /\b(NaN|inf)\b/);
    assert.deepEqual(errors, []);
  });
}
