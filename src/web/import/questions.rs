//! What an import asks: which column holds what, which week, and where the accounts go.

use yew::prelude::*;

use super::reader::Found;
use super::session::{Handle, Session, change};
use crate::formats::{DATE_ORDER, FIELDS};
use crate::scenario::ROOT;
use crate::web::fields::{Fold, Narrowed, select};
use crate::web::trace::week_select;

/// A longer trace opens on one week, which is quick to simulate.
const MOST_WEEKS_SHOWN_WHOLE: usize = 2;
/// The fields that most tables need come first, and the others are folded away.
const MAIN_FIELDS: [&str; 10] =
    ["submit", DATE_ORDER, "elapsed", "limit", "start", "end", "gpus", "cpus", "user", "account"];
const LENGTHS: [&str; 2] = ["elapsed", "limit"];
const UNITS: [&str; 3] = ["seconds", "minutes", "hours"];

pub fn columns(session: &Handle) -> Html {
    let report = &session.report;
    if report.column_names.is_empty() {
        return Html::default();
    }
    let dates = ["day-first", "month-first"].map(String::from);
    let row = |field: &'static str| {
        let choices = if field == DATE_ORDER { &dates[..] } else { &report.column_names };
        let chosen = session.order.columns.get(field).map(|choice| {
            let with_unit = choice.rsplit_once(':').filter(|(_, unit)| UNITS.contains(unit));
            with_unit.unwrap_or((choice, ""))
        });
        let values: Vec<String> = choices.iter().cloned().chain([String::new()]).collect();
        let position = values.iter().position(|value| Some(&**value) == chosen.map(|it| it.0));
        let none = (field != DATE_ORDER).then(|| "no column".to_owned());
        let options = ["work it out".into()].into_iter().chain(choices.iter().cloned()).chain(none);
        let on_choose =
            set_column(session, field, move |index| Some(values[index.checked_sub(1)?].clone()));
        html! {
            <>
                {select(field, options.collect(), position.map_or(0, |it| it + 1), on_choose)}
                if let Some((column, unit)) = chosen.filter(|it| LENGTHS.contains(&field) && !it.0.is_empty()) {
                    {unit_select(session, field, column.to_owned(), unit)}
                }
            </>
        }
    };
    let others = FIELDS.iter().map(|it| it.0).filter(|field| !MAIN_FIELDS.contains(field));
    let is_needed = report.error.as_ref().is_some_and(|error| error.need.is_some());
    html! {
        <Fold title="Which column holds what" {is_needed}>
            <p class="help">{"Each job needs the time of its submission, and how long it ran: elapsed, or start and end. Dates says how to read 03/01."}</p>
            <div class="pairs">{for MAIN_FIELDS.map(row)}</div>
            <Fold title="More columns"><div class="pairs">{for others.map(row)}</div></Fold>
        </Fold>
    }
}

fn unit_select(session: &Handle, field: &'static str, column: String, unit: &str) -> Html {
    let options = ["work it out"].into_iter().chain(UNITS).map(String::from).collect();
    let position = UNITS.iter().position(|known| *known == unit).map_or(0, |it| it + 1);
    let on_choose = set_column(session, field, move |index| {
        Some(
            index.checked_sub(1).map_or(column.clone(), |unit| format!("{column}:{}", UNITS[unit])),
        )
    });
    select(&format!("{field} is in"), options, position, on_choose)
}

fn set_column(
    session: &Handle,
    field: &'static str,
    choice: impl Fn(usize) -> Option<String> + 'static,
) -> Callback<usize> {
    change(session, move |session, index| {
        match choice(index) {
            Some(choice) => session.order.columns.insert(field.into(), choice),
            None => session.order.columns.remove(field),
        };
        (session.trace, session.week) = (None, None);
        session.read_again();
    })
}

/// Until the person chooses, it is the busiest. The first has no history, and the last is cut short.
pub fn chosen_week(session: &Session, found: &Found) -> Option<i64> {
    let is_long = !found.has_period && found.weeks.len() > MOST_WEEKS_SHOWN_WHOLE;
    let inner = if is_long { &found.weeks[1..found.weeks.len() - 1] } else { &[] };
    let busiest = inner.iter().max_by(|one, other| one.hours.total_cmp(&other.hours));
    session.week.unwrap_or(busiest.map(|week| week.start))
}

pub fn period(session: &Handle, found: &Found) -> Html {
    if found.has_period || found.weeks.len() < 2 {
        return Html::default();
    }
    let on_choose = change(session, |session, week| session.week = Some(week));
    week_select(&found.weeks, chosen_week(session, found), Some("The whole trace"), on_choose)
}

pub fn placement(session: &Handle, found: &Found) -> Html {
    let Some(base) = session.order.base.as_ref().filter(|_| !found.new_accounts.is_empty()) else {
        return Html::default();
    };
    let members = base.members().map(|member| member.name.clone());
    let parents: Vec<String> = [ROOT.to_owned()].into_iter().chain(members).collect();
    let (session, names) = (session.clone(), found.new_accounts.clone());
    let show = Callback::from(move |names: Vec<String>| {
        let row = |name: &String| {
            let chosen = session.order.placement.get(name);
            let position = parents.iter().position(|parent| Some(parent) == chosen);
            let (account, all) = (name.clone(), parents.clone());
            let on_choose = change(&session, move |session, index: usize| {
                session.order.placement.insert(account.clone(), all[index].clone());
                session.read_again();
            });
            select(name, parents.clone(), position.unwrap_or(0), on_choose)
        };
        html! { <div class="pairs">{for names.iter().map(row)}</div> }
    });
    html! {
        <section>
            <h3>{"Put the trace's accounts under"}</h3>
            <Narrowed {names} {show} />
        </section>
    }
}
