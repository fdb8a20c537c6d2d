//! Any mix of inputs, in any order, becomes one scenario.

use std::borrow::Cow;

use super::accounting::{Database, Listing, read_dump, read_listing};
use super::assemble::{Counts, Parts, assemble};
use super::conf::{self, Conf};
use super::joined;
use super::kind::{self, Kind, is_trace};
use super::link::{self, Link};
use super::scenario_file::{self, Agenda, Document};
use super::table::Header;
use super::trace::{self, Columns, Placement, Trace, TraceReader};
use super::{Error, MAX_FILE_BYTES, Notes, Result, base_name};
use crate::scenario::order::sorted_by_key;
use crate::scenario::{Problem, Scenario, presets};

/// A file, pasted text or a link. Its name is for messages and for Include lines only.
#[derive(Clone, Debug)]
pub struct File {
    pub name: String,
    pub bytes: Vec<u8>,
}

#[derive(Clone, Debug, Default)]
pub struct Choices {
    /// The scenario to lay the files over. A scenario file or a link among them takes its place.
    pub base: Option<Scenario>,
    /// What goes with the base.
    pub agenda: Agenda,
    /// A trace that was read in chunks, or kept from before.
    pub trace: Option<Trace>,
    /// For a trace among the files.
    pub columns: Columns,
    pub placement: Placement,
}

#[derive(Clone, Debug)]
pub struct Imported {
    /// It has passed validation, and holds real names.
    pub scenario: Scenario,
    /// That of the scenario which the files were laid over, and they are laid over it too.
    pub agenda: Agenda,
    /// There is one exactly when the scenario replays one.
    pub trace: Option<Trace>,
    pub notes: Notes,
    pub counts: Counts,
    /// The files that Include lines name and that were not given.
    pub missing_includes: Vec<String>,
}

impl Imported {
    /// Lets verdicts be given on a cluster that the trace itself states, or on any guess if told to.
    pub fn confirm_cluster(&mut self, even_a_guess: bool) {
        if let Some((source, trace)) = self.scenario.trace.as_mut().zip(self.trace.as_ref()) {
            source.cluster_unconfirmed &= !even_a_guess && !trace.states_capacity();
        }
    }
}

pub fn import(files: &[File], choices: Choices) -> Result<Imported> {
    let mut notes = Notes::default();
    let mut sorted = Sorted::new(files, &mut notes)?;
    let database = sorted.read_database(&mut notes)?;
    let Choices { base, agenda, trace: given, mut columns, placement } = choices;
    let saved = sorted.document.as_ref().and_then(|scenario| scenario.trace.as_ref());
    if let Some(source) = saved.filter(|_| columns.is_empty()) {
        columns.clone_from(&source.columns);
    }
    let trace = match &sorted.traces[..] {
        [first, others @ ..] => {
            let mut reader = TraceReader::new(&first.name, &columns);
            reader.push(&first.bytes)?;
            for file in others {
                reader.next_file(&file.name)?;
                reader.push(&file.bytes)?;
            }
            Some(reader.finish()?)
        }
        [] => given,
    };
    if let (Some(source), Some(scenario)) = (saved, &sorted.document)
        && !trace.as_ref().is_some_and(|trace| trace.is_source_of(scenario))
    {
        return Err(trace::missing(source));
    }
    let conf = Conf::read(&pairs(&sorted.confs), &mut notes)?;
    let missing_includes = conf.missing_includes.clone();
    let mut agenda = if sorted.document.is_some() { sorted.agenda.clone() } else { agenda };
    let base = sorted.document.clone().or(base);
    let parts = Parts { conf, database, trace: trace.as_ref(), placement };
    let (scenario, counts) = assemble(&parts, base.clone(), &mut notes)?;
    scenario.validate().map_err(|problems| {
        let only = if let [file] = files { file.name.as_str() } else { "" };
        Error::from(problems).in_file(only)
    })?;
    if base.as_ref() != Some(&scenario) {
        lay_over(&mut agenda, &parts, &mut notes)?;
        agenda.from_day.take_if(|day| *day > scenario.days);
    }
    Ok(Imported { scenario, agenda, trace, notes, counts, missing_includes })
}

/// Otherwise the files themselves would count as a change from the baseline.
fn lay_over(agenda: &mut Agenda, parts: &Parts, notes: &mut Notes) -> Result<()> {
    let proposals = agenda.proposals.iter_mut().map(|it| (it.name.as_str(), &mut it.scenario));
    let mut all: Vec<_> =
        agenda.baseline.iter_mut().map(|it| ("baseline", it)).chain(proposals).collect();
    if !all.is_empty() {
        notes.assume("what the files set holds for the baseline and every proposal too");
    }
    for (name, scenario) in &mut all {
        let named = |error: Error| Error::new(format!("{name}: {error}"));
        let base = Some(Scenario::clone(scenario));
        let (laid, _) = assemble(parts, base, &mut Notes::default()).map_err(named)?;
        laid.validate().map_err(|problems| named(problems.into()))?;
        **scenario = laid.into();
    }
    Ok(())
}

/// A valid scenario file or link, without the trace that it may name.
pub fn read_document(file: &File) -> Result<Document> {
    let Sorted { document, agenda, model, .. } =
        Sorted::new(std::slice::from_ref(file), &mut Notes::default())?;
    let document = document.map(|scenario| Document { model, scenario, agenda });
    document.ok_or_else(|| Error::new("this is not a scenario file or a link").in_file(&file.name))
}

pub fn read_scenario(file: &File) -> Result<Scenario> {
    Ok(read_document(file)?.scenario)
}

/// How a scenario file or a link among the files says to read its trace.
pub fn saved_columns(files: &[File]) -> Columns {
    let sorted = Sorted::new(files, &mut Notes::default()).ok();
    sorted
        .and_then(|sorted| sorted.document?.trace)
        .map(|source| source.columns)
        .unwrap_or_default()
}

impl From<Vec<Problem>> for Error {
    fn from(problems: Vec<Problem>) -> Self {
        const SHOWN: usize = 10;
        let mut lines: Vec<String> = problems.iter().take(SHOWN).map(Problem::to_string).collect();
        if problems.len() > SHOWN {
            lines.push(format!("and {} more", problems.len() - SHOWN));
        }
        Self::new(lines.join("\n"))
    }
}

type Text<'a> = (&'a str, Cow<'a, str>);

/// The files by kind.
#[derive(Default)]
struct Sorted<'a> {
    document: Option<Scenario>,
    agenda: Agenda,
    model: u32,
    traces: Vec<&'a File>,
    confs: Vec<Text<'a>>,
    dumps: Vec<Text<'a>>,
    listings: Vec<(Listing, Header, Text<'a>)>,
}

impl<'a> Sorted<'a> {
    fn new(files: &'a [File], notes: &mut Notes) -> Result<Self> {
        let files = sorted_by_key(files, |&file| TraceReader::order(&file.name));
        let (traces, others): (Vec<&File>, _) = files.iter().partition(|it| is_trace(&it.bytes));
        let text = |file: &'a File| match file.bytes.len() {
            ..=MAX_FILE_BYTES => kind::text(&file.bytes),
            _ => Err(Error::new("this is larger than 64 MB, and it is not a trace")),
        };
        let texts = others.into_iter().map(|file| match text(file) {
            Ok(text) => Ok((file.name.as_str(), text)),
            Err(error) => Err(error.in_file(&file.name)),
        });
        let texts = texts.collect::<Result<Vec<Text>>>()?;
        let included: Vec<String> =
            texts.iter().flat_map(|(_, text)| conf::includes(text)).collect();
        let mut sorted = Self { traces, ..Self::default() };
        for (name, text) in texts {
            // What is included may be empty, or hold nothing that is modelled.
            let is_included = included.iter().any(|path| base_name(path) == base_name(name));
            let kind = if is_included { Ok(Kind::Conf) } else { kind::kind(&text) };
            let added = kind.and_then(|kind| sorted.add(kind, (name, text), notes));
            added.map_err(|error| error.in_file(name))?;
        }
        sorted.listings = sorted_by_key(sorted.listings, |(listing, ..)| *listing);
        Ok(sorted)
    }

    fn add(&mut self, kind: Kind, (name, text): Text<'a>, notes: &mut Notes) -> Result<()> {
        let document = match kind {
            Kind::ScenarioFile => scenario_file::read(&text)?,
            Kind::Link => match link::read(&text)? {
                Link::Document(document) => *document,
                Link::Preset(preset) => {
                    Document::new(presets::load(&preset).map_err(|it| vec![it])?)
                }
            },
            other => {
                // Mail and web pages keep indentation with these.
                let text = Cow::from(text.replace('\u{a0}', " "));
                joined::check_is_one_export(&text)?;
                match other {
                    Kind::Conf => self.confs.push((name, text)),
                    Kind::Dump => self.dumps.push((name, text)),
                    Kind::Listing(listing, header) => {
                        self.listings.push((listing, header, (name, text)))
                    }
                    Kind::GresConf => {
                        notes.understand("gres.conf is not needed: GPUs come from the node lines")
                    }
                    _ => return Err(kind::unknown(&text)),
                }
                return Ok(());
            }
        };
        if let Some(warning) = document.model_warning() {
            notes.assume(warning);
        }
        // Everything after this point may rely on a valid scenario.
        document.validate()?;
        (self.agenda, self.model) = (document.agenda, document.model);
        match self.document.replace(document.scenario) {
            Some(_) => Err(Error::new("give one scenario file or link at a time")),
            None => Ok(()),
        }
    }

    fn read_database(&mut self, notes: &mut Notes) -> Result<Database> {
        let mut database = Database::default();
        for (name, text) in &self.dumps {
            read_dump(text, &mut database, notes).map_err(|error| error.in_file(name))?;
        }
        for (listing, header, (name, text)) in &mut self.listings {
            read_listing(*listing, header, text, &mut database, notes)
                .map_err(|error| error.in_file(name))?;
        }
        if !self.dumps.is_empty() {
            database.supply_normal_qos();
        }
        let names = self.listings.iter().filter(|it| it.0 != Listing::Qos).map(|it| it.2.0);
        database.file =
            names.chain(self.dumps.iter().map(|it| it.0)).next().unwrap_or_default().to_owned();
        Ok(database)
    }
}

fn pairs<'a>(texts: &'a [Text]) -> Vec<(&'a str, &'a str)> {
    texts.iter().map(|(name, text)| (*name, text.as_ref())).collect()
}
