//! A modal dialog.

use web_sys::HtmlDialogElement;
use yew::prelude::*;

use super::widgets::icon;

const CLOSE_ICON: &str = "M3.5 3.5l9 9M12.5 3.5l-9 9";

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
