// A figure's side of its messages. docs/embedding.md lists them; element.js is the other side.

/** @typedef {Record<string, string | undefined>} Fields */

const FIELDS = ["scenario", "set", "controls", "chart", "under", "goal", "task"];

/** @param {object} message */
export function tell(message) {
  if (parent !== window) parent.postMessage(message, "*");
}

/** @param {unknown} theme */
function setTheme(theme) {
  document.documentElement.style.colorScheme = theme === "light" || theme === "dark" ? theme : "";
}

/**
 * @param {(fields: Fields) => void} show
 * @param {(cause: string) => void} fail
 */
export function serveFigure(show, fail) {
  const address = new URLSearchParams(location.hash.slice(1));
  /** @type {Fields} */
  const fields = Object.fromEntries(address);
  setTheme(fields.theme);
  if (parent === window) {
    document.querySelector("#app")?.setAttribute("role", "main");
    document.body.insertAdjacentHTML("afterbegin", '<header class="unseen"><h1>Fairshare Explorer figure</h1></header>');
  }
  if (address.has("preset") || address.has("v")) fields.scenario = location.href;
  if (address.get("figure") !== "wait") show(fields);

  addEventListener("message", ({ source, data }) => {
    if (source !== parent) return;
    if (data?.type === "fairshare:theme") setTheme(data.theme);
    if (data?.type === "fairshare:fail") fail(String(data.message));
    if (data?.type !== "fairshare:set") return;
    const names = FIELDS.filter((name) => name in data);
    const wrong = names.find((name) => typeof (data[name] ?? "") !== "string");
    if (wrong) return fail(`${wrong}: must be text`);
    for (const name of names) fields[name] = data[name];
    show(fields);
  });
  const report = () => tell({ type: "fairshare:height", height: Math.ceil(document.body.getBoundingClientRect().height) });
  new ResizeObserver(report).observe(document.body);
  tell({ type: "fairshare:ready" });
}
