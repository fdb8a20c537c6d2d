// Installs target/npm's tarball in an empty folder, as a user would.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdir, readFile, writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";
import { figureIn, openHost } from "../browser/hosts.js";

const FAIRSHARE = process.env.FAIRSHARE ?? "target/release/fairshare";
const native = (...words) => JSON.parse(execFileSync(FAIRSHARE, [...words, "--json"]));

const TRACE = ["JobID|User|Account|Submit|Elapsed|AllocTRES",
  "1|ada|alder|2027-01-04T00:00:00|02:00:00|cpu=1,gres/gpu=1,node=1",
  "2|ben|birch|2027-01-04T01:00:00|03:00:00|cpu=1,gres/gpu=2,node=1"].join("\n");

const PAGE = `import "fairshare-explorer/element";
import { change, compare, link, preset, simulate, type Effect } from "fairshare-explorer";
const scenario = change(preset("gvsu"), { PriorityWeightAge: 77 });
const figure = document.createElement("fairshare-explorer");
figure.setAttribute("controls", "PriorityWeightAge");
figure.setScenario(link(scenario));
figure.addEventListener("fairshare-result", ({ detail }) => {
  document.title = String(detail.figures.utilization === simulate(scenario).utilization);
});
document.body.append(figure);
export const effects = (): Effect[] => compare(scenario, scenario).effects;
// @ts-expect-error a scenario is wanted
export const wrong = () => simulate("gvsu");`;

test("the npm package", async (t) => {
  const host = await openHost(t);
  const write = (name, text) => writeFile(join(host.folder, name), text);
  const run = (command, ...words) => execFileSync(command, words, { cwd: host.folder, stdio: "inherit" });
  const tarball = (await readdir("target/npm")).find((name) => name.endsWith(".tgz"));
  await write("package.json", '{ "type": "module" }');
  run("npm", "install", "--offline", "--no-audit", "--no-fund", resolve("target/npm", tarball));
  await write("api.js", 'export * from "fairshare-explorer";');
  const { change, compare, importFiles, preset, presets, simulate } = await import(pathToFileURL(join(host.folder, "api.js")));

  await t.test("gives the command's numbers in Node", () => {
    for (const name of presets()) assert.deepEqual(change(preset(name), {}), preset(name));
    const run = simulate(preset("empire-ai"));
    assert.deepEqual(run.accounts, native("run").accounts);
    assert.equal(run.curves.in_use.length, 168);
    const { effects } = compare(preset("gvsu"), change(preset("gvsu"), { PriorityWeightFairshare: 0 }), { seeds: 4 });
    assert.deepEqual(effects, native("compare", "--preset", "gvsu", "--set", "PriorityWeightFairshare=0", "--seeds", "4").effects);
  });

  await t.test("imports a trace", () => {
    const { scenario, trace, counts } = importFiles([{ name: "jobs.txt", content: TRACE }]);
    assert.equal(counts.jobs, 2);
    assert.deepEqual(simulate(scenario, {}, trace).accounts.map((it) => [it.name, it.gpu_hours]), [["alder", 2], ["birch", 6]]);
  });

  await t.test("takes a trace only with its own scenario", () => {
    const read = (options) => importFiles([{ name: "jobs.csv", content: "user,submit,took,gpus\nada,2027-01-04T00:00:00,60,1" }], options);
    const [seconds, minutes] = ["took:seconds", "took:minutes"].map((elapsed) => read({ columns: { elapsed } }));
    assert.equal(simulate(minutes.scenario, {}, minutes.trace).accounts[0].gpu_hours, 1);
    for (const [scenario, trace] of [[seconds.scenario, minutes.trace], [seconds.scenario], [preset("gvsu"), seconds.trace]]) {
      assert.throws(() => simulate(scenario, {}, trace), { message: /^trace: .*importFiles/ });
      assert.throws(() => compare(scenario, scenario, {}, trace), { message: /^trace: .*importFiles/ });
    }
  });

  await t.test("answers the question that a saved file asks", async () => {
    const file = "tests/fixtures/format-1-proposals.toml";
    const { scenario, agenda } = importFiles([{ name: file, content: await readFile(file) }]);
    const { effects } = compare(agenda.baseline, scenario, { seeds: 2, from_day: agenda.from_day });
    assert.deepEqual(effects, native("compare", file, "--seeds", "2").effects);
  });

  await t.test("takes undefined as absent", () => {
    const { summary, ...rest } = preset("gvsu");
    assert.ok(summary);
    assert.deepEqual(change({ ...rest, summary: undefined }, {}), rest);
  });

  await t.test("declares every field that it returns", async () => {
    const imported = importFiles([{ name: "jobs.txt", content: TRACE }]);
    const short = change(preset("gvsu"), { Days: 1 });
    const values = {
      Run: simulate(short, { points: 2 }),
      Comparison: compare(short, change(short, { GrpTRES: 1 }), { seeds: 2 }),
      Imported: { ...imported, scenario: short, trace: undefined },
    };
    const lines = Object.entries(values).map(([type, value]) => `(${JSON.stringify(value)}) satisfies import("fairshare-explorer").${type};`);
    await write("values.ts", lines.join("\n"));
    run(resolve("node_modules/.bin/tsc"), "--strict", "--noEmit", "--module", "nodenext", "values.ts");
  });

  await t.test("names the field of bad input", () => {
    const gvsu = preset("gvsu");
    const loop = { ...gvsu };
    loop.demand = loop;
    for (const [call, message] of [
      [() => preset("nowhere"), /^preset: /],
      [() => preset(), /^name: /],
      [() => simulate(loop), /^scenario.*: .*contain itself/],
      [() => simulate(JSON.stringify(gvsu)), /^scenario: .{1,80}$/],
      [() => simulate(gvsu, new Uint8Array(3)), /^options: .*trace/],
      [() => simulate({ ...gvsu, partitions: [{ name: "p", MaxTime: NaN }] }), /^scenario.partitions\[0\].MaxTime: .*finite/],
      [() => simulate({ ...gvsu, seed: 5n }), /^scenario.seed: .*BigInt/],
      [() => simulate({ ...gvsu, accounts: [{ name: "root", Fairshare: "20" }] }), /^scenario.accounts\[0\]: Fairshare/],
      [() => change(gvsu, new Map([["GrpTRES", 16]])), /^settings: .*Map/],
      [() => compare(gvsu, gvsu, { seeds: NaN }), /^options.seeds: /],
      [() => compare(gvsu, { ...gvsu, seed: 9 }), /^proposal: .*seed/],
      [() => simulate({ ...gvsu, dais: 3 }), /^scenario.dais: /],
      [() => simulate({ ...gvsu, days: 0 }), /^scenario: days/i],
      [() => simulate({ ...gvsu, nodes: [{ ...gvsu.nodes[0], count: "many" }] }), /^scenario.nodes\[0\].count: /],
      [() => simulate(gvsu, { points: NaN + "" }), /^options.points: /],
      [() => simulate(gvsu, {}, new Uint8Array(3)), /^trace: /],
      [() => change(gvsu, { PriorityWeightAge: -1 }), /^PriorityWeightAge: /],
      [() => compare(gvsu, gvsu, { seeds: 1 }), /^options.seeds: /],
      [() => importFiles([{ name: "slurm.conf" }]), /^files\[0\].content: /],
    ]) assert.throws(call, { name: "Error", message });
  });

  await t.test("type-checks, and shows the explorer in a Vite page", async (t) => {
    await write("main.ts", PAGE);
    await write("index.html", '<!doctype html><body><script type="module" src="./main.ts"></script>');
    run(resolve("node_modules/.bin/tsc"), "--strict", "--noEmit", "--module", "nodenext", "main.ts");
    run(resolve("node_modules/.bin/vite"), "build", "--base", "./", "--logLevel", "error");
    const browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
    t.after(() => browser.close());
    const page = await browser.newPage();
    await page.goto(`${host.address}dist/`);
    const figure = await figureIn(page.locator("fairshare-explorer"));
    assert.equal(await figure.getByRole("textbox").inputValue(), "77");
    await page.waitForFunction(() => document.title === "true");
  });
});
