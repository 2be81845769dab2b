//! A file as a stream of instances: comments, titles, tables and JSON lines, for every puzzle.

use std::io::{self, Read};
use std::mem;
use std::path::Path;

use super::columns::{Columns, Row};
use super::json;
use super::lines::{Line, Lines, MAX_LINE, open, overlong};
use super::{Column, Found, Instance, Reader, is_separator, is_space, nesting, quote};
use crate::error::Result;

/// More lines than this before the first instance are no title.
const MAX_TITLES: usize = 20;
/// The most lines that a quoted cell may span.
const MAX_ROW_LINES: u64 = 100;

/// Reads instances in batches, in bounded memory.
pub(crate) struct Instances<S> {
    lines: Lines<Box<dyn Read + Send>>,
    /// Whether reading on can never block, as it can on a pipe or a terminal.
    is_file: bool,
    is_done: bool,
    parser: Parser<S>,
}

impl<S> Instances<S> {
    pub(crate) fn from_file(path: &Path, reader: Box<dyn Reader<S>>) -> Result<Self> {
        Ok(Self::new(Box::new(open(path)?), &path.display().to_string(), path.is_file(), reader))
    }

    pub(crate) fn from_standard_input(reader: Box<dyn Reader<S>>) -> Self {
        let is_file = cfg!(unix) && Path::new("/dev/stdin").is_file();
        Self::new(Box::new(io::stdin()), "standard input", is_file, reader)
    }

    /// `name` stands for the stream in messages.
    pub(crate) fn from_stream(
        stream: impl Read + Send + 'static,
        name: &str,
        reader: Box<dyn Reader<S>>,
    ) -> Self {
        Self::new(Box::new(stream), name, false, reader)
    }

    fn new(
        stream: Box<dyn Read + Send>,
        name: &str,
        is_file: bool,
        reader: Box<dyn Reader<S>>,
    ) -> Self {
        let parser = Parser { reader, mode: Mode::Opening { titles: Vec::new() } };
        Self { lines: Lines::new(stream, name), is_file, is_done: false, parser }
    }

    pub(crate) fn name(&self) -> &str {
        &self.lines.name
    }

    /// The next instances: at most `most`, unless one line holds more. It waits for input only
    /// while it has none to give.
    pub(crate) fn next_batch(&mut self, most: usize) -> Result<Option<Found<S>>> {
        let mut found = Found::default();
        while !self.is_done && found.instances.len() < most {
            if let Some(line) = self.lines.next() {
                self.parser.line(&line, &mut found);
                if found.has_ended {
                    self.look_past_the_end(&mut found)?;
                    self.is_done = true;
                }
            } else if self.lines.at_end {
                self.parser.finish(&mut found);
                self.is_done = true;
            } else {
                if !self.is_file && self.lines.is_drained() {
                    self.parser.reader.pause(&mut found);
                }
                if !self.is_file && !found.instances.is_empty() {
                    break;
                }
                self.lines.refill()?;
            }
        }
        Ok((!found.instances.is_empty() || !found.notes.is_empty()).then_some(found))
    }

    /// Notes an instance after the end mark. A stream is not waited for: its writer may in turn be
    /// waiting for this process to end.
    fn look_past_the_end(&mut self, found: &mut Found<S>) -> Result<()> {
        loop {
            while let Some(line) = self.lines.next() {
                let text = uncommented(line.text.unwrap_or_default()).trim_matches(is_space);
                if text.len() > 1 && self.parser.reader.resembles_instance(text) {
                    found.notes.push((line.number, super::AFTER_THE_END.to_owned()));
                    return Ok(());
                }
            }
            if self.lines.at_end || !self.is_file {
                return Ok(());
            }
            self.lines.refill()?;
        }
    }
}

enum Mode {
    /// No instance yet. These lines count as titles if one follows.
    Opening { titles: Vec<(u64, String)> },
    /// The puzzle's own forms.
    Free,
    /// Rows under a header that could not be understood.
    Refused,
    /// Rows under a header, and a row that a quoted cell has kept open.
    Table { columns: Columns, open_row: Option<(u64, String)> },
}

struct Parser<S> {
    reader: Box<dyn Reader<S>>,
    mode: Mode,
}

impl<S> Parser<S> {
    #[inline]
    fn line(&mut self, line: &Line<'_>, found: &mut Found<S>) {
        let Some(text) = line.text else {
            self.finish(found);
            return found.push(line.number, Err(overlong()));
        };
        match self.mode {
            Mode::Free if let Some(state) = self.reader.shortcut(text.as_bytes()) => {
                found.push(line.number, Ok(state));
            }
            _ => self.text(text, line.number, found),
        }
    }

    fn text(&mut self, text: &str, number: u64, found: &mut Found<S>) {
        let trimmed = text.trim_matches(is_space);
        let is_comment = trimmed.trim_start_matches('"').starts_with('#');
        match &mut self.mode {
            Mode::Table { open_row: open_row @ Some(_), .. } => {
                let (first, start) = open_row.take().unwrap_or_default();
                let may_go_on = number - first < MAX_ROW_LINES && start.len() < MAX_LINE;
                self.row(&format!("{start}\n{text}"), first, may_go_on, found);
            }
            // A spreadsheet's first column may be headed `#`.
            Mode::Opening { .. } if is_header_not_comment(trimmed) => {
                self.opening(text, number, found);
            }
            Mode::Refused => {}
            // Text pasted from Markdown keeps its fences.
            _ if trimmed.starts_with("```") => {}
            // A label such as `#1` or `#N/A` starts a row, not a comment.
            Mode::Table { columns, .. } => {
                if !is_comment || columns.is_full_row(text) {
                    self.row(text, number, true, found);
                }
            }
            _ if is_comment => {}
            Mode::Free => self.free(text, number, found),
            Mode::Opening { .. } if trimmed.chars().all(is_separator) && nesting(trimmed) <= 3 => {}
            Mode::Opening { .. } => self.opening(text, number, found),
        }
    }

    fn opening(&mut self, text: &str, number: u64, found: &mut Found<S>) {
        let is_json = json::is_objects(text);
        let resembles = is_json || self.reader.resembles_instance(uncommented(text));
        // A row of names between delimiters is a header, whatever else it may resemble.
        let may_be_header = !is_json && (!resembles || text.contains(['\t', ',', ';']));
        let Mode::Opening { titles } = &mut self.mode else { return };
        let header = may_be_header.then(|| Columns::detect(text)).flatten();
        if header.is_none() && !resembles && titles.len() < MAX_TITLES {
            return titles.push((number, text.to_owned()));
        }
        let note = |(line, title): (u64, String)| {
            (line, format!("skipped as a title: {}", quote(title.trim_matches(is_separator))))
        };
        found.notes.extend(mem::take(titles).into_iter().map(note));
        self.mode = Mode::Free;
        match header {
            Some(Ok(columns)) => self.mode = Mode::Table { columns, open_row: None },
            // Without its header, no row can be trusted to mean what it seems to.
            Some(Err(reason)) => {
                found.push(number, Err(format!("{reason}; the rows below were not read")));
                self.mode = Mode::Refused;
            }
            None => self.free(text, number, found),
        }
    }

    fn free(&mut self, text: &str, number: u64, found: &mut Found<S>) {
        if json::is_objects(text) {
            self.reader.finish(found);
            for (row, column) in json::rows(text) {
                self.add(row, column, number, found);
            }
        } else if text.chars().all(|c| is_space(c) || matches!(c, ',' | ';' | '"')) {
            self.reader.line("", number, found);
        } else {
            self.reader.line(uncommented(text), number, found);
        }
    }

    fn row(&mut self, text: &str, number: u64, may_go_on: bool, found: &mut Found<S>) {
        let Mode::Table { columns, open_row } = &mut self.mode else { return };
        if may_go_on && columns.is_unfinished(text) {
            *open_row = Some((number, text.to_owned()));
        } else if let Some(row) = columns.row(text) {
            let column = columns.kind;
            self.add(row, column, number, found);
        }
    }

    fn add(&mut self, row: Row, column: Column, line: u64, found: &mut Found<S>) {
        let state = row.state.and_then(|text| {
            let mut cell = self.reader.text(&text, column);
            found.notes.extend(cell.notes.drain(..).map(|(_, note)| (line, note)));
            cell.into_only()
        });
        found.instances.push(Instance { line, name: row.name, state });
    }

    fn finish(&mut self, found: &mut Found<S>) {
        match &mut self.mode {
            // With no instance after them, these were no titles: let the reader say what is wrong.
            Mode::Opening { titles } => {
                for (number, text) in mem::take(titles) {
                    self.free(&text, number, found);
                }
            }
            Mode::Table { open_row, .. } => {
                if let Some((number, text)) = open_row.take() {
                    self.row(&text, number, false, found);
                }
            }
            Mode::Free | Mode::Refused => {}
        }
        self.reader.finish(found);
    }
}

/// The line up to a `#` that starts a word.
fn uncommented(text: &str) -> &str {
    let starts_word = |&at: &usize| text[..at].chars().next_back().is_none_or(is_space);
    &text[..text.match_indices('#').map(|(at, _)| at).find(starts_word).unwrap_or(text.len())]
}

fn is_header_not_comment(text: &str) -> bool {
    let rest = text.strip_prefix('#').unwrap_or_default();
    rest.starts_with(['\t', ',', ';']) && Columns::detect(text).is_some()
}
