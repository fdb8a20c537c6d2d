//! The page. The same wasm runs both on it and in its workers; `docs/page.md` has the map.

mod address;
mod app;
mod committee;
mod controls;
mod dialog;
mod drawer;
mod embed;
mod exports;
mod fields;
mod header;
mod host;
mod import;
mod menu;
mod outcome;
mod output;
mod pool;
mod privacy;
mod results;
mod share;
mod slurm_export;
mod state;
mod storage;
mod surface;
mod svg;
mod terms;
mod timer;
mod trace;
mod watch;
mod widgets;
mod work;
mod worker;

pub fn start() {
    match web_sys::window().and_then(|window| window.document()?.get_element_by_id("app")) {
        Some(root) if host::is_figure() => {
            drop(yew::Renderer::<embed::Embed>::with_root(root).render());
        }
        Some(root) => drop(yew::Renderer::<app::App>::with_root(root).render()),
        None => worker::serve(),
    }
}
