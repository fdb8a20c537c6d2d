//! The tabs of the policy and the cluster, and the editor of a list's entries.

use std::rc::Rc;

use yew::prelude::*;

use super::form::{adder, button, fields, limits};
use super::{section, sliders};
use crate::formats::forms::Form;
use crate::scenario::{Duration, Group, List, Route};
use crate::web::fields::{Chooser, Fold};
use crate::web::state::{Store, use_store};

pub fn policy_tab() -> Html {
    let priority = html! {
        <>
            {sliders(&[Group::Priority], "")}
            <Fold title="Weights of resources">{sliders(&[Group::Priority], super::EACH)}</Fold>
            <Fold title="Priority flags">{fields(Form::Priority)}</Fold>
        </>
    };
    let scheduler = html! {
        <>
            {sliders(&[Group::Scheduler], "")}
            {fields(Form::Preemption)}
            <Fold title="More scheduler parameters">{fields(Form::Scheduling)}</Fold>
        </>
    };
    html! {
        <>
            {section("Priority and algorithm", false, priority)}
            {section("Scheduler and preemption", false, scheduler)}
            {section("QOS and per-user limits", false, html!(<Entries list={List::Qos} />))}
        </>
    }
}

pub fn cluster_tab() -> Html {
    let billing = html! { <>{sliders(&[Group::Billing], "")}{fields(Form::Defaults)}</> };
    html! {
        <>
            {section("Nodes", true, html!(<Entries list={List::Nodes} />))}
            {section("Partitions and their billing", false, html!(<Entries list={List::Partitions} />))}
            {section("Billing rule and job defaults", false, billing)}
            {section("Name and summary", false, fields(Form::About))}
        </>
    }
}

#[derive(PartialEq, Properties)]
pub struct Props {
    pub list: List,
}

#[component]
pub fn Entries(&Props { list }: &Props) -> Html {
    let store = use_store();
    let names = store.work.scenario.names_in(list);
    let (label, groups): (_, &[Group]) = match list {
        List::Nodes => ("Node group", &[Group::Nodes]),
        List::Partitions => ("Partition", &[Group::Partitions]),
        List::Qos => ("QOS", &[Group::Qos, Group::Ceilings]),
        List::Kinds => ("Kind of job", &[Group::Demand]),
    };
    let add = move |store: &Store, label: &str, model| {
        adder(store, label, Rc::new(move |it, name| it.add_to(list, &name, model)))
    };
    if names.is_empty() {
        return add(&store, "Add one", 0);
    }
    let all = names.clone();
    let show = Callback::from(move |index: usize| {
        let (name, form) = (all[index].clone(), Form::Entry(list, index));
        html! {
            <>
                {sliders(groups, &name)}
                {match list {
                    List::Nodes => Html::default(),
                    List::Partitions => html!(<Fold title="Billing weights">{sliders(&[Group::Billing], &name)}</Fold>),
                    List::Qos => html!(<Fold title="All limits">{limits(form)}</Fold>),
                    List::Kinds => html!(<Fold title="Where its jobs go">{routes(&store, index)}</Fold>),
                }}
                <Fold title="Other settings">{fields(form)}</Fold>
                {add(&store, &format!("Add a copy of {name}"), index)}
                {button(&store, &format!("Remove {name}"), move |it| it.remove_from(list, &name))}
            </>
        }
    });
    html! { <Chooser {label} {names} {show} /> }
}

fn routes(store: &Store, kind: usize) -> Html {
    let count = store.work.scenario.demand.kinds[kind].routes.len();
    let route = |index: usize| {
        let remove = button(store, &format!("Remove route {}", index + 1), move |scenario| {
            scenario.demand.kinds[kind].routes.remove(index);
            Ok(())
        });
        html! { <div class="card">{fields(Form::Route(kind, index))}{(count > 1).then_some(remove)}</div> }
    };
    let add = button(store, "Add a route for longer jobs", move |scenario| {
        let routes = &mut scenario.demand.kinds[kind].routes;
        let last = routes.last().cloned().unwrap_or_default();
        routes.push(Route { up_to: Duration(last.up_to.0.saturating_mul(2)), ..last });
        Ok(())
    });
    html! { <>{for (0..count).map(route)}{add}</> }
}
