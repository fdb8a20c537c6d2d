//! Where in time the person is looking: the cross-hair, the playhead and the zoom. It changes with
//! every frame, so it is kept apart from the store, and only its readers are redrawn.

use std::ops::Range;
use std::rc::Rc;

use gloo_timers::callback::Timeout;
use yew::prelude::*;

use super::state::use_store;
use super::widgets::look;
use crate::charts::Clock;
use crate::scenario::{DAY, HOUR, MINUTE, Time};
use crate::workload::same_demand;

const SHORTEST_SPAN: Time = 30 * MINUTE;
/// A working afternoon.
const FIRST_PLAYHEAD: Time = 2 * DAY + 14 * HOUR;
/// The queue is read at every fourth frame of playback: nobody reads faster.
const FRAMES_PER_MOMENT: u32 = 4;
const BOOKMARK_DELAY_MS: u32 = 300;

pub type Watcher = UseReducerHandle<Watch>;
pub type Mover = UseReducerDispatcher<Watch>;

#[hook]
pub fn use_watch() -> Watcher {
    use_context().expect("the app provides the watch")
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Watch {
    pub horizon: Time,
    pub clock: Clock,
    /// The cross-hair.
    pub hover: Option<Time>,
    pub playhead: Time,
    /// The playhead as the views ask about it.
    pub moment: Time,
    pub zoom: Option<Range<Time>>,
    pub subject: Option<Subject>,
    pub listing: Listing,
    /// Whether a view that has a playhead is open.
    pub has_playhead: bool,
    pub is_playing: bool,
    frames: u32,
}

/// What is being explained.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Subject {
    Job(u32),
    /// A lane and a time: whatever is there, usually an idle stretch.
    Spot(u32, Time),
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Listing {
    #[default]
    Waiting,
    Running,
    Idle,
}

/// The part of the watch that travels in a link.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Bookmark {
    pub at: Option<Time>,
    pub zoom: Option<Range<Time>>,
    pub job: Option<u32>,
}

pub enum Move {
    Open(Time, Bookmark),
    Period(Time, Clock),
    Hover(Option<Time>),
    Seek(Time),
    /// A frame of playback, of so many seconds, and whether the views must follow at once.
    Advance(Time, bool),
    Play(bool),
    ShowPlayhead(bool),
    Zoom(Option<Range<Time>>),
    /// Multiplies the span's length, about a moment that stays where it is.
    Scale(f64, Time),
    /// By a part of the span's length.
    Pan(f64),
    Choose(Option<Subject>),
    List(Listing),
}

impl Reducible for Watch {
    type Action = Move;

    fn reduce(mut self: Rc<Self>, action: Move) -> Rc<Self> {
        Rc::make_mut(&mut self).apply(action);
        self
    }
}

impl Watch {
    pub fn span(&self) -> Range<Time> {
        self.zoom.clone().unwrap_or(0..self.horizon)
    }

    /// The moment whose values the charts give.
    pub fn cursor(&self) -> Option<Time> {
        let playhead = self.has_playhead.then_some(self.playhead);
        self.hover.or(playhead.filter(|time| self.span().contains(time)))
    }

    fn apply(&mut self, action: Move) {
        let span = self.span();
        let length = (span.end - span.start) as f64;
        match action {
            Move::Open(horizon, Bookmark { at, zoom, job }) => {
                self.horizon = horizon;
                self.seek(at.unwrap_or(self.first_playhead()));
                self.zoom_to(zoom);
                self.subject = job.map(Subject::Job);
            }
            Move::Period(horizon, clock) => {
                (self.horizon, self.clock) = (horizon, clock);
                self.seek(self.playhead);
                self.zoom_to(self.zoom.clone());
            }
            Move::Hover(time) => self.hover = time,
            Move::Seek(time) => self.seek(time),
            Move::Advance(seconds, at_once) => self.advance(seconds, at_once),
            Move::Play(is_playing) => {
                let restarts = !span.contains(&self.playhead) || self.playhead + 1 >= self.horizon;
                self.seek(if is_playing && restarts { span.start } else { self.playhead });
                self.is_playing = is_playing;
            }
            Move::ShowPlayhead(is_shown) => {
                (self.has_playhead, self.is_playing) = (is_shown, false)
            }
            Move::Zoom(span) => self.zoom_to(span),
            Move::Scale(factor, about) => {
                let factor = factor.max(SHORTEST_SPAN as f64 / length);
                let scaled = |time: Time| about + ((time - about) as f64 * factor) as Time;
                self.zoom_to(Some(scaled(span.start)..scaled(span.end)));
            }
            Move::Pan(part) => {
                let by = (part * length) as Time;
                self.zoom_to(Some(span.start + by..span.end + by));
            }
            Move::Choose(subject) => self.subject = subject,
            Move::List(listing) => (self.listing, self.subject) = (listing, None),
        }
    }

    fn first_playhead(&self) -> Time {
        FIRST_PLAYHEAD.min(self.horizon / 2)
    }

    fn seek(&mut self, time: Time) {
        self.playhead = time.min(self.horizon - 1).max(0);
        self.moment = self.playhead;
    }

    fn advance(&mut self, seconds: Time, at_once: bool) {
        let (before, span) = (self.moment, self.span());
        self.seek(self.playhead + seconds);
        self.frames = (self.frames + 1) % FRAMES_PER_MOMENT;
        self.is_playing &= self.playhead + 1 < self.horizon;
        if self.is_playing && self.frames > 0 && !at_once {
            self.moment = before;
        }
        if self.playhead >= span.end {
            self.zoom_to(Some(self.playhead..self.playhead + span.end - span.start));
        }
    }

    /// Slides the span into the period, keeping its length.
    fn zoom_to(&mut self, span: Option<Range<Time>>) {
        self.zoom = span.and_then(|span| {
            let length = span.end.saturating_sub(span.start).max(SHORTEST_SPAN);
            let start = span.start.min(self.horizon - length).max(0);
            (length < self.horizon).then(|| start..start + length)
        });
    }

    fn bookmark(&self) -> Bookmark {
        Bookmark {
            at: (self.playhead != self.first_playhead()).then_some(self.playhead),
            zoom: self.zoom.clone(),
            job: if let Some(Subject::Job(job)) = self.subject { Some(job) } else { None },
        }
    }
}

impl Bookmark {
    /// Takes a parameter of a link, if it is one of its own and makes sense.
    pub fn read(&mut self, name: &str, value: &str) {
        let time = |text: &str| text.parse::<u32>().ok().map(Time::from);
        match name {
            "at" => self.at = time(value),
            "zoom" => self.zoom = value.split_once('-').and_then(|(a, b)| Some(time(a)?..time(b)?)),
            "job" => self.job = value.parse().ok(),
            _ => {}
        }
    }

    pub fn parameters(&self) -> impl Iterator<Item = (&'static str, String)> {
        let at = self.at.map(|at| ("at", at.to_string()));
        let zoom = self.zoom.as_ref().map(|span| ("zoom", format!("{}-{}", span.start, span.end)));
        [at, zoom, self.job.map(|job| ("job", job.to_string()))].into_iter().flatten()
    }
}

/// Provides the watch, and keeps it in step with the scenario and the address.
#[component]
pub fn Watching(props: &html::ChildrenProps) -> Html {
    let store = use_store();
    let scenario = &store.work.scenario;
    let horizon = Time::from(scenario.days) * DAY;
    let watch = use_reducer_eq(|| {
        let mut watch = Watch { clock: Clock::of(scenario), ..Watch::default() };
        watch.apply(Move::Open(horizon, store.sight.bookmark.clone()));
        watch
    });

    let (earlier, mover) = (use_mut_ref(|| scenario.clone()), watch.dispatcher());
    use_effect_with(scenario.clone(), move |scenario| {
        mover.dispatch(Move::Period(horizon, Clock::of(scenario)));
        let earlier = earlier.replace(scenario.clone());
        // With other demand, the same index is another job.
        if !same_demand(&earlier, scenario) || earlier.trace != scenario.trace {
            mover.dispatch(Move::Choose(None));
        }
    });
    let (own, mover) = (watch.bookmark(), watch.dispatcher());
    let is_in_step = own == store.sight.bookmark;
    let saved = use_mut_ref(|| None::<Bookmark>);
    let last_saved = saved.clone();
    use_effect_with(store.sight.bookmark.clone(), move |opened| {
        // On a slow machine, what was saved here can come back after the person has moved on.
        if last_saved.take().as_ref() != Some(opened) && !is_in_step {
            mover.dispatch(Move::Open(horizon, opened.clone()));
        }
    });
    let save = look(&store, move |sight, bookmark: Bookmark| {
        saved.replace(Some(bookmark.clone()));
        sight.bookmark = bookmark;
    });
    let is_due = !is_in_step && !watch.is_playing && !store.is_dragging;
    use_effect_with(is_due.then(|| (own, store.sight.clone())), move |due| {
        let timeout =
            due.clone().map(|(own, _)| Timeout::new(BOOKMARK_DELAY_MS, move || save.emit(own)));
        move || drop(timeout)
    });
    html! { <ContextProvider<Watcher> context={watch}>{props.children.clone()}</ContextProvider<Watcher>> }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scenario::WEEK;

    fn after<const COUNT: usize>(moves: [Move; COUNT]) -> Watch {
        let mut watch = Watch { horizon: WEEK, ..Watch::default() };
        moves.into_iter().for_each(|action| watch.apply(action));
        watch
    }

    #[test]
    fn the_zoom_stays_within_the_period() {
        assert_eq!(
            after([Move::Zoom(Some(DAY..2 * DAY)), Move::Pan(9.0)]).zoom,
            Some(6 * DAY..WEEK)
        );
        assert_eq!(after([Move::Scale(0.5, 0), Move::Scale(3.0, DAY)]).zoom, None);
        assert_eq!(after([Move::Scale(1e-9, 0)]).zoom, Some(0..SHORTEST_SPAN));
        assert_eq!(
            after([Move::Zoom(Some(DAY..WEEK)), Move::Period(DAY, Clock::default())]).zoom,
            None
        );
    }

    #[test]
    fn playback_stops_at_the_end_and_starts_again_from_the_beginning() {
        let ended = after([Move::Play(true), Move::Advance(2 * WEEK, false)]);
        assert_eq!((ended.is_playing, ended.moment), (false, WEEK - 1));
        assert_eq!(after([Move::Seek(WEEK), Move::Play(true)]).playhead, 0);
    }
}
