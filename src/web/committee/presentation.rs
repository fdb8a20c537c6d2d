//! The view for a projector: large type, two charts, chosen sliders, and keys between proposals.

use web_sys::Element;
use yew::prelude::*;

use super::comparing::Overlay;
use super::inquiry::Inquiry;
use super::parts::{progress, revise};
use crate::analysis::AccountCurves;
use crate::charts::curves::{self, Score, Stack};
use crate::charts::{Frame, Ink, plot};
use crate::formats::scenario_file::Proposal;
use crate::scenario::{Group, Parameter};
use crate::web::controls::Chosen;
use crate::web::drawer::caveat;
use crate::web::fields::select;
use crate::web::outcome::{Outcome, use_outcome};
use crate::web::state::{Store, use_store};
use crate::web::widgets::{listen_to_keys, look, swatch, switch};

/// For a screen 1280 pixels wide; the stylesheet scales it.
const FRAME: Frame = Frame { width: 600, height: 285, type_size: 18.0 };
const MOST_OPTIONS: usize = 200;
const MOST_KEYS: usize = 12;

#[component]
pub fn Presentation() -> Html {
    let (store, outcome) = (use_store(), use_outcome());
    // Settings that were never kept stay within reach after flipping away from them.
    let unkept = use_mut_ref(|| None::<Proposal>);
    let mut slides = store.work.candidates();
    if store.work.is_unkept() {
        unkept.replace(slides.pop());
    }
    slides.extend(unkept.borrow().clone());
    let current = slides.iter().position(|slide| slide.scenario == store.work.scenario);
    let names: Vec<_> = slides.iter().map(|slide| slide.name.as_str()).collect();
    let all = slides.clone();
    let show =
        revise(&store, move |work, index: usize| work.scenario = all[index].scenario.clone());
    use_keys(&show, current.unwrap_or(0), slides.len());

    let comparison = outcome.comparing.as_ref().and_then(|comparing| comparing.comparison());
    let changes: Vec<_> =
        comparison.iter().flat_map(|it| &it.changes).map(|it| format!("{it}. ")).collect();
    html! {
        <div class="presentation">
            <div class="slides">
                {switch("tabs", "Scenario on show", &names, current, show)}
                {for outcome.comparing.iter().map(|comparing| progress(&comparing.runs))}
            </div>
            <p class="verdict" role="status">{outcome.sentence()}</p>
            {charts(&store, &outcome)}
            <Sliders />
            <p class="foot">
                {changes.concat()}{caveat(&store.work.scenario)}
                {comparison.map(|it| format!(" The verdict is of {}; the baseline is dashed.", it.draws.describe(store.work.scenario.days)))}
                {" Keys: ← → to flip, B for the baseline and back."}
            </p>
        </div>
    }
}

fn charts(store: &Store, outcome: &Outcome) -> Html {
    let Some(run) = outcome.curves.as_ref().map(|shown| &shown.value) else {
        return Html::default();
    };
    let (score, stack, only) = (Score::Factor, Stack::Account, &store.sight.isolated);
    let own = [
        curves::fairshare(run, score, only),
        curves::utilization(run, stack, only),
        curves::queue(run),
    ];
    let [fairshare, utilization, _] = Overlay::of(outcome).on(own, score, stack, only);
    let titles =
        ["Fairshare: higher goes first".to_owned(), format!("{}s in use", run.unit.name())];
    let figure = |(title, chart)| {
        let svg = Html::from_html_unchecked(plot(&chart, FRAME).into());
        html! { <figure><figcaption>{title}</figcaption><div aria-hidden="true">{svg}</div></figure> }
    };
    let key = |(index, account): (usize, &AccountCurves)| {
        let (name, is_only) = (account.name.clone(), only.contains(&account.name));
        let onclick = look(store, move |sight, _| {
            sight.isolated = if is_only { Vec::new() } else { vec![name.clone()] };
        });
        html! { <button aria-pressed={is_only.to_string()} {onclick}>{swatch(Ink::Member(index))}{&account.name}</button> }
    };
    html! {
        <>
            <div class="pair">{for titles.into_iter().zip([fairshare, utilization]).map(figure)}</div>
            <div class="members">{for run.accounts.iter().enumerate().take(MOST_KEYS).map(key)}</div>
        </>
    }
}

#[component]
fn Sliders() -> Html {
    let store = use_store();
    let all = use_memo(store.work.baseline.clone(), |baseline| baseline.parameters());
    let all = &all[..all.len().min(MOST_OPTIONS)];
    let first_of = |group| all.iter().find(|it: &&Parameter| it.group == group);
    let mut keys = store.sight.inquiry.sliders.clone();
    if keys.is_empty() {
        keys.extend(Group::MAIN.into_iter().filter_map(first_of).map(|it| it.key.clone()));
    }
    let slot = |slot: usize| {
        let options = ["none".to_owned()].into_iter().chain(all.iter().map(|it| it.label.clone()));
        let chosen = all.iter().position(|it| Some(&it.key) == keys.get(slot));
        let (keys, known): (_, Vec<_>) =
            (keys.clone(), all.iter().map(|it| it.key.clone()).collect());
        let on_pick = look(&store, move |sight, index: usize| {
            let mut keys = keys.clone();
            let picked = index.checked_sub(1).map(|index| known[index].clone());
            let picked = picked.filter(|key| !keys.contains(key));
            keys.splice(slot.min(keys.len())..(slot + 1).min(keys.len()), picked);
            sight.inquiry.sliders = keys;
        });
        let label = ["First", "Second", "Third", "Fourth"][slot];
        select(label, options.collect(), chosen.map_or(0, |index| index + 1), on_pick)
    };
    html! {
        <div class="sliders">
            <Chosen keys={keys.clone()} />
            <button class="link" popovertarget="sliders">{"Choose sliders"}</button>
            <div id="sliders" popover="auto">{for (0..Inquiry::SLIDERS_MAX).map(slot)}</div>
        </div>
    }
}

/// Page Up and Page Down are what a presenter's remote sends.
#[hook]
fn use_keys(show: &Callback<usize>, current: usize, count: usize) {
    let last_proposal = use_mut_ref(|| count - 1);
    if current > 0 {
        last_proposal.replace(current);
    }
    // Effects run some time after the frame, which a quick second key would beat.
    let now = (show.clone(), current, count, (*last_proposal.borrow()).min(count - 1));
    let latest = use_mut_ref(|| now.clone());
    latest.replace(now);
    use_effect_with((), move |()| {
        let on_key = move |event: &KeyboardEvent| {
            let (show, current, count, back) = latest.borrow().clone();
            let is_in = |kinds| {
                event.target_dyn_into::<Element>().is_some_and(|it| it.matches(kinds) == Ok(true))
            };
            if event.ctrl_key()
                || event.meta_key()
                || event.alt_key()
                || is_in("select, [type=text]")
            {
                return;
            }
            show.emit(match (event.key().as_str(), is_in("input")) {
                ("PageDown", _) | ("ArrowRight", false) => (current + 1) % count,
                ("PageUp", _) | ("ArrowLeft", false) => (current + count - 1) % count,
                ("b" | "B", _) if current == 0 => back,
                ("b" | "B", _) => 0,
                _ => return,
            });
            event.prevent_default();
        };
        let listener = listen_to_keys(on_key);
        move || drop(listener)
    });
}
