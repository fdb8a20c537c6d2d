//! The button by which any chart becomes a table, or leaves as SVG, PNG or CSV.

mod names;

use std::rc::Rc;

use base64::prelude::{BASE64_STANDARD, Engine};
use wasm_bindgen::prelude::*;
use web_sys::{CanvasRenderingContext2d, HtmlCanvasElement, HtmlImageElement};
use yew::prelude::*;

use super::dialog::Dialog;
use super::output::download;
use super::privacy::PrivacyChoice;
use super::state::{State, use_store};
use super::widgets::{icon, table};
use crate::charts::{Chart, Drawing, Frame, Sheet, csv, document, inner_width};
use crate::scenario::Time;
use crate::service::provenance;
use names::Names;

const TABLE_ICON: &str = "M2.5 3h11v10h-11zM2.5 6.3h11M2.5 9.6h11M6.5 3v10";
const MOST_ROWS_SHOWN: usize = 400;
const WIDTH: u32 = 960;
const HEIGHT: u32 = 380;
const PNG_DENSITY: u32 = 2;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub title: AttrValue,
    /// Neither is called until it is wanted.
    pub drawing: Callback<Frame, Drawing>,
    pub sheet: Callback<(), Sheet>,
}

#[component]
pub fn Exports(props: &Props) -> Html {
    // What was on show when it was opened, which playback then leaves alone.
    let opened = use_state(|| None::<Rc<Opened>>);
    let (setter, closer) = (opened.setter(), opened.setter());
    let Props { title, drawing, sheet } = props;
    let label = format!("Table and downloads: {title}");
    let (title, drawing, sheet) = (title.clone(), drawing.clone(), sheet.clone());
    let onclick = move |_| {
        let opened =
            Opened { title: title.clone(), drawing: drawing.clone(), sheet: sheet.emit(()) };
        setter.set(Some(Rc::new(opened)));
    };
    html! {
        <>
            <button class="tool" aria-label={label} title="Table and downloads" {onclick}>{icon(TABLE_ICON)}</button>
            if let Some(opened) = Option::clone(&opened) {
                <Dialog title={&opened.title} on_close={move |()| closer.set(None)}>
                    <Contents {opened} />
                </Dialog>
            }
        </>
    }
}

/// The `drawing` and the `sheet` of a chart over time.
pub fn chart_exports(
    chart: Rc<Chart>,
    horizon: Time,
) -> (Callback<Frame, Drawing>, Callback<(), Sheet>) {
    let listed = chart.clone();
    ((move |frame| chart.drawing(frame)).into(), (move |()| listed.sheet(horizon)).into())
}

#[derive(PartialEq)]
struct Opened {
    title: AttrValue,
    drawing: Callback<Frame, Drawing>,
    sheet: Sheet,
}

#[derive(PartialEq, Properties)]
struct ContentsProps {
    opened: Rc<Opened>,
}

#[component]
fn Contents(ContentsProps { opened }: &ContentsProps) -> Html {
    let store = use_store();
    let button = |format: &'static str| {
        let (opened, store) = (opened.clone(), store.clone());
        html! { <button class="plain" onclick={move |_| opened.save(format, &store)}>{format!("Download {format}")}</button> }
    };
    let Some((headings, rows)) = opened.sheet.split_first() else { return Html::default() };
    let mut caption = provenance(&store.work.scenario);
    if rows.len() > MOST_ROWS_SHOWN {
        caption +=
            &format!(". The first {MOST_ROWS_SHOWN} of {} rows; the CSV has them all.", rows.len());
    }
    let headings: Vec<_> = headings.iter().map(String::as_str).collect();
    html! {
        <div class="exports">
            <div class="formats">{for ["SVG", "PNG", "CSV"].map(button)}</div>
            <PrivacyChoice />
            <div class="sheet" tabindex="0">
                {table(&caption, &headings, rows.iter().take(MOST_ROWS_SHOWN).cloned().collect())}
            </div>
        </div>
    }
}

impl Opened {
    fn save(&self, format: &str, state: &State) {
        let public = state.work.document().with_pseudonyms(state.hide).scenario;
        let names = Names::new(&state.work.scenario, &public);
        let (title, note) = (names.text(&self.title), &*provenance(&public));
        let words = title.split(|it: char| !it.is_alphanumeric()).filter(|it| !it.is_empty());
        let name = format!("{}.{format}", words.collect::<Vec<_>>().join("-")).to_lowercase();
        if format == "CSV" {
            let mut sheet = names.sheet(&self.sheet);
            // In a column of its own, where it travels with the numbers and disturbs no parser.
            let sources = ["Source", note].into_iter().chain(std::iter::repeat(""));
            sheet.iter_mut().zip(sources).for_each(|(row, source)| row.push(source.into()));
            // Without the mark, Excel takes UTF-8 for a legacy encoding.
            return download(&name, "text/csv", format!("\u{feff}{}", csv(&sheet)).as_bytes());
        }
        let drawing = self.drawing.emit(Frame::new(inner_width(WIDTH), HEIGHT));
        let svg = document(&names.drawing(drawing), &title, note, WIDTH);
        match format {
            "SVG" => download(&name, "image/svg+xml", svg.as_bytes()),
            _ => drop(save_png(name, &svg)),
        }
    }
}

fn save_png(name: String, svg: &str) -> Result<(), JsValue> {
    let image = HtmlImageElement::new()?;
    let page = image.owner_document().ok_or(JsValue::NULL)?;
    let canvas: HtmlCanvasElement = page.create_element("canvas")?.unchecked_into();
    let loaded = image.clone();
    let draw = move || -> Result<(), JsValue> {
        canvas.set_width(loaded.width() * PNG_DENSITY);
        canvas.set_height(loaded.height() * PNG_DENSITY);
        let context = context_of(&canvas)?;
        context.scale(PNG_DENSITY.into(), PNG_DENSITY.into())?;
        context.draw_image_with_html_image_element(&loaded, 0.0, 0.0)?;
        let address = canvas.to_data_url()?;
        let png = address.split_once(',').and_then(|(_, data)| BASE64_STANDARD.decode(data).ok());
        download(&name, "image/png", &png.ok_or(JsValue::NULL)?);
        Ok(())
    };
    image.set_onload(Some(Closure::once_into_js(move || drop(draw())).unchecked_ref()));
    image.set_src(&format!("data:image/svg+xml;base64,{}", BASE64_STANDARD.encode(svg)));
    Ok(())
}

pub fn context_of(canvas: &HtmlCanvasElement) -> Result<CanvasRenderingContext2d, JsValue> {
    Ok(canvas.get_context("2d")?.ok_or(JsValue::NULL)?.unchecked_into())
}
