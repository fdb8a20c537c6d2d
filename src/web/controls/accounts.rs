//! The tab of the account tree: members, tiers, accounts and their users.

use std::rc::Rc;
use std::sync::Arc;

use yew::prelude::*;

use super::form::{adder, button, fields, limits, text_box};
use super::{EACH, section, sliders};
use crate::analysis::words::count;
use crate::formats::forms::Form;
use crate::scenario::{Group, Like, NewMember, Scenario, Unit, User};
use crate::web::dialog::Dialog;
use crate::web::fields::{Chooser, Fold, select, value_of};
use crate::web::state::{Action, Store, Work, use_store};
use crate::web::widgets::{sentence, table};

#[component]
pub fn AccountsTab() -> Html {
    let store = use_store();
    let scenario = store.work.scenario.clone();
    let tiers = html! { <>{sliders(&[Group::Tiers], "")}{sliders(&[Group::Tiers], EACH)}{projects(&scenario)}</> };
    // The root comes last, since it is seldom the one wanted.
    let (root, others) = scenario.accounts.split_at(1);
    let names: Vec<String> = others.iter().chain(root).map(|it| it.name.clone()).collect();
    let total = names.len();
    let show = Callback::from(move |index: usize| account(&store, (index + 1) % total));
    html! {
        <>
            <div class="group"><AddMember /></div>
            if scenario.tiers().next().is_some() {
                {section("Tiers", true, tiers)}
            }
            {section("Accounts", true, html!(<Chooser label="Account" {names} {show} />))}
        </>
    }
}

fn projects(scenario: &Scenario) -> Html {
    let row = |name: &String| {
        let each = scenario.project_percent(name).map(|each| format!("{each:.2}%"));
        let held =
            scenario.project_percent(name).map(|each| each / 100.0 * scenario.capacity() as f64);
        vec![
            name.clone(),
            each.unwrap_or("no projects".into()),
            held.map(|it| format!("{it:.1}")).unwrap_or_default(),
        ]
    };
    let rows = scenario.tiers().map(|(account, _)| row(&account.name)).collect();
    table("What one project gets", &["Tier", "Of the cluster", "GPUs on average"], rows)
}

fn account(store: &Store, index: usize) -> Html {
    let scenario = &store.work.scenario;
    let (own, form) = (&scenario.accounts[index], Form::Account(index));
    let [parent, holder, gone] = [(); 3].map(|()| own.name.clone());
    let below = scenario.accounts.iter().filter(|other| other.parent == own.name).count();
    let label = |user: &User| match &user.partition {
        Some(partition) => format!("{} in {partition}", user.name),
        None => user.name.clone(),
    };
    let names: Vec<String> = own.users.iter().map(label).collect();
    let of_user = store.clone();
    let show = Callback::from(move |position| user(&of_user, index, position));
    html! {
        <>
            <p class="help">
                if index > 0 {
                    {format!("Below {}. ", own.parent)}
                }
                {format!("It has {} and {}.", count(below as u32, "account"), count(names.len() as u32, "user"))}
            </p>
            {sliders(&[Group::Shares, Group::Ceilings, Group::Accounts], &own.name)}
            <Fold title="All limits">{limits(form)}</Fold>
            <Fold title="Name, place and QOS">{fields(form)}</Fold>
            <Fold title="Users">
                <Chooser label="User" {names} {show} />
                {adder(store, "Add a user", Rc::new(move |it, name| it.add_user(&holder, &name)))}
            </Fold>
            {adder(store, "Add an account below", Rc::new(move |it, name| it.add_account(&name, &parent)))}
            if index > 0 {
                {button(store, &format!("Remove {gone}"), move |it| it.remove_account(&gone))}
            }
        </>
    }
}

fn user(store: &Store, account: usize, position: usize) -> Html {
    let own = &store.work.scenario.accounts[account];
    let (holder, name) = (own.name.clone(), own.users[position].name.clone());
    html! {
        <>
            {fields(Form::User(account, position))}
            {limits(Form::User(account, position))}
            {button(store, &format!("Remove the user {name}"), move |it| it.remove_user(&holder, &name))}
        </>
    }
}

#[component]
fn AddMember() -> Html {
    let is_open = use_state(|| false);
    let (opener, closer) = (is_open.setter(), is_open.setter());
    let on_close = Callback::from(move |()| closer.set(false));
    html! {
        <>
            <button class="plain" onclick={move |_| opener.set(true)}>{"Add a member"}</button>
            if *is_open {
                <Dialog title="Add a member" on_close={on_close.clone()}><MemberForm {on_close} /></Dialog>
            }
        </>
    }
}

#[derive(PartialEq, Properties)]
struct MemberProps {
    on_close: Callback<()>,
}

#[component]
fn MemberForm(props: &MemberProps) -> Html {
    let (store, refusal) = (use_store(), use_state(|| None::<String>));
    let scenario = store.work.scenario.clone();
    let members: Vec<String> = scenario.members().map(|member| member.name.clone()).collect();
    let (has_tiers, model) = (scenario.tiers().next().is_some(), use_state(|| 0));
    let like = members.get(*model).cloned().unwrap_or_default();
    let typed = use_mut_ref(|| {
        let its = |key: &str| scenario.get(&format!("{key}.{like}")).unwrap_or_default();
        let share = if has_tiers { "5".into() } else { its("Fairshare") };
        [String::new(), share, its("GrpTRES"), "0.5".into()]
    });
    let field = |index: usize, label: &str| {
        let all = typed.clone();
        let set = Callback::from(move |text| all.borrow_mut()[index] = text);
        // Each key counts, so that a redraw loses nothing.
        let oninput = set.reform(|event: InputEvent| value_of(&event));
        html! { <div {oninput}>{text_box(label, &typed.borrow()[index], "", set)}</div> }
    };
    let setter = model.setter();
    let boxes = html! {
        <>
            {field(0, "Name")}
            {field(1, if has_tiers { "Share, in percent" } else { "Share" })}
            {field(2, "Ceiling")}
            {select("Demand like", members, *model, Callback::from(move |index| setter.set(index)))}
            {field(3, "Times")}
        </>
    };
    let (on_close, refuse) = (props.on_close.clone(), refusal.setter());
    let onsubmit = move |event: SubmitEvent| {
        event.prevent_default();
        match with_member(&store.work.scenario, &like, typed.borrow().clone()) {
            Ok(scenario) => {
                store.dispatch(Action::Revise(Work {
                    scenario: Arc::new(scenario),
                    ..store.work.clone()
                }));
                on_close.emit(());
            }
            Err(cause) => refuse.set(Some(cause)),
        }
    };
    html! {
        <form class="member" {onsubmit}>
            <p>{"It gets the mix of jobs, the limits and the access of the account that it is like. No other account's jobs change."}</p>
            {boxes}
            {for refusal.iter().map(|cause| html! { <p class="refusal" role="alert">{sentence(cause)}</p> })}
            <div class="buttons"><button class="primary">{"Add"}</button></div>
        </form>
    }
}

fn with_member(scenario: &Scenario, model: &str, typed: [String; 4]) -> Result<Scenario, String> {
    let [name, share, ceiling, times] = typed;
    let times = Unit::Real("×").read(&times).map_err(|it| format!("times: it must be {it}"))?;
    let ceiling = if ceiling.trim().is_empty() { "none".into() } else { ceiling };
    let like = Like { account: model.into(), times };
    let mut scenario = scenario.clone();
    scenario.add_member(&NewMember { name, share, ceiling, like }).map_err(|it| it.to_string())?;
    Ok(scenario)
}
