//! The tab of the assumptions: the period, the demand, its history and its events.

use yew::prelude::*;

use super::cluster::Entries;
use super::form::{button, fields};
use super::{section, sliders};
use crate::formats::forms::Form;
use crate::scenario::{self, Duration, Group, Happening, List, ROOT};
use crate::web::fields::Chooser;
use crate::web::state::{Store, use_store};

#[component]
pub fn DemandTab() -> Html {
    let store = use_store();
    let scenario = &store.work.scenario;
    let is_generated = scenario.trace.is_none();
    let accounts = scenario.accounts.iter().enumerate().skip(1);
    let (places, names): (Vec<usize>, Vec<String>) = accounts
        .filter(|(_, account)| account.demand.is_some() || (is_generated && account.tier.is_none()))
        .map(|(index, account)| (index, account.name.clone()))
        .unzip();
    let (has_accounts, of_account) = (!names.is_empty(), store.clone());
    let show = Callback::from(move |index: usize| appetite(&of_account, places[index]));
    html! {
        <>
            {section("Demand and period", true, sliders(&[Group::Demand, Group::Period], ""))}
            if has_accounts {
                {section("One account's demand and history", false, html!(<Chooser label="Account" {names} {show} />))}
            }
            if is_generated {
                {section("Kinds of job", false, html!(<Entries list={List::Kinds} />))}
            }
            {section("Events", false, events(&store))}
        </>
    }
}

fn appetite(store: &Store, index: usize) -> Html {
    let scenario = &store.work.scenario;
    let name = scenario.accounts[index].name.clone();
    if scenario.accounts[index].demand.is_none() {
        return button(store, &format!("Give {name} demand"), move |it| it.add_demand(&name));
    }
    html! {
        <>
            if scenario.trace.is_none() {
                {sliders(&[Group::Demand], &name)}
            }
            {fields(Form::Appetite(index))}
        </>
    }
}

fn title(what: &Happening) -> &'static str {
    match what {
        Happening::Rush { .. } => "deadline rush",
        Happening::Idle { .. } => "quiet spell",
        Happening::Flood { .. } => "flood of jobs",
        Happening::Outage { .. } => "node outage",
    }
}

fn events(store: &Store) -> Html {
    let scenario = &store.work.scenario;
    let card = |(index, event): (usize, &scenario::Event)| {
        let remove = button(store, &format!("Remove event {}", index + 1), move |scenario| {
            scenario.demand.events.remove(index);
            Ok(())
        });
        html! {
            <div class="card"><h3>{format!("A {}", title(&event.what))}</h3>{fields(Form::Event(index))}{remove}</div>
        }
    };
    let with_users = scenario.accounts.iter().skip(1).find(|account| !account.users.is_empty());
    let account = || with_users.map_or(ROOT, |account| &account.name).to_owned();
    let group = &scenario.nodes[0];
    let examples = [
        Happening::Rush { account: account(), times: 3.0 },
        Happening::Flood { account: account(), jobs: 500, run_time: Duration::minutes(60) },
        Happening::Idle { account: account() },
        Happening::Outage { node_group: group.name.clone(), count: group.count.div_ceil(4) },
    ];
    let add = |what: Happening| {
        button(store, &format!("Add a {}", title(&what)), move |scenario| {
            let day = f64::from(scenario.days / 3);
            scenario.demand.events.push(scenario::Event { day, days: 2.0, what: what.clone() });
            Ok(())
        })
    };
    html! {
        <>
            {for scenario.demand.events.iter().enumerate().map(card)}
            <div class="buttons">{for examples.map(add)}</div>
        </>
    }
}
