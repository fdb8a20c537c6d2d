//! The controls, in tabs of groups, all derived from the parameter table.

mod control;

use std::collections::BTreeMap;
use std::rc::Rc;

use yew::prelude::*;

use super::state::{Store, use_store};
use super::widgets::switch;
use crate::scenario::{Group, Parameter};
use control::Control;

/// Each tab's name and what it shows. Assumptions are kept apart from policy.
const TABS: &[(&str, fn() -> Html)] = &[
    ("Main", || groups(&[Group::Weights, Group::HalfLife, Group::Ceilings, Group::Shares])),
    ("Demand", || groups(&[Group::Demand, Group::Period])),
];

#[component]
pub fn Controls() -> Html {
    let tab = use_state(|| 0);
    let names: Vec<_> = TABS.iter().map(|(name, _)| *name).collect();
    let setter = tab.setter();
    let on_press = Callback::from(move |index| setter.set(index));
    html! {
        <section class="controls" aria-label="Settings">
            {switch("tabs", "Kinds of setting", &names, Some(*tab), on_press)}
            <div class="panel"><div key={*tab}>{TABS[*tab].1()}</div></div>
        </section>
    }
}

fn groups(groups: &'static [Group]) -> Html {
    html! { <Groups {groups} /> }
}

#[derive(PartialEq, Properties)]
struct GroupsProps {
    groups: &'static [Group],
}

type Baseline = BTreeMap<String, Rc<Parameter>>;

#[component]
fn Groups(props: &GroupsProps) -> Html {
    let store = use_store();
    let baseline = use_memo(store.work.baseline.clone(), |baseline| {
        let keyed = |parameter: Parameter| (parameter.key.clone(), Rc::new(parameter));
        baseline.parameters().into_iter().map(keyed).collect::<Baseline>()
    });
    let parameters = use_memo(store.work.scenario.clone(), |scenario| scenario.parameters());
    let unfolded = use_state(Vec::<Group>::new);
    let section = |&group: &Group| {
        let (general, each): (Vec<_>, Vec<_>) = (parameters.iter())
            .filter(|parameter| parameter.group == group)
            .partition(|parameter| parameter.subject.is_none());
        let is_foldable = !general.is_empty() && !each.is_empty();
        let is_unfolded = !is_foldable || unfolded.contains(&group);
        let unfolded = unfolded.clone();
        let onclick = move |_| {
            let others = unfolded.iter().copied().filter(|other| *other != group);
            unfolded.set(others.chain((!is_unfolded).then_some(group)).collect());
        };
        html! {
            <div class="group" hidden={general.is_empty() && each.is_empty()}>
                <h2>{group.title()}</h2>
                {controls(&store, &baseline, &general)}
                if is_foldable {
                    <button class="fold" aria-expanded={is_unfolded.to_string()} {onclick}>
                        {if group == Group::Ceilings { "For one account" } else { "One by one" }}
                    </button>
                }
                if is_unfolded {
                    {controls(&store, &baseline, &each)}
                }
            </div>
        }
    };
    props.groups.iter().map(section).collect()
}

/// Parameters of one kind make a compact list, with their help said once.
fn controls(store: &Store, baseline: &Baseline, parameters: &[&Parameter]) -> Html {
    let control = |parameter: &Parameter, is_compact: bool| {
        let refused = store.refused.as_ref().filter(|problem| problem.field == parameter.key);
        html! {
            <Control
                key={parameter.key.clone()}
                parameter={parameter.clone()}
                baseline={baseline.get(&parameter.key).cloned()}
                mark={store.work.scenario.mark(&parameter.key)}
                refusal={refused.map(|problem| problem.message.clone())}
                {is_compact}
                dispatcher={store.dispatcher()}
            />
        }
    };
    let kind = |alike: &[&Parameter]| {
        html! {
            <>
                if alike.len() > 1 {
                    <p class="help">{control::slurm_name(alike[0])}{" "}{alike[0].help}</p>
                }
                <div>{for alike.iter().map(|parameter| control(parameter, alike.len() > 1))}</div>
            </>
        }
    };
    parameters.chunk_by(|one, other| one.help == other.help).map(kind).collect()
}
