//! The account tree at the playhead, and why one user stands above another.

use yew::prelude::*;

use super::asking::{Same, Told, use_answer, use_palette};
use super::parts::Picture;
use super::transport::Transport;
use super::what_if::{Person, PersonPicker};
use crate::analysis::explain::{Ranking, Step};
use crate::charts::Frame;
use crate::charts::explain::{ranking_sheet, tree};
use crate::scenario::Algorithm;
use crate::service::{Explanation, Question};
use crate::web::exports::Exports;
use crate::web::state::use_store;
use crate::web::watch::use_watch;
use crate::web::widgets::{switch, table};

/// A browser takes seconds to lay out more.
const MOST_SSHARE_ROWS: usize = 3_000;

#[component]
pub fn Tree() -> Html {
    let (watch, palette, scenario) =
        (use_watch(), use_palette(), use_store().work.scenario.clone());
    let (is_table, step) = (use_state_eq(|| false), use_state_eq(|| 0));
    let people = use_state_eq(|| [Person::busiest(&scenario, 0), Person::busiest(&scenario, 1)]);
    let (told, busy) = use_answer("ranking", Some(Question::Ranking(watch.moment)));
    let (sshare, table_busy) =
        use_answer("sshare", is_table.then_some(Question::Sshare(watch.moment)));
    let compared =
        use_memo((told.clone(), (*people).clone()), |(told, people)| compare(told, people));
    let steps = compared.as_ref().as_ref().map_or(&[][..], |it| &it.1);
    let current = (*step).min(steps.len().saturating_sub(1));
    let shown = (told.clone(), palette, compared.clone(), current);
    let draw = use_callback(shown, |frame: Frame, (told, palette, compared, step)| {
        let Some((ranking, (pair, steps))) = ranking_of(told).zip(compared.as_ref().as_ref())
        else {
            return <_>::default();
        };
        tree(ranking, palette, *pair, &steps[*step].about, frame)
    });
    let sheet = use_callback(told.clone(), |(), told| {
        ranking_of(told).map(ranking_sheet).unwrap_or_default()
    });
    let on_pick = use_callback((told.clone(), people.clone()), |index: u32, (told, people)| {
        let Some((told, ranking)) = told.as_ref().zip(ranking_of(told)) else { return };
        let standing = &ranking.standings[index as usize];
        let account = told.scenario.accounts[standing.account as usize].name.clone();
        people.set([people[1].clone(), Person { account, user: Some(standing.name.clone()) }]);
    });
    let listing = use_memo(sshare, |sshare| sshare.as_deref().map(sshare_table));
    let picker = |side: usize, label: &'static str| {
        let (all, person) = (people.clone(), people[side].clone());
        let on_change = move |person| {
            let mut changed = (*all).clone();
            changed[side] = person;
            all.set(changed);
        };
        html! { <PersonPicker {label} {person} has_accounts=false {on_change} /> }
    };
    let item = |(index, Step { text, .. }): (usize, &Step)| {
        let setter = step.setter();
        html! {
            <li><button aria-current={(index == current).then_some("step")} onclick={move |_| setter.set(index)}>{text}</button></li>
        }
    };
    let (setter, stepper, next) =
        (is_table.setter(), step.setter(), (current + 1) % steps.len().max(1));
    let note = match scenario.priority.algorithm {
        Algorithm::FairTree => "The walk goes left to right. Accounts show level FS.",
        _ => "Each bar is a user’s factor.",
    };
    let title = format!("The account tree at {}", watch.clock.label(watch.moment, watch.horizon));
    html! {
        <div class="watch">
            <div class="main" aria-busy={if *is_table { table_busy } else { busy }}>
                <Transport>
                    <p>{if *is_table { "" } else { note }}</p>
                    {switch("segments", "Form", &["Picture", "sshare -l"], Some(usize::from(*is_table)), (move |it| setter.set(it == 1)).into())}
                    <Exports {title} drawing={&draw} {sheet} />
                </Transport>
                {told.as_deref().map(Told::refusal)}
                if *is_table {
                    <div class="scroller sshare" tabindex="0">{Option::clone(&listing)}</div>
                } else {
                    <Picture label="The account tree" {draw} {on_pick} />
                }
            </div>
            <div class="side">
                <div class="heading">
                    {picker(0, "One user")}{"and"}{picker(1, "Another user")}
                    <button class="link" onclick={move |_| stepper.set(next)}>{"Next step"}</button>
                </div>
                <ol class="scroller steps" aria-label="Steps" tabindex="0">{for steps.iter().enumerate().map(item)}</ol>
            </div>
        </div>
    }
}

fn ranking_of(told: &Option<Same<Told>>) -> Option<&Ranking> {
    if let Ok(Explanation::Ranking(ranking)) = &told.as_ref()?.answer {
        Some(ranking)
    } else {
        None
    }
}

/// The two people's standings, and the steps that part them.
fn compare(told: &Option<Same<Told>>, people: &[Person; 2]) -> Option<([usize; 2], Vec<Step>)> {
    let (ranking, scenario) = (ranking_of(told)?, &told.as_ref()?.scenario);
    let find = |side: usize| {
        let Person { account, user } = people[side].or_busiest(scenario, side);
        let is_them = |&index: &usize| {
            let standing = &ranking.standings[index];
            Some(&standing.name) == user.as_ref()
                && scenario.accounts[standing.account as usize].name == account
        };
        ranking.users().find(is_them)
    };
    let pair = [find(0)?, find(1)?];
    Some((pair, ranking.steps(pair[0], pair[1])))
}

fn sshare_table(told: &Told) -> Html {
    let Ok(Explanation::Sshare(sheet)) = &told.answer else { return told.refusal() };
    let headings: Vec<_> = sheet[0].iter().map(String::as_str).collect();
    let caption = match sheet.len() - 1 {
        ..=MOST_SSHARE_ROWS => "sshare -a -l".into(),
        all => format!("sshare -a -l: the first {MOST_SSHARE_ROWS} of {all} rows"),
    };
    table(&caption, &headings, sheet[1..].iter().take(MOST_SSHARE_ROWS).cloned().collect())
}
