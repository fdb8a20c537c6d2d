// Usage: node scripts/build-package.js PROFILE
// Builds the core for JavaScript, and packs it with dist/'s single file as target/npm/*.tgz.
import { execFileSync } from "node:child_process";
import { cp, readFile, rm, writeFile } from "node:fs/promises";
import { resolve } from "node:path";
import { build } from "esbuild";

const [profile, folder] = [process.argv[2], "target/npm"];
const run = (/** @type {string} */ line) => {
  const [command, ...words] = line.split(" ");
  execFileSync(command, words, { stdio: "inherit" });
};

await rm(folder, { recursive: true, force: true });
// A cdylib named in Cargo.toml would turn LTO off for the page.
run(`cargo rustc --locked --lib --crate-type cdylib --profile ${profile} --target wasm32-unknown-unknown --no-default-features --features api`);
run(`wasm-bindgen --target web --omit-default-module-path --no-typescript --remove-name-section --out-dir ${folder}/core target/wasm32-unknown-unknown/${profile}/fairshare_explorer.wasm`);
await build({
  entryPoints: ["npm/index.js", "npm/element.js"],
  outdir: `${folder}/package`,
  bundle: true,
  splitting: true,
  format: "esm",
  target: "es2022",
  loader: { ".wasm": "binary", ".html": "text" },
  alias: {
    "core/bindings": resolve(folder, "core/fairshare_explorer.js"),
    "core/wasm": resolve(folder, "core/fairshare_explorer_bg.wasm"),
    "core/page": resolve("dist/fairshare-explorer.html"),
  },
});

const version = (await readFile("Cargo.toml", "utf8")).match(/^version = "(.*)"/m)?.[1];
const manifest = { ...JSON.parse(await readFile("npm/package.json", "utf8")), version };
await writeFile(`${folder}/package/package.json`, JSON.stringify(manifest, null, 2));
for (const name of ["index.d.ts", "element.d.ts"]) await cp(`npm/${name}`, `${folder}/package/${name}`);
for (const name of ["LICENSE-MIT", "LICENSE-APACHE"]) await cp(name, `${folder}/package/${name}`);
await cp("docs/javascript.md", `${folder}/package/README.md`);
run(`npm pack --silent --pack-destination ${folder} ./${folder}/package`);
