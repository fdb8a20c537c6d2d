//! Shows SVG text, and then changes only what differs. New elements would each be parsed, styled
//! and laid out afresh, in every frame of a drag, a pinch or playback.

use wasm_bindgen::JsValue;
use web_sys::Element;
use yew::prelude::*;

/// Fills an element that has no other content, and lasts as long as its component. `markup` is as
/// `charts` writes it: well formed, with `<`, `>` and `"` escaped in text and values.
#[hook]
pub fn use_svg(node: &NodeRef, markup: AttrValue) {
    let (node, shown) = (node.clone(), use_mut_ref(AttrValue::default));
    let show = move || {
        let Some(parent) = node.cast::<Element>() else { return };
        if patch(&parent, &shown.replace(markup.clone()), &markup).is_err() {
            parent.set_inner_html(&markup);
        }
    };
    // An effect may come a frame later, so it serves only the first render, which makes the element.
    show();
    use_effect_with((), move |()| show());
}

/// Turns the content of `parent` from `old` into `new`.
fn patch(parent: &Element, mut old: &str, mut new: &str) -> Result<(), JsValue> {
    if old == new {
        return Ok(());
    }
    if !new.contains('<') && !new.contains('&') {
        parent.set_text_content(Some(new));
        return Ok(());
    }
    let (whole, mut child) = (new, parent.first_element_child());
    while let (Some(element), Some(before), Some(after)) = (&child, Part::of(old), Part::of(new))
        && let Some(changes) = changed_attributes(before.tag, after.tag)
    {
        for (name, value) in changes {
            element.set_attribute(name, value)?;
        }
        patch(element, before.content, after.content)?;
        (old, new, child) = (before.rest, after.rest, element.next_element_sibling());
    }
    if !holds_only_elements(old) {
        parent.set_inner_html(whole);
        return Ok(());
    }
    while let Some(element) = child {
        child = element.next_element_sibling();
        element.remove();
    }
    if new.is_empty() { Ok(()) } else { parent.insert_adjacent_html("beforeend", new) }
}

/// An element at the start of some markup.
#[derive(Debug, PartialEq)]
struct Part<'a> {
    /// The opening one, without its `>`.
    tag: &'a str,
    content: &'a str,
    rest: &'a str,
}

impl<'a> Part<'a> {
    fn of(markup: &'a str) -> Option<Self> {
        let (tag, inside) = markup.split_once('>').filter(|_| markup.starts_with('<'))?;
        let (mut depth, mut content, mut rest) = (usize::from(!tag.ends_with('/')), "", inside);
        while depth > 0 {
            let (_, from_tag) = rest.split_once('<')?;
            let (inner, after) = from_tag.split_once('>')?;
            (content, rest) = (&inside[..inside.len() - from_tag.len() - 1], after);
            depth += usize::from(!inner.ends_with('/'));
            depth -= 2 * usize::from(inner.starts_with('/'));
        }
        Some(Self { tag, content, rest })
    }
}

fn holds_only_elements(mut markup: &str) -> bool {
    while let Some(part) = Part::of(markup) {
        markup = part.rest;
    }
    markup.is_empty()
}

/// Names and new values, or `None` if the tags differ in more than that.
fn changed_attributes<'a>(old: &str, new: &'a str) -> Option<Vec<(&'a str, &'a str)>> {
    let (mut old, mut new, mut changes) = (old.split('"'), new.split('"'), Vec::new());
    loop {
        let lead = new.next().filter(|lead| old.next() == Some(lead))?;
        match (old.next(), new.next()) {
            (None, None) => return Some(changes),
            (before, after) if before == after => {}
            (Some(_), Some(value)) if !value.contains('&') => {
                changes.push((lead.rsplit_once(' ')?.1.strip_suffix('=')?, value));
            }
            _ => return None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_element_ends_at_its_own_closing_tag() {
        let part = |tag, content, rest| Some(Part { tag, content, rest });
        assert_eq!(Part::of("<g><g>a</g><b/></g><i/>"), part("<g", "<g>a</g><b/>", "<i/>"));
        assert_eq!(Part::of("<i/>a"), part("<i/", "", "a"));
        assert_eq!((Part::of("a<i/>"), Part::of("<g>"), Part::of("")), (None, None, None));
    }

    #[test]
    fn only_plain_values_are_changed_in_place() {
        let from = |new| changed_attributes(r#"<a x="1" y="2"/"#, new);
        assert_eq!(from(r#"<a x="1" y="3"/"#), Some(vec![("y", "3")]));
        for other in [r#"<b x="1" y="2"/"#, r#"<a x="1"/"#, r#"<a x="1" y="&lt;"/"#, "<a/"] {
            assert_eq!(from(other), None);
        }
    }
}
