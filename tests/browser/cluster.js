// A made-up cluster's files, and the ways to hand them to the page.

export const PASSWORD = "hunter2-secret";
export const USERS = ["qzalovelace", "qzbturing", "qzchopper"];
export const ACCOUNTS = ["optics", "genomics", "qzchopper-lab"];
const HEADER = "JobID|User|Account|Partition|QOS|Submit|Eligible|Start|End|Elapsed|Timelimit|ReqTRES|AllocTRES|State\n";

export const CONF = `ClusterName=tern
AccountingStoragePass=${PASSWORD}
PriorityType=priority/multifactor
PriorityWeightFairshare=7777
PriorityDecayHalfLife=3-0
Licenses=matlab:4
Include nodes.conf
`;
export const NODES = `NodeName=gpu[01-04] CPUs=32 RealMemory=256000 Gres=gpu:4
PartitionName=main Nodes=ALL Default=YES MaxTime=2-0
`;

/**
 * `sacct -P` rows from Monday 4 January 2027, in pieces. Each job waited 10 minutes and ran an hour.
 * @param {number} jobs
 * @param {number} days
 */
export function* sacct(jobs, days) {
  const stamp = (/** @type {number} */ seconds) => new Date(Date.UTC(2027, 0, 4, 0, 0, seconds)).toISOString().slice(0, 19);
  yield HEADER;
  for (let job = 0; job < jobs; job++) {
    const at = Math.floor((job * days * 86400) / jobs);
    const times = [at, at, at + 600, at + 4200].map(stamp).join("|");
    const tres = "billing=8,cpu=8,gres/gpu=1,mem=32G,node=1";
    yield `${job + 1}|${USERS[job % 3]}|${ACCOUNTS[job % 3]}|main|normal|${times}|01:00:00|02:00:00|${tres}|${tres}|COMPLETED\n`;
  }
}

/**
 * @param {import("playwright-core").Page} page
 * @param {string} item
 */
export async function fromMenu(page, item) {
  await page.getByRole("button", { name: "Menu", exact: true }).click();
  await page.getByRole("navigation", { name: "Menu" }).getByRole("button", { name: item }).click();
}

/**
 * @param {import("playwright-core").Page} page
 * @param {Record<string, string>} files texts by name
 */
export function drop(page, files) {
  return page.evaluate((files) => {
    const dataTransfer = new DataTransfer();
    for (const [name, text] of Object.entries(files)) dataTransfer.items.add(new File([text], name));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
  }, files);
}
