//! The page. One wasm module runs both on it and in its workers; `docs/page.md` has the map.

mod address;
mod app;
mod controls;
mod drawer;
mod header;
mod host;
mod outcome;
pub mod pool;
mod results;
mod state;
mod widgets;
mod worker;

pub fn start() {
    match web_sys::window().and_then(|window| window.document()?.get_element_by_id("app")) {
        Some(root) => drop(yew::Renderer::<app::App>::with_root(root).render()),
        None => worker::serve(),
    }
}
