//! The first step of reading: what holds the states, and where in it each one is.
//!
//! A file starts as `plain` lines, each of which `line` classifies. A header row turns it into a
//! `table`, and an opening bracket into a `literal`, which `json` searches when it closes. Names
//! are understood by one `schema`, whether they are a table's columns or an object's fields.

mod cells;
mod json;
mod label;
mod line;
mod link;
mod literal;
mod plain;
mod row;
mod schema;
mod table;
mod timer;

use std::mem;

pub(super) use cells::Splitter;
pub(super) use line::uncommented;
use literal::Literal;
use plain::{Opening, Plain};
use table::{Row, Table};

use super::intake::{Intake, Ledger};
use super::lines::overlong;
use super::record::Record;
use super::role::Role;
use super::{Column, Entry, Found, Reader, is_space};

/// How deep containers may lie within the cells and strings of others.
const MAX_DEPTH: usize = 4;

/// A file, or a text within one, as it is read line by line.
pub(super) struct Document<S> {
    /// The column or field that the user has named as the state's.
    pub wanted: Option<String>,
    pub ledger: Ledger<S>,
    layers: Layers,
    /// Nothing is pending, so a line in the plainest form needs only the reader's short cut.
    is_clear: bool,
}

impl<S> Document<S> {
    pub(super) fn new() -> Self {
        Self::nested(0, Column::State)
    }

    /// A cell, a string or `--state`, which has no headings and no header row.
    pub(super) fn nested(depth: usize, column: Column) -> Self {
        let ledger = Ledger::new(depth, column);
        Self { wanted: None, ledger, layers: Layers::default(), is_clear: false }
    }

    /// Reads one line. `text` is `None` if the line is too long.
    #[inline]
    pub(super) fn line(
        &mut self,
        text: Option<&str>,
        number: u64,
        reader: &mut dyn Reader<S>,
        found: &mut Found<S>,
    ) {
        if self.is_clear
            && let Some(state) = text.and_then(|text| reader.shortcut(text.as_bytes()))
        {
            self.ledger.seen += 1;
            return found.push(number, Ok(state));
        }
        self.other_line(text, number, reader, found);
    }

    #[inline(never)]
    fn other_line(
        &mut self,
        text: Option<&str>,
        number: u64,
        reader: &mut dyn Reader<S>,
        found: &mut Found<S>,
    ) {
        let (layers, wanted) = (&mut self.layers, self.wanted.as_deref());
        let intake = &mut Intake { reader, ledger: &mut self.ledger, found };
        if let Some(text) = text {
            layers.line(text, number, wanted, intake);
        } else {
            layers.interrupt(intake);
            layers.plain.begin(intake);
            intake.refuse(number, overlong());
        }
        self.is_clear = matches!(layers.container, Container::Plain)
            && layers.plain.is_clear()
            && self.ledger.is_clear()
            && self.ledger.depth == 0
            && wanted.is_none();
    }

    pub(super) fn finish(&mut self, reader: &mut dyn Reader<S>, found: &mut Found<S>) {
        let intake = &mut Intake { reader, ledger: &mut self.ledger, found };
        self.layers.interrupt(intake);
        self.layers.plain.finish(intake);
        intake.finish();
    }

    /// Reads a whole text.
    pub(super) fn read(&mut self, text: &str, reader: &mut dyn Reader<S>) -> Found<S> {
        let mut found = Found::default();
        for (line, number) in text.lines().zip(1..) {
            self.other_line(Some(line), number, reader, &mut found);
        }
        self.finish(reader, &mut found);
        found
    }
}

#[derive(Default)]
enum Container {
    #[default]
    Plain,
    Table(Table),
    Literal(Literal),
    /// The indented remains of a JSON value that has been refused.
    Remains,
    /// Rows under a header that has been refused. Without it, none can be trusted.
    Refused,
}

/// The container that is open, over the plain lines that it began in and may return to.
#[derive(Default)]
struct Layers {
    container: Container,
    plain: Plain,
    splitter: Splitter,
}

impl Layers {
    fn line<S>(&mut self, text: &str, line: u64, wanted: Option<&str>, intake: &mut Intake<'_, S>) {
        if intake.ledger.depth > MAX_DEPTH {
            return intake.entry(Entry::new(line, text));
        }
        match &mut self.container {
            Container::Plain => {}
            Container::Refused => return,
            Container::Remains if text.starts_with(|c| is_space(c) || c == ']' || c == '}') => {
                return;
            }
            Container::Remains => self.container = Container::Plain,
            Container::Table(table) => {
                match table.row(text, line, wanted, &mut self.splitter, intake.reader) {
                    Row::Skipped => return,
                    Row::Record(line, record) => return intake.record(line, record),
                    Row::Outside => self.container = Container::Plain,
                }
            }
            Container::Literal(literal) if literal.may_go_on_with(text) => {
                return self.extend_literal(text, text, line, wanted, intake);
            }
            Container::Literal(_) => {
                self.interrupt(intake);
                return self.line(text, line, wanted, intake);
            }
        }
        match self.plain.line(text, line, wanted, true, &mut self.splitter, intake) {
            None => {}
            Some(Opening::Header(Ok(table))) => self.container = Container::Table(table),
            Some(Opening::FirstRow(table)) => {
                self.container = Container::Table(table);
                self.line(text, line, wanted, intake);
            }
            Some(Opening::Header(Err(reason))) => {
                intake.refuse(line, format!("{reason}; the rows below were not read"));
                self.container = Container::Refused;
            }
            Some(Opening::Literal { label, value }) => {
                let takes_numbers =
                    literal::takes_numbers(value, intake.reader.profile().has_moves);
                self.container = Container::Literal(Literal::new(label, takes_numbers));
                self.extend_literal(text, value, line, wanted, intake);
            }
        }
    }

    /// Adds `value`, which is the end of the line `text`, to the open literal.
    fn extend_literal<S>(
        &mut self,
        text: &str,
        value: &str,
        line: u64,
        wanted: Option<&str>,
        intake: &mut Intake<'_, S>,
    ) {
        let Container::Literal(mut literal) = mem::take(&mut self.container) else { return };
        let fault = literal.push(text, value, line).err();
        // A list without objects may yet turn out to be plain lines, so it waits for its end.
        if literal.has_fields() || fault.is_none() && literal.is_closed() {
            for (line, value) in literal.take_values() {
                let mut contents = json::search(&value, wanted, intake.reader);
                if contents.is_empty() && !literal.has_fields() {
                    return self.abandon(&literal, "it holds no state", intake);
                }
                self.plain.begin(intake);
                if let Some(role) = literal.label.as_deref().and_then(Role::of_label) {
                    intake.expect(role);
                }
                if let [only] = &mut contents.records[..] {
                    only.name = only.name.take().or(literal.label.clone());
                }
                if contents.is_empty() {
                    contents.records.push(Record::new(Err(json::no_state(wanted))));
                }
                for (role, text) in contents.premises {
                    intake.declare(line, role, &text);
                }
                contents.records.into_iter().for_each(|record| intake.record(line, record));
            }
        }
        match fault {
            Some(reason) => self.abandon(&literal, &reason, intake),
            None if literal.is_closed() => {}
            None => self.container = Container::Literal(literal),
        }
    }

    /// Refuses a broken object. Anything else was no JSON after all, and is read as plain lines.
    fn abandon<S>(&mut self, literal: &Literal, reason: &str, intake: &mut Intake<'_, S>) {
        if literal.has_fields() {
            self.plain.begin(intake);
            intake.refuse(literal.line(), format!("this JSON value was not read: {reason}"));
            self.container = Container::Remains;
            return;
        }
        for (line, text) in literal.lines() {
            if let Some(Opening::Header(_) | Opening::FirstRow(_)) =
                self.plain.line(text, line, None, false, &mut self.splitter, intake)
            {
                intake.entry(Entry::new(line, text));
            }
        }
    }

    /// Ends a value or a quoted cell that is still open.
    fn interrupt<S>(&mut self, intake: &mut Intake<'_, S>) {
        match mem::take(&mut self.container) {
            Container::Literal(literal) => {
                self.abandon(&literal, "a bracket is never closed, or a comma is missing", intake);
            }
            Container::Table(mut table) => {
                if let Some((line, record)) = table.close_row() {
                    intake.record(line, record);
                }
                self.container = Container::Table(table);
            }
            other => self.container = other,
        }
    }
}
