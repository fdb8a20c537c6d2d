// The module is inside the bundle, so that Node and every bundler load it with no setting.
import { initSync } from "core/bindings";
import module from "core/wasm";

initSync({ module });

export { change, compare, importFiles, link, preset, presets, simulate } from "core/bindings";
