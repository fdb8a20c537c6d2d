//! A modal dialog, and the ways in which text leaves one.

use gloo_timers::callback::Timeout;
use wasm_bindgen::JsCast;
use wasm_bindgen::prelude::*;
use web_sys::{Blob, BlobPropertyBag, HtmlAnchorElement, HtmlDialogElement, Url};
use yew::prelude::*;

use super::widgets::icon;

const CLOSE_ICON: &str = "M3.5 3.5l9 9M12.5 3.5l-9 9";
const COPIED_MS: u32 = 2_000;
/// Long enough for the browser to have begun to read a download.
const DOWNLOAD_MS: u32 = 60_000;

#[derive(PartialEq, Properties)]
pub struct DialogProps {
    pub title: AttrValue,
    /// Escape or the close button was pressed. The owner then unmounts the dialog.
    pub on_close: Callback<()>,
    pub children: Html,
}

/// Open for as long as it is mounted.
#[component]
pub fn Dialog(props: &DialogProps) -> Html {
    let node = use_node_ref();
    use_effect_with(node.clone(), |node| {
        let _ = node.cast::<HtmlDialogElement>().map(|dialog| dialog.show_modal());
    });
    let dialog = node.clone();
    // Closing it natively returns the focus to where it came from.
    let onclick = move |_| dialog.cast::<HtmlDialogElement>().iter().for_each(|it| it.close());
    let onclose = props.on_close.reform(|_| ());
    html! {
        <dialog ref={node} class="dialog" aria-label={&props.title} {onclose}>
            <header role="none">
                <h2>{&props.title}</h2>
                <button aria-label="Close" {onclick}>{icon(CLOSE_ICON)}</button>
            </header>
            <div class="body">{props.children.clone()}</div>
        </dialog>
    }
}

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
        Timeout::new(DOWNLOAD_MS, move || drop(Url::revoke_object_url(&address))).forget();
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
pub struct CopyProps {
    /// Such as "Copy the link".
    pub label: AttrValue,
    pub text: AttrValue,
}

#[component]
pub fn CopyButton(props: &CopyProps) -> Html {
    let outcome = use_state(|| None::<&'static str>);
    let (setter, text) = (outcome.setter(), props.text.clone());
    let onclick = move |_| {
        let (setter, text) = (setter.clone(), text.clone());
        yew::platform::spawn_local(async move {
            let is_copied = write_clipboard(&text).await.is_ok();
            setter.set(Some(if is_copied { "Copied" } else { "Not copied: select the text" }));
            Timeout::new(COPIED_MS, move || setter.set(None)).forget();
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
