// Trunk runs this on each build before it is put in place. It adds the scripts, the lessons, the
// service worker and the single offline file. With SPLIT_WASM set it also splits the module.
import { createHash } from "node:crypto";
import { cp, readFile, readdir, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { build } from "esbuild";
import { pack } from "../www/pack.js";
import { splitWasm } from "./split-wasm.js";

const folder = process.env.TRUNK_STAGING_DIR ?? "";
const read = (/** @type {string} */ name) => readFile(join(folder, name));
/** @type {(name: string, content: string | Buffer) => Promise<void>} */
const write = (name, content) => writeFile(join(folder, name), content);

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

/** @type {(stem: string, extension: string, content: string | Buffer) => Promise<string>} */
async function writeHashed(stem, extension, content) {
  const name = `${stem}-${hash(content)}.${extension}`;
  await write(name, content);
  return name;
}

const built = await readdir(folder);
const [plain, whole] = [/^app-.*\.js$/, /^app-.*\.wasm$/].map((pattern) => built.find((name) => pattern.test(name)) ?? "");
// wasm-bindgen has no setting for further imports.
const joining = String(await read(plain)).replace('"./app_bg.js":', "placeholder: fairshareRest.placeholders, $&");
await rm(join(folder, plain));
const bindings = await writeHashed("app", "js", (await bundle("rest", { globalName: "fairshareRest" })) + joining);
const reader = await writeHashed("reader", "js", await bundle("reader", { globalName: "fairshareReader" }));
await write("fairshare-explorer.js", await bundle("embed"));
await cp("www/lessons", join(folder, "lessons"), { recursive: true });
const lessons = (await readdir("www/lessons")).sort().map((name) => `lessons/${name}`);
const opening = String(await read("index.html")).replace(/(<\/body>)?\s*(<\/html>)?\s*$/, "").replace(plain, bindings);

/** @type {(wasm: string, rest?: string) => Promise<void>} */
async function writeRelease(wasm, rest) {
  const code = [bindings, wasm, ...(rest ? [rest] : []), reader];
  const [files, page] = [[...code, ...lessons], opening.replace(whole, wasm)];
  const id = hash(page, await bundle("loader"), ...(await Promise.all(files.map(read))));
  const define = { RELEASE: JSON.stringify({ id, bindings, wasm, rest, code, reader, lessons }) };
  const html = `${page}<script>${await bundle("loader", { define })}</script></body></html>`;
  await write("index.html", html);
  await write("service-worker.js", await bundle("service-worker", { define }));
  await write("fairshare-explorer.html", await pack(html, files, async (name) => new Uint8Array(await read(name))));
}

await writeRelease(whole);
if (process.env.SPLIT_WASM) {
  const [first, rest] = await splitWasm(folder, whole);
  await rm(join(folder, whole));
  await writeRelease(await writeHashed("app", "wasm", first), await writeHashed("rest", "wasm", rest));
}
// Without this, GitHub Pages would turn the lessons into pages of its own.
await write(".nojekyll", "");
