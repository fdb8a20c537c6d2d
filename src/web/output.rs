//! The ways in which something leaves the page: as a file, or by the clipboard.

use wasm_bindgen::prelude::*;
use web_sys::{Blob, BlobPropertyBag, HtmlAnchorElement, Url};
use yew::prelude::*;

use super::timer;

const COPIED_MS: u32 = 2_000;
/// Long enough for the browser to have begun to read a download.
const DOWNLOAD_MS: u32 = 60_000;

/// Hands bytes to the browser as a file to save.
pub fn download(name: &str, mime: &str, bytes: &[u8]) {
    let save = || -> Result<(), JsValue> {
        let options = BlobPropertyBag::new();
        options.set_type(mime);
        let parts = js_sys::Array::of1(&js_sys::Uint8Array::from(bytes));
        let blob = Blob::new_with_u8_array_sequence_and_options(&parts, &options)?;
        let address = Url::create_object_url_with_blob(&blob)?;
        let document = web_sys::window().and_then(|it| it.document()).ok_or(JsValue::NULL)?;
        let link: HtmlAnchorElement = document.create_element("a")?.unchecked_into();
        link.set_href(&address);
        link.set_download(name);
        link.click();
        timer::after(DOWNLOAD_MS, move || drop(Url::revoke_object_url(&address)));
        Ok(())
    };
    let _ = save();
}

#[wasm_bindgen]
extern "C" {
    /// Throws where the page is not served securely.
    #[wasm_bindgen(catch, js_namespace = ["navigator", "clipboard"], js_name = writeText)]
    async fn write_clipboard(text: &str) -> Result<JsValue, JsValue>;
}

#[derive(PartialEq, Properties)]
struct CopyProps {
    /// Such as "Copy the link".
    label: AttrValue,
    text: AttrValue,
}

#[component]
fn CopyButton(props: &CopyProps) -> Html {
    let outcome = use_state(|| None::<&'static str>);
    let (setter, text) = (outcome.setter(), props.text.clone());
    let onclick = move |_| {
        let (setter, text) = (setter.clone(), text.clone());
        yew::platform::spawn_local(async move {
            let is_copied = write_clipboard(&text).await.is_ok();
            setter.set(Some(if is_copied { "Copied" } else { "Not copied: select the text" }));
            timer::after(COPIED_MS, move || setter.set(None));
        });
    };
    html! {
        <button class="plain" aria-live="polite" {onclick}>{outcome.unwrap_or(&props.label)}</button>
    }
}

/// Text to be pasted elsewhere, with its button.
pub fn copyable(label: &'static str, text: &str) -> Html {
    html! {
        <div class="copyable">
            <pre tabindex="0">{text}</pre>
            <CopyButton {label} text={text.to_owned()} />
        </div>
    }
}
