//! "If I submitted this now" and "If we stop now", where now is the playhead.

use std::sync::Arc;

use web_sys::{HtmlInputElement, HtmlSelectElement};
use yew::prelude::*;

use super::asking::{Told, use_answer, use_palette};
use super::parts::{Picture, key, when};
use super::transport::Transport;
use crate::analysis::explain::{Probe, Recovery, Start};
use crate::analysis::words::{count, duration};
use crate::charts::explain::recovery_chart;
use crate::scenario::{Account, DAY, HOUR, Scenario, Time, Tres};
use crate::service::{Explanation, Question};
use crate::web::exports::{Exports, chart_exports};
use crate::web::state::use_store;
use crate::web::watch::use_watch;
use crate::web::widgets::table;
use crate::workload::Owner;

const ONE_WEEK_ONLY: &str = "This is one simulated run, with hindsight: it knows who submits next, \
                             and Slurm’s own estimate does not. Other jobs give another answer.";

/// A user in an account or, with no user, the whole account.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Person {
    pub account: String,
    pub user: Option<String>,
}

impl Person {
    /// The first user of the account that asks for the most, or for the `place`th most.
    pub fn busiest(scenario: &Scenario, place: usize) -> Self {
        let hours = |account: &Account| account.demand.as_ref().map_or(0.0, |it| it.gpu_hours);
        let mut left: Vec<_> =
            scenario.accounts.iter().skip(1).filter(|it| !it.users.is_empty()).collect();
        let mut found = scenario.accounts.first().map(|root| (root, 0));
        for _ in 0..=place {
            let most =
                (0..left.len()).rev().max_by(|a, b| hours(left[*a]).total_cmp(&hours(left[*b])));
            found = most
                .map(|index| (left.remove(index), 0))
                .or(found.map(|(same, user)| (same, user + 1)));
        }
        let Some((account, user)) = found else { return Self::default() };
        let user = account.users.get(user).or(account.users.first());
        Self { account: account.name.clone(), user: user.map(|user| user.name.clone()) }
    }

    /// This person, unless the scenario has changed and has no such one.
    pub fn or_busiest(&self, scenario: &Scenario, place: usize) -> Self {
        let has_user =
            |it: &Account| self.user.iter().all(|name| it.users.iter().any(|it| it.name == *name));
        let exists = scenario.accounts.iter().any(|it| it.name == self.account && has_user(it));
        if exists { self.clone() } else { Self::busiest(scenario, place) }
    }
}

#[derive(PartialEq, Properties)]
pub struct PickerProps {
    pub label: &'static str,
    pub person: Person,
    pub has_accounts: bool,
    pub on_change: Callback<Person>,
}

#[component]
pub fn PersonPicker(props: &PickerProps) -> Html {
    let scenario = use_store().work.scenario.clone();
    let options = use_memo((Arc::as_ptr(&scenario), props.person.clone()), |(_, chosen)| {
        let mut people = Vec::new();
        let mut group = |account: &Account| {
            let users = account.users.iter().map(|user| Some(user.name.clone()));
            let option = |user: Option<String>| {
                let text = user.clone().unwrap_or(format!("All of {}", account.name));
                people.push(Person { account: account.name.clone(), user });
                html! { <option selected={people.last() == Some(chosen)}>{text}</option> }
            };
            let options: Html =
                props.has_accounts.then_some(None).into_iter().chain(users).map(option).collect();
            html! { <optgroup label={account.name.clone()}>{options}</optgroup> }
        };
        let listed =
            scenario.accounts.iter().filter(|it| props.has_accounts || !it.users.is_empty());
        let groups: Html = listed.map(&mut group).collect();
        (groups, people, scenario.clone())
    });
    let (node, place) = (use_node_ref(), options.1.iter().position(|it| *it == props.person));
    // Once a person has chosen, a select no longer follows its options' attributes.
    use_effect_with((node.clone(), place), |(node, place)| {
        node.cast::<HtmlSelectElement>()
            .zip(*place)
            .inspect(|(it, place)| it.set_selected_index(*place as i32));
    });
    let listed = options.clone();
    let onchange = props.on_change.reform(move |event: Event| listed.1[selected(&event)].clone());
    html! { <select ref={node} aria-label={props.label} {onchange}>{options.0.clone()}</select> }
}

fn selected(event: &Event) -> usize {
    event.target_unchecked_into::<HtmlSelectElement>().selected_index() as usize
}

fn number_box(label: String, state: &UseStateHandle<String>, step: &'static str) -> Html {
    let setter = state.setter();
    let oninput = move |event: InputEvent| {
        setter.set(event.target_unchecked_into::<HtmlInputElement>().value())
    };
    html! { <label>{label}<input inputmode={step} value={String::clone(state)} {oninput} /></label> }
}

#[component]
pub fn Submit() -> Html {
    let (watch, scenario) = (use_watch(), use_store().work.scenario.clone());
    let types: Vec<String> =
        scenario.gpu_types().into_iter().filter(|it| !it.is_empty()).map(Into::into).collect();
    let chosen = use_state_eq(Person::default);
    let size = use_state_eq(|| scenario.capacity().clamp(1, 8).to_string());
    let hours = use_state_eq(|| "12".to_owned());
    let place = use_state_eq(|| 0);
    let person = chosen.or_busiest(&scenario, 1);
    let typed = |text: &str| text.trim().replace(',', ".").parse::<f64>().unwrap_or(0.0);
    let probe = Probe {
        owner: Owner {
            user: person.user.clone().unwrap_or_default(),
            account: person.account.clone(),
        },
        size: size.trim().parse().unwrap_or(0),
        gpu_type: types.get(*place).cloned(),
        time_limit: (typed(&hours) * HOUR as f64) as Time,
    };
    let (told, busy) = use_answer("what-if", Some(Question::Submit(watch.moment, probe)));
    let (setter, placer) = (chosen.setter(), place.setter());
    let names = types.iter().map(|name| name.to_uppercase()).chain(["Any".into()]).enumerate();
    let unit = if scenario.main_tres() == Tres::Gpu { "GPUs" } else { "CPUs" };
    html! {
        <div class="watch what-if">
            <div class="main" aria-busy={busy}>
                <Transport><p>{"The job is submitted at the playhead."}</p></Transport>
                <div class="scroller" tabindex="0">{told.as_deref().map(starts)}</div>
            </div>
            <div class="side question">
                <h2>{"If I submitted this now"}</h2>
                <label>{"User"}<PersonPicker label="User" {person} has_accounts=false on_change={move |it| setter.set(it)} /></label>
                {number_box(unit.into(), &size, "numeric")}
                if types.len() > 1 {
                    <label>{"GPU type"}
                        <select onchange={move |event| placer.set(selected(&event))}>
                            {for names.map(|(index, name)| html! { <option selected={index == *place}>{name}</option> })}
                        </select>
                    </label>
                }
                {number_box("Time limit in hours".into(), &hours, "decimal")}
                <p class="help">{ONE_WEEK_ONLY}</p>
            </div>
        </div>
    }
}

fn starts(told: &Told) -> Html {
    let (Ok(Explanation::Submit(starts)), Question::Submit(now, _)) =
        (&told.answer, &told.question)
    else {
        return told.refusal();
    };
    let wait = |start: &Start| start.start.map(|time| (time - now) as f64);
    let longest = starts.iter().filter_map(wait).fold(HOUR as f64, f64::max);
    let row = |start: &Start| {
        html! {
            <tr>
                <th scope="row"><b>{&start.change}</b>{&start.request}</th>
                <td class="meter"><span style={format!("width:{:.1}%", wait(start).unwrap_or(0.0) / longest * 100.0)} /></td>
                <td><b>{wait(start).map_or("–".into(), duration)}</b></td>
                <td>{start.start.map(|time| when(told.clock(), time, told.horizon()) + ". ")}{&start.detail}</td>
            </tr>
        }
    };
    let lead = match (starts[0].start, wait(&starts[0])) {
        (_, Some(0.0)) => "It would start at once.".into(),
        (Some(time), Some(wait)) => {
            format!(
                "It would start {}, after waiting {}.",
                when(told.clock(), time, told.horizon()),
                duration(wait)
            )
        }
        _ => starts[0].detail.clone(),
    };
    html! {
        <>
            <p class="verdict">{lead}</p>
            <table class="starts" aria-label="When each job would start"><tbody>{for starts.iter().map(row)}</tbody></table>
        </>
    }
}

#[component]
pub fn Stop() -> Html {
    let (watch, palette, scenario) =
        (use_watch(), use_palette(), use_store().work.scenario.clone());
    let chosen = use_state_eq(|| Person { user: None, ..Person::busiest(&scenario, 1) });
    let person = chosen.or_busiest(&scenario, 1);
    let question = Question::Stop(watch.moment, person.account.clone(), person.user.clone());
    let (told, busy) = use_answer("what-if", Some(question));
    let shown = use_memo((told.clone(), palette), |(told, palette)| {
        let told = told.as_ref()?;
        let (Ok(Explanation::Stop(recovery)), Question::Stop(_, account, user)) =
            (&told.answer, &told.question)
        else {
            return None;
        };
        let index = told.scenario.accounts.iter().position(|it| it.name == *account)?;
        let chart = recovery_chart(recovery, palette.ink(index as u32));
        let whose = user.clone().map_or(format!("Mean factor of the users in {account}"), |it| {
            format!("Factor of {it}")
        });
        Some((
            key(chart.keys()),
            chart_exports(chart.into(), recovery.end),
            outlook(recovery, &whose),
            whose,
        ))
    });
    let setter = chosen.setter();
    html! {
        <div class="watch what-if">
            <div class="main" aria-busy={busy}>
                <Transport>
                    if let Some((key, (drawing, sheet), _, whose)) = Option::clone(&shown) {
                        {key}<Exports title={format!("{whose}, if submissions stop")} {drawing} {sheet} />
                    }
                </Transport>
                {told.as_deref().map(Told::refusal)}
                if let Some((_, (draw, _), _, whose)) = Option::clone(&shown) {
                    <Picture label={whose} {draw} />
                }
            </div>
            <div class="side question">
                <h2>{"If we stop now"}</h2>
                <label>{"Who stops"}<PersonPicker label="Who stops" {person} has_accounts=true on_change={move |it| setter.set(it)} /></label>
                {shown.as_ref().as_ref().map(|shown| shown.2.clone())}
            </div>
        </div>
    }
}

fn outlook(recovery: &Recovery, whose: &str) -> Html {
    let Recovery { start, end, going_on, stopping, jobs_withheld } = recovery;
    let row = |days: u32| {
        let point =
            (Time::from(days) * DAY * (stopping.len() as Time - 1) / (end - start)) as usize;
        let moment = if days == 0 { "Now".into() } else { format!("After {}", count(days, "day")) };
        vec![moment, format!("{:.2}", stopping[point]), format!("{:.2}", going_on[point])]
    };
    html! {
        <>
            {table(whose, &["When", "Stopping", "Going on"], [0, 1, 3, 7, 14].map(row).into())}
            <p class="help">{format!(
                "This leaves out {}. Those already submitted still run and are charged, and \
                 everyone else goes on.",
                count(*jobs_withheld, "later job")
            )}</p>
        </>
    }
}
