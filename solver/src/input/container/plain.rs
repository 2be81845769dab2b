//! Plain lines: states, with the headings, sizes and counts that stand between them.

use std::mem;

use super::cells::{DELIMITERS, Splitter, has_delimiter};
use super::line::{self, Kind, Line};
use super::table::Table;
use super::{link, row, timer};
use crate::input::intake::Intake;
use crate::input::premises::{is_size, puzzle_named};
use crate::input::record::Assumption;
use crate::input::role::Role;
use crate::input::text::small_number;
use crate::input::{Entry, Look, Profile, Progress, is_separator, is_space, quote, tokens};

/// More lines of prose in a row than this are no heading.
const MAX_HEADINGS: usize = 20;

/// A line that begins another container.
pub(super) enum Opening<'a> {
    Header(Result<Table, String>),
    /// The line is a row, and shows that the heading above it was a header.
    FirstRow(Table),
    /// `value` is the rest of the line, from the opening bracket.
    Literal {
        label: Option<&'a str>,
        value: &'a str,
    },
}

/// A line whose meaning depends on those after it.
struct Held {
    line: u64,
    text: String,
}

#[derive(Default)]
#[allow(clippy::struct_excessive_bools, reason = "they are independent facts about the file")]
pub(super) struct Plain {
    /// Whether there has been a state. Before the first, any prose is a title.
    has_begun: bool,
    /// Prose that is skipped if a state follows it.
    headings: Vec<Held>,
    /// Lines of one number. They are sizes and counts, unless they add up to a board.
    numbers: Vec<Held>,
    /// A first line that reads 0, 1, 2, …, as both a board and the header of pandas do.
    count_up: Option<Held>,
    /// The line after the last blank line or rule.
    paragraph: u64,
    /// Whether the first state had a heading right above it, as later ones then may.
    has_headings: bool,
    /// Whether rows have begun with a name, so that one which looks like a move is a name too.
    has_names: bool,
    /// A timer's export has begun with its statistics, and has not yet reached its solves.
    is_in_summary: bool,
}

impl Plain {
    pub(super) fn is_clear(&self) -> bool {
        self.has_begun
            && self.headings.is_empty()
            && self.numbers.is_empty()
            && self.count_up.is_none()
            && !self.is_in_summary
    }

    pub(super) fn line<'a, S>(
        &mut self,
        text: &'a str,
        number: u64,
        wanted: Option<&str>,
        may_open: bool,
        splitter: &mut Splitter,
        intake: &mut Intake<'_, S>,
    ) -> Option<Opening<'a>> {
        if intake.reader.progress() == Progress::InBlock && !line::is_fence(text) {
            intake.entry(Entry::new(number, text));
            return None;
        }
        let Line { kind, comment } = line::classify(text, may_open, splitter, intake.reader);
        let is_file = intake.ledger.depth == 0;
        let may_be_header = match kind {
            Kind::Blank | Kind::Literal { .. } => false,
            Kind::Prose { .. } => true,
            Kind::State { look: Look::Whole, .. } if comment.is_some() => false,
            Kind::State { look: Look::Own, .. } if !text.contains(['\t', ',', ';', '|']) => false,
            _ => !self.has_begun,
        };
        if is_file
            && may_be_header
            && let Some(header) = Table::under(text, wanted, splitter, intake.reader)
        {
            self.begin(intake);
            return Some(Opening::Header(header));
        }
        if is_file && let Some(comment) = comment {
            read_comment(comment, number, intake);
        }
        if self.is_in_summary || timer::opens_export(text) {
            self.is_in_summary = timer::is_statistic(&kind);
            if self.is_in_summary {
                return None;
            }
        }
        if is_file && matches!(kind, Kind::State { .. } | Kind::Cells { .. }) {
            let is_above = |heading: &&Held| heading.line + 2 >= number;
            let heading = self.headings.last().filter(is_above);
            match heading.and_then(|it| Table::infer(&it.text, text, splitter, intake.reader)) {
                Some(table) if wanted.is_none() => {
                    self.headings.pop();
                    self.begin(intake);
                    return Some(Opening::FirstRow(table));
                }
                _ => {}
            }
            if let Some(wanted) = wanted {
                self.begin(intake);
                let reason = format!("no header row above names a column {}", quote(wanted));
                return Some(Opening::Header(Err(reason)));
            }
        }
        if let Kind::Literal { label, value } = kind {
            return Some(Opening::Literal { label, value });
        }
        self.take(kind, text, number, intake);
        None
    }

    fn take<S>(&mut self, kind: Kind<'_>, text: &str, line: u64, intake: &mut Intake<'_, S>) {
        match kind {
            Kind::Nothing | Kind::Literal { .. } => {}
            Kind::Blank => {
                self.paragraph = line + 1;
                if self.numbers.len() > 2 && self.numbers[1].line == self.numbers[0].line + 1 {
                    self.numbers_are_cells(intake);
                }
                intake.entry(Entry::new(line, ""));
            }
            Kind::Prose { text: prose, role, is_marked } => {
                self.prose(prose, line, role, is_marked, intake);
            }
            Kind::Premise { role, value } => {
                self.settle_numbers(intake);
                match small_number(value).filter(|_| role == Role::Count) {
                    Some(count) => intake.count(line, count),
                    None => intake.declare(line, role, value),
                }
            }
            Kind::State { label, text: state, margin, look, is_guess } => {
                let entry = Entry { label, margin, ..Entry::new(line, state) };
                if label.is_some() || intake.ledger.depth > 0 || !self.hold(entry, look, intake) {
                    self.state(text, line, intake);
                    if is_guess {
                        intake.assume(line, Assumption::Name);
                    }
                    intake.entry(entry);
                }
            }
            Kind::Cells { label, cells } => {
                self.state(text, line, intake);
                for mut record in row::records(cells, self.has_names, intake.reader) {
                    self.has_names |= record.name.is_some();
                    record.name = label.map(str::to_owned).or(record.name);
                    // Without a header, a row's name is a label like any other.
                    if let Some(role) = record.name.as_deref().and_then(Role::of_label) {
                        intake.expect(role);
                    }
                    intake.record(line, record);
                }
            }
            Kind::Link { label, address } => {
                self.state(text, line, intake);
                if let Some(mut record) = link::record(address) {
                    record.name = label.map(str::to_owned).or(record.name);
                    intake.record(line, record);
                }
            }
        }
    }

    /// Prose is a heading before the first state. Later it needs some sign of being one, and is
    /// otherwise refused at once, as a state that went wrong.
    fn prose<S>(
        &mut self,
        text: &str,
        line: u64,
        role: Option<Role>,
        is_marked: bool,
        intake: &mut Intake<'_, S>,
    ) {
        let is_file = intake.ledger.depth == 0;
        let is_heading = !self.has_begun
            || is_marked
            || self.has_headings
            || line == self.paragraph
            || !self.headings.is_empty();
        match role {
            Some(Role::Remark) if self.has_begun && is_file => {
                intake.found.note(line, format!("skipped as a remark: {}", shown(text)));
            }
            Some(role) if role != Role::Remark => {
                self.settle_numbers(intake);
                intake.expect(role);
            }
            _ if is_file && is_heading && self.headings.len() < MAX_HEADINGS => {
                self.settle_numbers(intake);
                intake.flush();
                self.headings.push(Held { line, text: text.to_owned() });
            }
            _ => {
                self.begin(intake);
                intake.entry(Entry::new(line, text));
            }
        }
    }

    /// Holds back a line that may be no state, and says whether it did.
    fn hold<S>(&mut self, entry: Entry<'_>, look: Look, intake: &mut Intake<'_, S>) -> bool {
        let (reader, profile) = (&*intake.reader, intake.reader.profile());
        let held = || Held { line: entry.line, text: entry.text.to_owned() };
        let is_first = !self.has_begun && self.count_up.is_none();
        if look == Look::Whole && is_first && is_count_up(entry.text, profile.cells) {
            self.begin(intake);
            self.count_up = Some(held());
            return true;
        }
        let is_in_picture = reader.progress() != Progress::Idle && look == Look::Part;
        if look > Look::Part || is_in_picture || self.count_up.is_some() {
            return false;
        }
        let words: Vec<&str> = tokens(entry.text).take(3).collect();
        let numbers: Vec<usize> = words.iter().copied().filter_map(small_number).collect();
        let is_row = reader.is_row(entry.text);
        let was_row = self.numbers.last().map(|last| reader.is_row(&last.text));
        match (words.len(), &numbers[..]) {
            // Two rows whose cells run together begin a picture.
            (1, _) if is_row && was_row == Some(true) => {
                let above = self.numbers.pop();
                self.settle_numbers(intake);
                self.numbers.extend(above);
                self.numbers_are_cells(intake);
                false
            }
            (1, [_]) => self.hold_number(held(), intake),
            (1, _) if was_row == Some(false) && !is_row && !profile.has_moves => {
                self.hold_number(held(), intake)
            }
            (2, &[a, b])
                if is_first
                    && !is_row
                    && entry.text.starts_with(words[0])
                    && is_size_pair([a, b], profile) =>
            {
                self.settle_numbers(intake);
                intake.count(entry.line, a);
                intake.count(entry.line, b);
                true
            }
            _ => false,
        }
    }

    fn hold_number<S>(&mut self, number: Held, intake: &mut Intake<'_, S>) -> bool {
        self.numbers.push(number);
        let profile = intake.reader.profile();
        if self.numbers.len() < profile.cells.unwrap_or(3) {
            return true;
        }
        // A board with a number to a line may still have its size above it.
        let column: Vec<&str> = self.numbers.iter().map(|held| &*held.text).collect();
        let is_board = intake.reader.look(&column.join(" ")) == Look::Whole;
        match number_on(&self.numbers[0]) {
            Some(size) if !is_board && !self.has_begun && is_size(size, profile) => {
                intake.count(self.numbers.remove(0).line, size);
                self.has_begun = true;
            }
            _ => self.numbers_are_cells(intake),
        }
        true
    }

    fn numbers_are_cells<S>(&mut self, intake: &mut Intake<'_, S>) {
        let numbers = mem::take(&mut self.numbers);
        if !numbers.is_empty() {
            self.begin(intake);
        }
        for Held { line, text } in numbers {
            intake.entry(Entry::new(line, &text));
        }
    }

    /// Something other than a lone number has come. Up to two before it were a count and a size.
    fn settle_numbers<S>(&mut self, intake: &mut Intake<'_, S>) {
        if self.numbers.len() > 2 || self.numbers.iter().any(|held| number_on(held).is_none()) {
            return self.numbers_are_cells(intake);
        }
        for held in mem::take(&mut self.numbers) {
            let (text, has_moves) = (held.text.trim(), intake.reader.profile().has_moves);
            match number_on(&held) {
                Some(count) if puzzle_named(text, has_moves).is_none() => {
                    intake.count(held.line, count);
                }
                _ => intake.declare(held.line, Role::Event, text),
            }
        }
    }

    /// Settles what has waited for the state on this line.
    fn state<S>(&mut self, text: &str, line: u64, intake: &mut Intake<'_, S>) {
        if !self.has_begun {
            self.has_headings = self.headings.last().is_some_and(|last| last.line + 1 == line);
        }
        if let Some(first) = self.count_up.take() {
            let is_alike = |&mark: &char| {
                mark != ' ' && has_delimiter(&first.text, mark) && has_delimiter(text, mark)
            };
            if tokens(text).count() == tokens(&first.text).count() + 1 {
                intake.assume(first.line, Assumption::NumberedHeader);
            } else if DELIMITERS.iter().any(is_alike) {
                let reason = "0, 1, 2, … may be a board or a header row: remove a header, or name \
                              its columns t0, t1, …; write a board with single spaces";
                intake.refuse(first.line, reason.to_owned());
            } else {
                intake.entry(Entry::new(first.line, &first.text));
            }
        }
        self.begin(intake);
    }

    /// An instance is at hand, so the lines that have waited for one were headings and counts.
    pub(super) fn begin<S>(&mut self, intake: &mut Intake<'_, S>) {
        if let Some(Held { line, text }) = self.count_up.take() {
            intake.entry(Entry::new(line, &text));
        }
        self.settle_numbers(intake);
        let what = if self.has_begun { "heading" } else { "title" };
        for Held { line, text } in self.headings.drain(..) {
            intake.found.note(line, format!("skipped as a {what}: {}", shown(&text)));
        }
        self.has_begun = true;
    }

    /// The input has ended, and what still waits for an instance has none.
    pub(super) fn finish<S>(&mut self, intake: &mut Intake<'_, S>) {
        let headings = mem::take(&mut self.headings);
        let has_begun = self.has_begun;
        // A last 0 counts the instances after it, as in many a judge's files.
        if self.numbers.len() > 1 || self.numbers.iter().any(|held| number_on(held) != Some(0)) {
            self.numbers_are_cells(intake);
        }
        self.begin(intake);
        let is_closing_text =
            headings.first().is_some_and(|first| has_begun && tokens(&first.text).count() > 2);
        for Held { line, text } in headings {
            if is_closing_text && !line::is_marked_heading(&text) {
                intake.found.note(line, format!("skipped as a remark: {}", shown(&text)));
            } else if line::is_marked_heading(&text) {
                intake.refuse(line, format!("expected a state after {}", shown(&text)));
            } else {
                intake.entry(Entry::new(line, &text));
            }
        }
    }
}

/// A comment stays one. But it may head a start or a goal, or tell of a goal that is worth a note.
fn read_comment<S>(comment: &str, line: u64, intake: &mut Intake<'_, S>) {
    let (label, value) = comment.split_once([':', '=']).unwrap_or((comment, ""));
    let (Some(role), Progress::Idle) = (Role::of_label(label), intake.reader.progress()) else {
        return;
    };
    if value.trim_matches(is_space).is_empty() {
        intake.hint(role);
    } else if role == Role::Goal
        && let Err(reason) = intake.check(line, Role::End, value)
    {
        intake.found.note(line, format!("in a comment, {reason}"));
    }
}

/// Whether two numbers are the sides in either order, or a count and the side of a square.
fn is_size_pair([a, b]: [usize; 2], profile: Profile) -> bool {
    profile.sides.is_some_and(|[width, height]| {
        [[a, b], [b, a]].contains(&[width, height]) || width == height && [a, b].contains(&width)
    })
}

fn number_on(held: &Held) -> Option<usize> {
    tokens(&held.text).next().and_then(small_number)
}

/// Whether a line counts from 0 as a header would: between delimiters, or over aligned columns.
fn is_count_up(text: &str, cells: Option<usize>) -> bool {
    let is_header_like = text.contains(['\t', ',', ';', '|']) || text.starts_with(is_space);
    is_header_like
        && !text.contains(['[', '(', '{'])
        && tokens(text).map(small_number).eq((0..cells.unwrap_or(0)).map(Some))
}

fn shown(text: &str) -> String {
    quote(text.trim_matches(is_separator))
}
