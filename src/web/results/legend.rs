//! The charts' legend, which is also the table of shares and waits.

use std::rc::Rc;

use yew::prelude::*;

use crate::analysis::words::{duration, percent};
use crate::analysis::{AccountCurves, AccountFigures};
use crate::charts::Ink;
use crate::scenario::Scenario;
use crate::service::Week;
use crate::web::outcome::{Shown, use_outcome};
use crate::web::state::{Action, Sight, State, use_store};
use crate::web::widgets::swatch;

type Column = (&'static str, &'static str, fn(&AccountFigures) -> String);

const COLUMNS: [Column; 6] = [
    ("Past", "Its part of the usage on the books at the start.", |it| percent(it.past_share)),
    ("Target", "What its shares come to.", |it| percent(it.target_share)),
    ("Entitled", "Its target, once what others did not ask for is shared out.", |it| {
        percent(it.entitled_share)
    }),
    ("Received", "Its part of the time that was used.", |it| percent(it.received_share)),
    ("Mean", "Its average wait, in which large jobs count for more.", |it| {
        wait(it, it.wait_seconds.gpu_weighted_mean)
    }),
    ("1 in 20", "One of its jobs in twenty waits at least this long.", |it| {
        wait(it, it.wait_seconds.p95)
    }),
];

fn wait(account: &AccountFigures, seconds: f64) -> String {
    if account.jobs.submitted == 0 { "–".into() } else { duration(seconds) }
}

#[component]
pub fn Legend() -> Html {
    let (store, outcome) = (use_store(), use_outcome());
    let Some(curves) = &outcome.curves else { return Html::default() };
    let (curves, scenario) = (&curves.value, &store.work.scenario);
    let is_current = outcome.week.as_ref().is_some_and(|week| week.is_of(scenario));
    let row = |account: &AccountCurves| (account.name.clone(), account.has_children);
    let top = outcome.week.as_ref().map(|week| &week.value.figures.top);
    let has_same_jobs = outcome.comparing.iter().all(|it| it.study.has_same_jobs());
    let is_below =
        store.sight.parent.as_ref() == Some(&curves.parent) && top != Some(&curves.parent);
    html! {
        <section class="legend" aria-label="Accounts" aria-busy={(!is_current).to_string()}>
            <Table
                rows={curves.accounts.iter().map(row).collect::<Vec<_>>()}
                above={is_below.then(|| above(scenario, &curves.parent))}
                week={outcome.week.clone()}
                sight={Rc::new(store.sight.clone())}
                dispatcher={store.dispatcher()}
            />
            if outcome.comparing.is_some() && outcome.halt.is_none() {
                <ul class="key against">
                    <li><i class="dashes" />{"Baseline"}{has_same_jobs.then_some(", on the same jobs")}</li>
                    <li><i class="tint" />{"Where 8 runs in 10 lie"}</li>
                </ul>
            }
        </section>
    }
}

fn above(scenario: &Scenario, name: &str) -> Option<String> {
    let account = scenario.accounts.iter().find(|account| account.name == name)?;
    (!account.is_member()).then(|| account.parent.clone())
}

/// None of this changes while only the curves move, so the table is left alone during a drag.
#[derive(PartialEq, Properties)]
struct TableProps {
    /// Each account's name, and whether there are accounts below it.
    rows: Vec<(String, bool)>,
    /// Below the top level, the parent that "Back" leads to.
    above: Option<Option<String>>,
    week: Option<Shown<Week>>,
    sight: Rc<Sight>,
    dispatcher: UseReducerDispatcher<State>,
}

#[component]
fn Table(props: &TableProps) -> Html {
    let heading = |(name, help, _): &Column| html! { <th scope="col" title={*help}>{*name}</th> };
    let title = props.above.as_ref().and(props.sight.parent.as_deref());
    html! {
        <>
            <div class="heading">
                <h2>{title.unwrap_or("Accounts")}</h2>
                if let Some(above) = &props.above {
                    <button onclick={props.go_to(above.clone())}>{"‹ Back"}</button>
                }
                if !props.sight.isolated.is_empty() {
                    <button onclick={props.go_to(props.sight.parent.clone())}>{"Show all"}</button>
                }
            </div>
            <div class="scroller">
                <table>
                    <thead>
                        <tr class="spans">
                            <td />
                            <th colspan="4" scope="colgroup">{"Share of the cluster"}</th>
                            <th colspan="2" scope="colgroup">{"Wait"}</th>
                        </tr>
                        <tr><th scope="col">{"Account"}</th>{for COLUMNS.iter().map(heading)}</tr>
                    </thead>
                    <tbody>{for (0..props.rows.len()).map(|index| props.row(index))}</tbody>
                </table>
            </div>
            <p class="help">{"Click an account to isolate it; hold Shift to add others."}</p>
            <dl class="terms">
                {for COLUMNS.iter().map(|(name, help, _)| html! {
                    <><dt>{*name}</dt><dd>{*help}</dd></>
                })}
            </dl>
        </>
    }
}

impl TableProps {
    fn go_to(&self, parent: Option<String>) -> Callback<MouseEvent> {
        let sight = Sight { parent, isolated: Vec::new(), ..Sight::clone(&self.sight) };
        let store = self.dispatcher.clone();
        Callback::from(move |_| store.dispatch(Action::Look(sight.clone())))
    }

    fn row(&self, index: usize) -> Html {
        let (name, has_children) = &self.rows[index];
        let mut all = self.week.iter().flat_map(|week| &week.value.figures.accounts);
        // The parent's row stands for its own users alone, and its figures for all below it.
        let is_parent = self.sight.parent.as_ref() == Some(name);
        let figures = all.find(|account| account.name == *name && !is_parent);
        let cell = |column: &Column| html! { <td>{figures.map_or("–".into(), column.2)}</td> };
        let is_isolated = self.sight.isolated.contains(name);
        let (store, sight, own) = (self.dispatcher.clone(), self.sight.clone(), name.clone());
        let onclick = move |event: MouseEvent| {
            let keeps_others = event.shift_key() || event.ctrl_key() || event.meta_key();
            let mut sight = Sight::clone(&sight);
            sight.isolated.retain(|other| keeps_others && *other != own);
            sight.isolated.extend((!is_isolated).then(|| own.clone()));
            store.dispatch(Action::Look(sight));
        };
        html! {
            <tr class={classes!(is_isolated.then_some("isolated"))}>
                <th scope="row"><div>
                    <button aria-pressed={is_isolated.to_string()} title={name.clone()} {onclick}>
                        {swatch(Ink::Member(index))}<span class="name">{name}</span>
                    </button>
                    if *has_children {
                        <button
                            class="down"
                            aria-label={format!("Show the accounts in {name}")}
                            onclick={self.go_to(Some(name.clone()))}
                        >{"›"}</button>
                    }
                </div></th>
                {for COLUMNS.iter().map(cell)}
            </tr>
        }
    }
}
