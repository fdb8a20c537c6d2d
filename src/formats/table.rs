//! Tables with a header: Slurm's parsable and fixed-width forms, and what spreadsheets make of them.

use std::borrow::Cow;
use std::ops::Range;

use csv_core::{ReadFieldResult, ReaderBuilder};

pub(super) type Cells<'a> = Vec<Cow<'a, str>>;

pub(super) struct Header {
    /// Counted from 1.
    pub line: u32,
    /// As written, without the empty name that `-p` leaves at the end.
    pub names: Vec<String>,
    /// The names as [`key`] gives them.
    pub keys: Vec<String>,
    /// The empty names at the end.
    padding: usize,
    layout: Layout,
}

/// Not `Clone`: a clone of csv-core's reader loses its tables and never finishes a row.
enum Layout {
    /// With a reader, which is slow to build, from the first row that holds a quote.
    Separated(String, Option<Box<csv_core::Reader>>),
    /// The characters under each run of dashes.
    Ruled(Vec<Range<usize>>),
    Spaced,
}

/// A column's name without case, spaces or punctuation.
pub(super) fn key(name: &str) -> String {
    name.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// Numbered lines, however they end.
pub(super) fn lines(text: &str) -> impl Iterator<Item = (u32, &str)> {
    (1..).zip(text.lines().flat_map(|line| line.trim_end_matches('\r').split('\r')))
}

/// Whether a line holds nothing: it is empty, a ruler, or separators alone.
pub(super) fn is_blank(line: &str) -> bool {
    !line.chars().any(char::is_alphanumeric)
}

impl Header {
    /// The line near the top that has the most of the known names, below any title or prompt.
    pub fn find(text: &str, is_known: &dyn Fn(&str) -> bool) -> Option<Self> {
        let top: Vec<(u32, &str)> =
            lines(text).filter(|(_, line)| !line.trim().is_empty()).take(40).collect();
        let mut best: Option<(usize, Self)> = None;
        for (position, &(line, text)) in top.iter().enumerate() {
            let below = top.get(position + 1).map_or("", |(_, text)| text);
            for header in Self::candidates(line, text, below) {
                let known = header.keys.iter().filter(|key| is_known(key)).count();
                // Rows and prose may hold a known word or two.
                let numbers = header.names.iter().filter(|it| it.starts_with(char::is_numeric));
                let is_prose = header.names.iter().any(|name| name.len() > 60)
                    || (matches!(header.layout, Layout::Spaced) && known * 2 < header.keys.len());
                if !is_prose
                    && numbers.count() <= known / 4
                    && known > best.as_ref().map_or(1, |(most, _)| *most)
                {
                    best = Some((known, header));
                }
            }
        }
        best.map(|(_, header)| header)
    }

    /// The first line that is all words and has as many cells as the line below it.
    pub fn find_any(text: &str) -> Option<Self> {
        let top: Vec<(u32, &str)> = lines(text).filter(|(_, l)| !is_blank(l)).take(12).collect();
        top.windows(2).find_map(|pair| {
            Self::candidates(pair[0].0, pair[0].1, "").into_iter().find_map(|mut header| {
                let is_word =
                    |name: &String| name.starts_with(char::is_alphabetic) && name.len() <= 60;
                let fits = header.separator().is_some()
                    && header.names.len() > 1
                    && header.names.iter().skip_while(|name| name.is_empty()).all(is_word)
                    && header.split(pair[1].1).len() == header.names.len();
                fits.then_some(header)
            })
        })
    }

    pub fn position(&self, keys: &[&str]) -> Option<usize> {
        keys.iter().find_map(|wanted| self.keys.iter().position(|key| key == wanted))
    }

    pub fn separator(&self) -> Option<&str> {
        match &self.layout {
            Layout::Separated(separator, _) => Some(separator),
            _ => None,
        }
    }

    /// Whether Slurm may have cut values short, ending them with `+`.
    pub fn cuts_values(&self) -> bool {
        self.separator().is_none()
    }

    /// Whether these cells are the header again, as where two exports were joined.
    pub fn is_repeated(&self, cells: &Cells) -> bool {
        self.names.iter().zip(cells).all(|(name, cell)| name == cell.trim())
    }

    /// Cells keep their leading spaces, by which `sshare` shows depth. Empty cells under the
    /// header's empty names are dropped.
    pub fn split<'a>(&mut self, line: &'a str) -> Cells<'a> {
        let (width, padding) = (self.names.len(), self.padding);
        let fitted = |mut cells: Cells<'a>| {
            cells.truncate(
                cells.len()
                    - empty_at_end(&cells).min(padding).min(cells.len().saturating_sub(width)),
            );
            cells
        };
        match &mut self.layout {
            Layout::Spaced => line.split_whitespace().map(Cow::from).collect(),
            Layout::Ruled(spans) => split_ruled(line, spans),
            Layout::Separated(separator, reader) => {
                if let (&[byte], true) = (separator.as_bytes(), line.contains('"')) {
                    let build = || Box::new(ReaderBuilder::new().delimiter(byte).build());
                    let reader = reader.get_or_insert_with(build);
                    let mut cells = split_quoted(line, reader);
                    // A spreadsheet that took each line for one cell quotes those with a comma.
                    if let ([whole], "|") = (&cells[..], separator.as_str()) {
                        let parts = split_plain(whole, separator, width).into_iter();
                        cells = parts.map(|cell| cell.into_owned().into()).collect();
                    }
                    let cells = fitted(cells);
                    // Slurm does not quote, so a quote in its output may be part of a job's name.
                    if cells.len() == width || separator != "|" || width == 0 {
                        return cells;
                    }
                }
                fitted(split_plain(line, separator, width))
            }
        }
    }

    fn candidates(line: u32, text: &str, below: &str) -> Vec<Self> {
        if text.len() > 16_384 {
            return Vec::new();
        }
        let is_ruler = below.contains("--") && below.chars().all(|mark| "-. \u{a0}".contains(mark));
        // Whatever follows the first name may be the separator that `--delimiter` chose.
        let in_name = |letter: char| letter.is_alphanumeric() || " \u{a0}_\"".contains(letter);
        let chosen = text.trim_start_matches(in_name).split(in_name).next().unwrap_or_default();
        let separated = ["|", "\t", ",", ";", chosen]
            .into_iter()
            .filter(|separator| !separator.is_empty() && text.contains(separator))
            .filter(|&by| by == chosen || !chosen.contains(by) || text.matches(chosen).count() < 3)
            .map(|separator| Layout::Separated(separator.to_owned(), None));
        let spaced = match is_ruler {
            true => Some(Layout::Ruled(words(below))),
            false => (!text.contains(['|', '\t', ',', ';'])).then_some(Layout::Spaced),
        };
        let header = |layout| {
            let mut header = Self { line, names: Vec::new(), keys: Vec::new(), padding: 0, layout };
            let cells = header.split(text);
            header.padding = empty_at_end(&cells);
            let named = &cells[..cells.len() - header.padding];
            header.names = named.iter().map(|name| name.trim().to_owned()).collect();
            header.keys = header.names.iter().map(|name| key(name)).collect();
            header
        };
        separated.chain(spaced).map(header).collect()
    }
}

/// Whether the cells are a sentence or a sum that a person added to a table.
pub(super) fn is_remark(cells: &Cells) -> bool {
    let mut filled = cells.iter().map(|cell| cell.trim()).filter(|cell| !cell.is_empty());
    let first = filled.next().unwrap_or_default();
    // Slurm would print an account or a QOS of this name in lower case.
    ["Total", "Totals", "TOTAL", "Sum", "Grand Total"].contains(&first.trim_end_matches(':'))
        || (first.contains(' ') && filled.next().is_none())
}

pub(super) fn empty_at_end(cells: &Cells) -> usize {
    cells.iter().rev().take_while(|cell| cell.trim().is_empty()).count()
}

fn split_plain<'a>(line: &'a str, separator: &str, width: usize) -> Cells<'a> {
    let &[byte] = separator.as_bytes() else {
        return line.split(separator).map(Cow::from).collect();
    };
    let mut cells = Vec::with_capacity(width + 1);
    let mut from = 0;
    for at in memchr::memchr_iter(byte, line.as_bytes()).chain([line.len()]) {
        cells.push(Cow::from(&line[from..at]));
        from = at + 1;
    }
    cells
}

fn split_quoted(line: &str, reader: &mut csv_core::Reader) -> Cells<'static> {
    reader.reset();
    let (mut cells, mut rest) = (Vec::new(), line.as_bytes());
    let (mut cell, mut length) = (vec![0; line.len() + 1], 0);
    loop {
        let (result, read, written) = reader.read_field(rest, &mut cell[length..]);
        (rest, length) = (&rest[read..], length + written);
        match result {
            ReadFieldResult::InputEmpty => {}
            ReadFieldResult::Field { .. } => {
                let text = String::from_utf8_lossy(&cell[..length]);
                // A quote after a space does not open a quoted cell for the reader.
                let inner = text.trim().strip_circumfix('"', '"');
                cells.push(inner.unwrap_or(&text).to_owned().into());
                length = 0;
            }
            ReadFieldResult::OutputFull | ReadFieldResult::End => return cells,
        }
    }
}

/// Each word goes to the column that it overlaps most, which also reads tables aligned by hand.
fn split_ruled(line: &str, spans: &[Range<usize>]) -> Cells<'static> {
    let letters: Vec<char> = line.chars().collect();
    let mut extents: Vec<Option<Range<usize>>> = vec![None; spans.len()];
    let mut column = 0;
    for word in words(line) {
        let overlap =
            |span: &Range<usize>| word.end.min(span.end) as i64 - word.start.max(span.start) as i64;
        while spans.get(column + 1).is_some_and(|next| overlap(next) > overlap(&spans[column])) {
            column += 1;
        }
        let start = word.start.min(spans[column].start.max(last_end(&extents[..column])));
        extents[column].get_or_insert(start..word.end).end = word.end;
    }
    let text = |extent: Option<Range<usize>>| letters[extent.unwrap_or(0..0)].iter().collect();
    extents.into_iter().map(|extent| Cow::Owned(text(extent))).collect()
}

fn last_end(extents: &[Option<Range<usize>>]) -> usize {
    extents.iter().rev().flatten().next().map_or(0, |extent| extent.end)
}

/// Where the words are, in characters.
fn words(line: &str) -> Vec<Range<usize>> {
    let mut words: Vec<Range<usize>> = Vec::new();
    for (at, _) in line.chars().enumerate().filter(|(_, letter)| !letter.is_whitespace()) {
        match words.last_mut() {
            Some(word) if word.end == at => word.end += 1,
            _ => words.push(at..at + 1),
        }
    }
    words
}
