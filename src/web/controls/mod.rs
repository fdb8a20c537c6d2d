//! The controls, in tabs. Sliders come from the parameter table, and other fields from the forms.

mod accounts;
mod cluster;
mod control;
mod demand;
mod form;

use std::rc::Rc;

use yew::prelude::*;

use super::fields::{Fold, Narrowed};
use super::state::{Store, use_store};
use super::terms::term;
use super::widgets::{Labelled, switch};
use crate::scenario::{Group, Parameter, Place, Scenario, Value};
pub use cluster::Entries;
use control::Control;

/// Each tab's name and what it shows. Assumptions are kept apart from policy.
const TABS: &[Labelled] = &[
    ("Main", || html!(<MainTab />)),
    ("Policy", cluster::policy_tab),
    ("Cluster", cluster::cluster_tab),
    ("Accounts", || html!(<accounts::AccountsTab />)),
    ("Demand", || html!(<demand::DemandTab />)),
];

/// Stands for every subject, where there are few. No name has a line break.
const EACH: &str = "\n";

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

#[component]
fn MainTab() -> Html {
    let store = use_store();
    let names: Vec<_> = store.work.scenario.members().map(|it| it.name.clone()).collect();
    let of_members = |groups: &'static [Group]| {
        let show = move |subjects| html! { <Sliders {groups} {subjects} /> };
        html! { <Narrowed names={names.clone()} {show} /> }
    };
    // Where a QOS holds the real caps, they stand in the place of a ceiling that is not set.
    let (has_caps, is_unset) = *use_memo(store.work.baseline.clone(), |baseline| {
        let ceiling = baseline.parameter("GrpTRES").map(|it| it.value);
        (baseline.capping_qos().is_some(), ceiling == Ok(Value::Unset))
    });
    let caps = store.work.scenario.capping_qos().map(|index| &store.work.scenario.qos[index].name);
    let is_folded = has_caps && is_unset && caps.is_some();
    let common = sliders(&[Group::Ceilings], "");
    let ceilings = html! {
        <>
            if let Some(qos) = caps {
                <Sliders groups={&[Group::Ceilings][..]} subjects={vec![qos.clone()]} is_qos=true />
            }
            {(!is_folded).then(|| common.clone())}
            <Fold title="For one account">{is_folded.then_some(common)}{of_members(&[Group::Ceilings])}</Fold>
        </>
    };
    let group = |group: Group, content: Html| {
        html! { <div class="group main"><h2>{term(group.title())}</h2>{content}</div> }
    };
    html! {
        <>
            {group(Group::Weights, sliders(&[Group::Weights], ""))}
            {group(Group::HalfLife, sliders(&[Group::HalfLife], ""))}
            {group(Group::Ceilings, ceilings)}
            {group(Group::Shares, of_members(&[Group::Shares]))}
        </>
    }
}

fn section(title: &'static str, is_needed: bool, content: Html) -> Html {
    html! { <div class="group section" key={title}><Fold {title} {is_needed}>{content}</Fold></div> }
}

/// The parameters of these groups that belong to one subject. The cluster's own have the empty one.
pub fn sliders(groups: &'static [Group], subject: &str) -> Html {
    let is_qos = groups.contains(&Group::Qos);
    html! { <Sliders {groups} subjects={vec![subject.to_owned()]} {is_qos} /> }
}

#[derive(Clone, PartialEq, Properties)]
struct SlidersProps {
    groups: &'static [Group],
    subjects: Vec<String>,
    /// A QOS and an account often have one name.
    #[prop_or_default]
    is_qos: bool,
}

impl SlidersProps {
    fn parameters(&self, scenario: &Scenario) -> Vec<Parameter> {
        let mut found = scenario.parameters_where(&|group, subject| {
            // A billing weight's subject is its partition and its resource.
            let owner = subject.rsplit_once('.').filter(|_| group == Group::Billing);
            let subject = owner.map_or(subject, |(partition, _)| partition);
            let is_it = |own: &String| own == subject || (own == EACH && !subject.is_empty());
            self.groups.contains(&group) && self.subjects.iter().any(is_it)
        });
        found.retain(|it| it.slurm.is_some_and(|slurm| slurm.place == Place::Qos) == self.is_qos);
        found
    }
}

#[component]
fn Sliders(props: &SlidersProps) -> Html {
    let store = use_store();
    let baseline = use_memo((store.work.baseline.clone(), props.clone()), |(baseline, props)| {
        props.parameters(baseline).into_iter().map(Rc::new).collect::<Vec<_>>()
    });
    let mut parameters = props.parameters(&store.work.scenario);
    parameters.retain(|it| !store.sight.hidden.iter().any(|key| key == it.setting_key()));
    controls(&store, &baseline, &parameters)
}

#[derive(PartialEq, Properties)]
pub struct ChosenProps {
    pub keys: Vec<String>,
}

/// A figure's few controls.
#[component]
pub fn Chosen(props: &ChosenProps) -> Html {
    let store = use_store();
    let control = |key: &String| {
        let baseline = store.work.baseline.parameter(key).ok()?.into();
        Some(controls(&store, &[baseline], &[store.work.scenario.parameter(key).ok()?]))
    };
    html! { <div class="controls">{for props.keys.iter().filter_map(control)}</div> }
}

/// Parameters of one kind make a compact list, with their help said once.
fn controls(store: &Store, baseline: &[Rc<Parameter>], parameters: &[Parameter]) -> Html {
    let control = |parameter: &Parameter, is_compact: bool| {
        let refused = store.refused.as_ref().filter(|problem| problem.field == parameter.key);
        html! {
            <Control
                key={parameter.key.clone()}
                parameter={parameter.clone()}
                baseline={baseline.iter().find(|it| it.key == parameter.key).cloned()}
                mark={store.work.scenario.mark(&parameter.key)}
                refusal={refused.map(|problem| problem.message.clone())}
                {is_compact}
                dispatcher={store.dispatcher()}
            />
        }
    };
    let kind = |alike: &[Parameter]| {
        let is_list = alike.len() > 1;
        // Those labels are too long for one line.
        let is_compact = is_list && alike[0].group != Group::Billing;
        html! {
            <>
                if is_compact {
                    <p class="help">{control::slurm_name(&alike[0])}{" "}{alike[0].help}</p>
                }
                <div>{for alike.iter().map(|parameter| control(parameter, is_compact))}</div>
            </>
        }
    };
    parameters.chunk_by(|one, other| one.help == other.help).map(kind).collect()
}
