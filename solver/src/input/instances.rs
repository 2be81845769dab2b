//! A file as a stream of instances, for every puzzle.

use std::io::{self, Read};
use std::path::Path;

use super::container::{Document, uncommented};
use super::lines::{Line, Lines, open};
use super::{Found, Look, Reader, is_space};
use crate::error::Result;

/// Reads instances in batches, in bounded memory. They depend on the bytes alone, and not on how
/// those arrive.
pub(crate) struct Instances<S> {
    lines: Lines<Box<dyn Read + Send>>,
    /// Whether reading on can never block, as it can on a pipe or a terminal.
    is_file: bool,
    is_done: bool,
    document: Document<S>,
    reader: Box<dyn Reader<S>>,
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
        let (lines, document) = (Lines::new(stream, name), Document::new());
        Self { lines, is_file, is_done: false, document, reader }
    }

    /// Takes each state from the column or field of this name, and refuses input that has none.
    pub(crate) fn with_column(mut self, name: Option<&str>) -> Self {
        self.document.wanted = name.map(str::to_owned);
        self
    }

    pub(crate) fn name(&self) -> &str {
        &self.lines.name
    }

    /// The next instances: at most `most`, unless one line holds more. It waits for input only
    /// while it has none to give.
    pub(crate) fn next_batch(&mut self, most: usize) -> Result<Option<Found<S>>> {
        let mut found = Found::default();
        while !self.is_done && found.instances.len().max(found.notes.len()) < most {
            if let Some(Line { number, text }) = self.lines.next() {
                self.document.line(text, number, &mut *self.reader, &mut found);
                if found.has_ended {
                    self.finish(&mut found);
                    self.look_past_the_end(&mut found)?;
                }
            } else if self.lines.at_end {
                self.finish(&mut found);
            } else if self.is_file || found.instances.is_empty() && found.notes.is_empty() {
                self.lines.refill()?;
            } else {
                break;
            }
        }
        Ok((!found.instances.is_empty() || !found.notes.is_empty()).then_some(found))
    }

    fn finish(&mut self, found: &mut Found<S>) {
        self.document.finish(&mut *self.reader, found);
        self.is_done = true;
    }

    /// Notes an instance after the end mark. A stream is not waited for: its writer may in turn be
    /// waiting for this process to end.
    fn look_past_the_end(&mut self, found: &mut Found<S>) -> Result<()> {
        loop {
            while let Some(line) = self.lines.next() {
                let text = uncommented(line.text.unwrap_or_default()).trim_matches(is_space);
                if text.len() > 1 && self.reader.look(text) > Look::Prose {
                    found.note(line.number, super::AFTER_THE_END);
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
