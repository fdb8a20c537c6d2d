// Imports 1,000,000 sacct rows into the built site. The targets are 5 s and 500 MB. Linux only.
import { createWriteStream, mkdirSync, readFileSync, statSync } from "node:fs";
import { pipeline } from "node:stream/promises";
import { fromMenu, sacct } from "../tests/browser/cluster.js";
import { openSite } from "../tests/browser/site.js";

const [ROWS, FILE] = [1_000_000, "target/bench/sacct.txt"];

/** @type {(id: number, field: string) => number} */
const megabytes = (id, field) =>
  Math.round(Number(readFileSync(`/proc/${id}/status`, "utf8").match(`${field}:\\s*(\\d+)`)?.[1]) / 1024);

mkdirSync("target/bench", { recursive: true });
await pipeline(sacct(ROWS, 364), createWriteStream(FILE));
const site = await openSite();
try {
  const page = await site.open();
  const browser = await site.browser.newBrowserCDPSession();
  /** The process that holds the page and its workers. */
  const renderer = async () => {
    const { processInfo } = await browser.send("SystemInfo.getProcessInfo");
    return processInfo.filter((it) => it.type === "renderer").toSorted((a, b) => b.cpuTime - a.cpuTime)[0];
  };
  await fromMenu(page, "Open or import");
  const stalls = await page.evaluateHandle(() => {
    const lengths = [0];
    new PerformanceObserver((list) => lengths.push(...list.getEntries().map((it) => it.duration))).observe({ type: "longtask" });
    return lengths;
  });
  const [before, start] = [await renderer(), performance.now()];
  const idle = megabytes(before.id, "VmRSS");
  await page.getByLabel("Choose files").setInputFiles(FILE);
  await page.getByText(`${ROWS} jobs, submitted`).waitFor({ timeout: 120_000 });
  console.table({
    "file, MB": Math.round(statSync(FILE).size / 2 ** 20),
    seconds: Math.round(performance.now() - start) / 1000,
    "CPU seconds": Number(((await renderer()).cpuTime - before.cpuTime).toFixed(2)),
    "the page before, MB": idle,
    "peak of the page and its workers, MB": megabytes(before.id, "VmHWM"),
    "longest task on the page (0 if under 50), ms": Math.max(...(await stalls.jsonValue())),
  });
} finally {
  await site.close();
}
