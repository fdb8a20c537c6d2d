// Trunk runs this on each build before it is put in place. It adds the scripts, the lessons, the
// service worker and the single offline file.
import { createHash } from "node:crypto";
import { cp, readFile, readdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { build } from "esbuild";
import { pack } from "../www/pack.js";

const folder = process.env.TRUNK_STAGING_DIR ?? "";
const read = (/** @type {string} */ name) => readFile(join(folder, name));
/** @type {(name: string, text: string) => Promise<void>} */
const write = (name, text) => writeFile(join(folder, name), text);

/** @param {(string | Buffer)[]} parts */
function hash(...parts) {
  return parts.reduce((sum, part) => sum.update(part), createHash("sha256")).digest("hex").slice(0, 16);
}

/**
 * @param {string} name
 * @param {import("esbuild").BuildOptions} options
 */
async function bundle(name, options = {}) {
  const built = await build({ entryPoints: [`www/${name}.js`], bundle: true, minify: true, ...options, write: false });
  return built.outputFiles[0].text;
}

const built = await readdir(folder);
const [bindings, wasm] = [/^app-.*\.js$/, /^app-.*\.wasm$/].map((pattern) => built.find((name) => pattern.test(name)) ?? "");
const readerSource = await bundle("reader", { globalName: "fairshareReader" });
const reader = `reader-${hash(readerSource)}.js`;
await write(reader, readerSource);
await write("fairshare-explorer.js", await bundle("embed"));
await cp("www/lessons", join(folder, "lessons"), { recursive: true });
const lessons = (await readdir("www/lessons")).sort().map((name) => `lessons/${name}`);

const files = [bindings, wasm, reader, ...lessons];
const page = String(await read("index.html")).replace(/(<\/body>)?\s*(<\/html>)?\s*$/, "");
const id = hash(page, await bundle("loader"), ...(await Promise.all(files.map(read))));
const define = { RELEASE: JSON.stringify({ id, bindings, wasm, reader, lessons }) };
const html = `${page}<script>${await bundle("loader", { define })}</script></body></html>`;
await write("index.html", html);
await write("service-worker.js", await bundle("service-worker", { define }));
await write("fairshare-explorer.html", await pack(html, files, async (name) => new Uint8Array(await read(name))));
// Without this, GitHub Pages would turn the lessons into pages of its own.
await write(".nojekyll", "");
