//! Everything that the person has chosen, and the one reducer that changes it.

use std::rc::Rc;
use std::sync::Arc;

use yew::prelude::*;

use super::address;
use super::committee::Inquiry;
use super::storage::NOT_KEPT;
use super::watch::Bookmark;
pub use super::work::Work;
use crate::charts::curves::{Score, Stack};
use crate::formats::pseudonyms::Hide;
use crate::formats::scenario_file::Document;
use crate::scenario::{Problem, Scenario, presets};
use crate::service::Exhibit;

const MOST_UNDO_STEPS: usize = 200;

pub type Store = UseReducerHandle<State>;

#[hook]
pub fn use_store() -> Store {
    use_context().expect("the app provides the store")
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct State {
    pub work: Work,
    pub sight: Sight,
    /// Whether a slider is held. All of one drag is one step of undo.
    pub is_dragging: bool,
    /// Until something changes, the address stays as it was given, even if it is damaged.
    pub is_address_stale: bool,
    pub notice: Option<String>,
    /// The last value that was refused, by its parameter's key.
    pub refused: Option<Problem>,
    /// Which names are replaced in whatever leaves the page.
    pub hide: Hide,
    /// The label of the menu's item whose dialog is open.
    pub dialog: Option<&'static str>,
    /// How many times other work has taken the place of what was open.
    pub openings: u32,
    past: Vec<Rc<Work>>,
    future: Vec<Rc<Work>>,
}

/// How the results are looked at. It travels in the link, but is no step of undo.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Sight {
    pub score: Score,
    pub stack: Stack,
    /// The account whose children are shown; `None` is the top level.
    pub parent: Option<String>,
    pub isolated: Vec<String>,
    /// The key of the drawer's open view.
    pub drawer: Option<String>,
    pub inquiry: Inquiry,
    pub bookmark: Bookmark,
    /// The settings whose controls a teacher's link leaves out.
    pub hidden: Vec<String>,
}

type Edit = Box<dyn FnOnce(&mut Scenario) -> Result<(), Problem>>;

pub enum Action {
    /// A key and a value, as `Scenario::set` reads them.
    Set(String, String),
    /// The same from a slider that is still held.
    Drag(String, String),
    Release,
    /// Back to the baseline, in the same week.
    Reset,
    /// Any other step, whose scenarios are valid.
    Revise(Work),
    /// A change that has no key of its own, and the name under which to keep its refusal.
    Edit(String, Edit),
    /// A scenario from elsewhere joins the proposals, under this name.
    Propose(String, Arc<Scenario>),
    /// Other work, in place of this.
    Open(Work),
    /// A link from the browser's storage, which the address does not hold yet.
    OpenKept(String),
    OpenPreset(String),
    /// The fragment of an address.
    OpenLink(String),
    Undo,
    Redo,
    Look(Sight),
    Notify(Option<String>),
    Hide(Hide),
    Show(Option<&'static str>),
}

impl Reducible for State {
    type Action = Action;

    fn reduce(mut self: Rc<Self>, action: Action) -> Rc<Self> {
        Rc::make_mut(&mut self).apply(action);
        self
    }
}

impl State {
    pub fn at(fragment: &str) -> Self {
        let work = Work::from(Document::new(presets::load(presets::DEFAULT).unwrap_or_default()));
        let mut state = Self { work, ..Self::default() };
        state.apply(Action::OpenLink(fragment.into()));
        state.past.clear();
        state
    }

    /// A figure is compared with how it opened.
    pub fn exhibiting(exhibit: &Exhibit) -> Self {
        Self {
            work: Document::new(exhibit.scenario.clone()).into(),
            sight: Sight { parent: exhibit.parent.clone(), ..Sight::default() },
            notice: exhibit.warning.map(super::widgets::sentence),
            ..Self::default()
        }
    }

    pub fn can_undo(&self) -> bool {
        !self.past.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.future.is_empty()
    }

    fn apply(&mut self, action: Action) {
        if !matches!(action, Action::Drag(..) | Action::Notify(_)) {
            self.release();
        }
        match action {
            Action::Set(key, text) => drop(self.set(key, &text)),
            Action::Drag(key, text) => self.is_dragging |= self.set(key, &text),
            Action::Release => {}
            Action::Reset => drop(self.edit(self.work.reset())),
            Action::Revise(work) => drop(self.step(work)),
            Action::Edit(key, edit) => drop(self.change(key, edit)),
            Action::Propose(name, scenario) => {
                let mut work = self.work.clone();
                work.propose(&name, scenario);
                if !self.step(work) {
                    self.notice = Some("That scenario is one of the proposals already.".into());
                }
            }
            Action::Open(work) => {
                self.openings += u32::from(self.step(work));
                self.sight = Sight::default();
            }
            Action::OpenKept(link) => self.open_link(&link),
            Action::OpenPreset(name) => self.open_link(&format!("preset={name}")),
            Action::OpenLink(fragment) => {
                self.open_link(&fragment);
                self.is_address_stale = false;
            }
            Action::Undo => self.travel(true),
            Action::Redo => self.travel(false),
            Action::Look(sight) => (self.sight, self.is_address_stale) = (sight, true),
            Action::Notify(notice) => self.notice = notice,
            Action::Hide(hide) => (self.hide, self.is_address_stale) = (hide, true),
            Action::Show(dialog) => self.dialog = dialog,
        }
    }

    fn release(&mut self) {
        // A drag that ends where it began is no step.
        if std::mem::take(&mut self.is_dragging) {
            self.past.pop_if(|before| **before == self.work);
        }
    }

    /// Whether anything changed.
    fn set(&mut self, key: String, text: &str) -> bool {
        let (own, text) = (key.clone(), text.to_owned());
        self.change(key, Box::new(move |scenario| scenario.set(&own, &text)))
    }

    fn change(&mut self, key: String, edit: Edit) -> bool {
        let mut scenario = Scenario::clone(&self.work.scenario);
        let first = |mut problems: Vec<Problem>| problems.swap_remove(0);
        match edit(&mut scenario).and_then(|()| scenario.validate().map_err(first)) {
            Ok(()) => self.edit(scenario),
            Err(problem) => {
                let own = key.ends_with(&problem.field);
                let message = if own { problem.message } else { problem.to_string() };
                self.refused = Some(Problem::new(key, message));
                false
            }
        }
    }

    fn edit(&mut self, scenario: Scenario) -> bool {
        self.step(Work { scenario: Arc::new(scenario), ..self.work.clone() })
    }

    fn open_link(&mut self, fragment: &str) {
        match address::read(fragment) {
            Ok(None) => {}
            Ok(Some(opened)) => {
                self.openings += u32::from(self.step(opened.document.into()));
                self.notice.take_if(|notice| notice != NOT_KEPT);
                (self.sight, self.notice) = (opened.sight, opened.warning.or(self.notice.take()));
            }
            Err(cause) => self.notice = Some(cause),
        }
    }

    fn step(&mut self, work: Work) -> bool {
        self.refused = None;
        if work == self.work {
            return false;
        }
        let before = std::mem::replace(&mut self.work, work);
        if !self.is_dragging {
            self.past.drain(..self.past.len().saturating_sub(MOST_UNDO_STEPS));
            self.past.push(Rc::new(before));
        }
        self.future.clear();
        self.moved_on();
        true
    }

    fn moved_on(&mut self) {
        // That one is given once, and stays true until it is dismissed.
        self.notice.take_if(|notice| notice != NOT_KEPT);
        (self.refused, self.is_address_stale) = (None, true);
    }

    fn travel(&mut self, is_back: bool) {
        let Self { past, future, .. } = self;
        let (from, to) = if is_back { (past, future) } else { (future, past) };
        if let Some(work) = from.pop() {
            to.push(Rc::new(std::mem::replace(&mut self.work, Rc::unwrap_or_clone(work))));
            self.moved_on();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const KEY: &str = "PriorityWeightAge";

    fn dragged(values: &[&str]) -> State {
        let mut state = State::at("");
        values.iter().for_each(|value| state.apply(Action::Drag(KEY.into(), value.to_string())));
        state.apply(Action::Release);
        state
    }

    #[test]
    fn a_drag_is_one_step() {
        let mut state = dragged(&["1", "2", "3"]);
        state.apply(Action::Undo);
        assert_eq!((&state.work, state.can_undo()), (&State::at("").work, false));
        state.apply(Action::Redo);
        assert_eq!(state.work.scenario.priority.weight_age, 3);
    }

    #[test]
    fn a_drag_back_to_the_start_is_no_step() {
        assert!(!dragged(&["1", "10000"]).can_undo());
    }

    #[test]
    fn bad_input_loses_nothing() {
        let mut state = dragged(&["3"]);
        let before = state.work.clone();
        state.apply(Action::Set(KEY.into(), "-1".into()));
        state.apply(Action::OpenLink("#v=1&s=AAAA".into()));
        assert!(state.refused.is_some() && state.notice.is_some());
        assert_eq!(state.work, before);
    }

    #[test]
    fn the_address_holds_the_scenario_and_the_sight() {
        let mut state = dragged(&["3"]);
        for name in ["a&s=b", "c, d", "é."] {
            state.apply(Action::Edit(String::new(), Box::new(|it| it.add_account(name, "root"))));
        }
        state.sight = Sight {
            score: Score::LevelFs,
            stack: Stack::Idle,
            parent: Some("a&s=b".into()),
            isolated: vec!["c, d".into(), "é.".into()],
            drawer: Some("idle".into()),
            bookmark: Bookmark { at: Some(60), zoom: Some(0..7200), job: Some(3) },
            inquiry: Inquiry { seeds: 128, has_other_demand: true, sliders: vec![KEY.into()] },
            hidden: vec![KEY.into()],
        };
        let opened = State::at(&address::write(&state).unwrap());
        assert_eq!((opened.work, opened.sight), (state.work, state.sight));
    }
}
