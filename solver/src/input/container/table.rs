//! Tables with a header row, whether delimited, drawn or written in Markdown.

use std::borrow::Cow;

use super::cells::{DELIMITERS, Splitter, has_delimiter};
use super::line::{is_fence, is_rule};
use super::row;
use super::schema::Schema;
use crate::input::lines::MAX_LINE;
use crate::input::record::{Assumption, Record};
use crate::input::role::{Role, is_filler};
use crate::input::text::{is_border, small_number};
use crate::input::{Column, Look, Reader, counted, is_space, tokens};

/// The most lines that a quoted cell may span.
const MAX_ROW_LINES: u64 = 100;

pub(super) struct Table {
    delimiter: char,
    /// Every row starts with a bar, so a line that does not is after the table.
    is_framed: bool,
    schema: Schema,
    assumption: Option<Assumption>,
    /// A row that a quoted cell has kept open, and its first line.
    open_row: Option<(u64, String)>,
}

/// What a line under a header is.
pub(super) enum Row {
    /// A comment, a rule, the header again, or the first lines of a row.
    Skipped,
    Record(u64, Record),
    /// The table has ended.
    Outside,
}

impl Table {
    fn new(header: &str, delimiter: char, schema: Schema) -> Self {
        Self { delimiter, is_framed: is_framed(header), schema, assumption: None, open_row: None }
    }

    /// The table under `text`, if that is a header row which names the state's columns.
    pub(super) fn under<S>(
        text: &str,
        wanted: Option<&str>,
        splitter: &mut Splitter,
        reader: &dyn Reader<S>,
    ) -> Option<Result<Self, String>> {
        if text.len() > row::LONGEST_ROW {
            return None;
        }
        // A spreadsheet's first column may be headed `#`, and numpy writes its header as a comment.
        let comment = (text.trim_start_matches(is_space).strip_prefix('#'))
            .filter(|rest| !rest.trim_start_matches(' ').starts_with(['\t', ',', ';', '|']));
        let header = comment.unwrap_or(text);
        let may_part = |&delimiter: &char| delimiter == ' ' || has_delimiter(header, delimiter);
        DELIMITERS.into_iter().filter(may_part).find_map(|delimiter| {
            let names = splitter.split(header, delimiter)?;
            let is_state =
                |name: &String| tokens(name).count() > 1 && row::look(name, reader) >= Look::Flawed;
            if names.iter().any(is_state) {
                return None;
            }
            let schema = match Schema::new(&names, wanted, reader.profile()) {
                Ok(schema) => schema,
                Err(reason) => return comment.is_none().then_some(Err(reason)),
            };
            let mut table = Self::new(header, delimiter, schema);
            let has_goal = table.schema.premises.iter().any(|(role, _)| *role == Role::Goal);
            let is_meant = comment.is_none() || delimiter != ' ' && (has_goal || wanted.is_some());
            (is_meant && table.is_header(header, wanted.is_some(), reader)).then(|| {
                table.find_label();
                Ok(table)
            })
        })
    }

    /// Whether the names are a header's, and not a title, a heading or a row with a label.
    fn is_header<S>(&self, text: &str, is_wanted: bool, reader: &dyn Reader<S>) -> bool {
        let Schema { names, roles, states, is_certain, .. } = &self.schema;
        let Some((state, column)) = states.first() else { return false };
        let others = || (0..names.len()).filter(|at| !state.contains(at));
        let is_alone = others().all(|at| names[at].is_empty());
        if self.delimiter == ' ' {
            // "The state of play" and "Goal state" are titles.
            let is_known = |&at: &usize| {
                roles[at].is_some()
                    || ["#", "no.", "label", "case", "oll", "pll"].contains(&&*names[at])
            };
            let is_phrase = names.len() == 2
                && is_filler(&names[1])
                && roles[0] != Some(Role::Label)
                && roles[0] != Some(Role::Remark);
            let is_plain =
                text.chars().all(|c| c.is_alphanumeric() || is_space(c) || "_\"#.".contains(c));
            let known = state.len() + others().filter(is_known).count();
            if known * 2 <= names.len()
                || !is_wanted
                    && (is_phrase || !is_plain && (state.len() == 1 || self.has_bare_numbers()))
            {
                return false;
            }
        }
        if self.has_bare_numbers() {
            // Before a board that happens to count up, an unknown word is its label.
            let is_column = |at: usize| {
                at > state[0]
                    || names[at].is_empty() && state[0] == 1
                    || names[at].starts_with("unnamed")
                    || matches!(roles[at], Some(Role::Label | Role::Remark))
            };
            let is_numbered = |at: usize| small_number(&names[at]).is_some();
            let is_padding = |at: usize| at > 0 && names[at].is_empty();
            return others().any(|at| !is_padding(at) && is_column(at))
                && others().all(|at| !is_numbered(at));
        }
        if is_alone && state.len() == 1 {
            // One word above the states is their heading, unless it changes how they are read.
            let is_moves = *column != Column::State && reader.profile().has_moves;
            return is_wanted || is_moves || *is_certain && state[0] > 0;
        }
        let is_value = |at: usize| {
            small_number(&names[at]).is_some() || row::look(&names[at], reader) >= Look::Flawed
        };
        is_wanted
            || state.len() > 1
            || *is_certain && reader.look(text) != Look::Whole
            || !others().any(is_value) && reader.look(text) != Look::Whole
    }

    fn has_bare_numbers(&self) -> bool {
        let first = self.schema.states.first().filter(|(state, _)| state.len() > 1);
        first.is_some_and(|(state, _)| small_number(&self.schema.names[state[0]]).is_some())
    }

    /// Where no column is called `id` or `name`, the first may still name the rows.
    fn find_label(&mut self) {
        if self.has_bare_numbers() {
            self.assumption = Some(Assumption::NumberedHeader);
        }
        let schema = &mut self.schema;
        let first = usize::from(self.is_framed);
        let is_after = schema.states.first().is_some_and(|(state, _)| state[0] > first);
        if is_after && (!schema.is_certain || self.assumption.is_some()) {
            schema.label = schema.label.or(Some(first));
        }
    }

    /// The table whose header is a line of unknown names, going by its first row.
    pub(super) fn infer<S>(
        header: &str,
        first_row: &str,
        splitter: &mut Splitter,
        reader: &dyn Reader<S>,
    ) -> Option<Self> {
        let may_part = |&delimiter: &char| delimiter != ' ' && has_delimiter(header, delimiter);
        DELIMITERS.into_iter().filter(may_part).find_map(|delimiter| {
            let (names, cells) =
                (splitter.split(header, delimiter)?, splitter.split(first_row, delimiter)?);
            if names.len() != cells.len()
                || names.iter().filter(|name| !name.is_empty()).count() < 2
            {
                return None;
            }
            let mut schema = Schema::new(&names, None, reader.profile()).ok()?;
            let is_whole = |&at: &usize| row::look(&cells[at], reader) == Look::Whole;
            let is_open = |at: &usize| matches!(schema.roles[*at], None | Some(Role::Kind));
            let whole: Vec<usize> = (0..cells.len()).filter(is_whole).collect();
            let states: Vec<usize> = whole.iter().copied().filter(is_open).collect();
            // A row that is a label and a board is read well enough without its header.
            if states.is_empty() || whole.len() == 1 && reader.look(first_row) == Look::Whole {
                return None;
            }
            schema.premises.retain(|(_, columns)| !states.contains(&columns[0]));
            schema.states =
                (states.len() == 1).then_some((states, Column::State)).into_iter().collect();
            let mut table = Self::new(header, delimiter, schema);
            table.assumption = (!table.schema.states.is_empty()).then_some(Assumption::OddName);
            table.find_label();
            Some(table)
        })
    }

    pub(super) fn row<S>(
        &mut self,
        text: &str,
        line: u64,
        wanted: Option<&str>,
        splitter: &mut Splitter,
        reader: &dyn Reader<S>,
    ) -> Row {
        let (first_line, text) = match self.open_row.take() {
            Some((first_line, start)) => (first_line, Cow::Owned(format!("{start}\n{text}"))),
            None if is_fence(text) || is_rule(text) => return Row::Skipped,
            None => (line, Cow::Borrowed(text)),
        };
        let is_comment = text.trim_start_matches(|c| is_space(c) || c == '"').starts_with('#');
        if self.is_framed && !is_framed(&text) && !is_comment {
            return Row::Outside;
        }
        let Some(cells) = self.cells(&text, splitter, reader) else {
            if is_comment {
                return Row::Skipped;
            }
            let may_go_on = line - first_line < MAX_ROW_LINES && text.len() < MAX_LINE;
            self.open_row = Some((first_line, text.into_owned()));
            let closed = if may_go_on { None } else { self.close_row() };
            return closed.map_or(Row::Skipped, |(line, record)| Row::Record(line, record));
        };
        let names = &self.schema.names;
        let is_header = cells.len() == names.len()
            && cells.iter().zip(names).all(|(cell, name)| cell.eq_ignore_ascii_case(name));
        if is_header && !self.has_bare_numbers() || cells.iter().all(String::is_empty) {
            return Row::Skipped;
        }
        let is_labelled = cells.len() == names.len()
            && cells.len() > 1
            && cells[0].len() > 1
            && !cells[0].contains(is_space);
        let record = self.record(cells, reader);
        let look = || match &record.state {
            Ok(state) if reader.shortcut(state.as_bytes()).is_some() => Look::Whole,
            Ok(state) => row::look(state, reader),
            Err(_) => Look::Prose,
        };
        // A label such as `#1` or `#N/A` starts a row, and a comment has no state in its place.
        if is_comment {
            let is_uncut = record.state.as_ref().is_ok_and(|state| !state.starts_with('#'));
            let is_row = is_uncut && look() >= Look::Move || is_labelled;
            return if is_row { Row::Record(first_line, record) } else { Row::Skipped };
        }
        let is_word = |state: &String| state.len() < 32 && state.starts_with(char::is_alphabetic);
        if first_line == line
            && record.state.as_ref().map_or(true, is_word)
            && look() < Look::Move
            && Self::under(&text, wanted, splitter, reader).is_some()
        {
            return Row::Outside;
        }
        Row::Record(first_line, record)
    }

    /// The cells of a row. Some programs write the header with one delimiter, and the rows with
    /// another.
    fn cells<S>(
        &self,
        text: &str,
        splitter: &mut Splitter,
        reader: &dyn Reader<S>,
    ) -> Option<Vec<String>> {
        let (own, width) = (splitter.split(text, self.delimiter)?, self.schema.names.len());
        if own.len() >= width || self.delimiter == ' ' {
            return Some(own);
        }
        let has_state = |cells: &Vec<String>| {
            cells.len() == width && cells.iter().any(|cell| row::look(cell, reader) >= Look::Move)
        };
        let is_whole = own.iter().any(|cell| reader.look(cell) == Look::Whole);
        let others =
            ['\t', ';', ','].into_iter().filter(|&mark| !is_whole && has_delimiter(text, mark));
        Some(others.filter_map(|mark| splitter.split(text, mark)).find(has_state).unwrap_or(own))
    }

    fn record<S>(&self, mut cells: Vec<String>, reader: &dyn Reader<S>) -> Record {
        let width = self.schema.names.len();
        while cells.len() > width && cells.pop_if(|cell| cell.is_empty()).is_some() {}
        let state = self.schema.states.first().map_or(&[][..], |(columns, _)| columns);
        // Between spaces, a state in the last column takes the rest of the line.
        if self.delimiter == ' ' && state == [width - 1] && cells.len() > width {
            let rest = cells.split_off(width - 1).join(" ");
            cells.push(rest);
        }
        // A spreadsheet may leave out the empty cells at the end. But a state of many columns that
        // has lost one would borrow the cell after it.
        let may_be_short = self.delimiter != ' ' && matches!(state, &[at] if at < cells.len());
        let cell = |at: usize| Cow::Borrowed(cells.get(at).map_or("", String::as_str));
        let mut record = Record { assumption: self.assumption, ..self.schema.record(cell, reader) };
        if cells.len() > width || cells.len() < width && !may_be_short {
            record.premises.clear();
            record.state = Err(format!(
                "found {} under a header of {width}: give each column one cell, in quotes if it \
                 holds a separator",
                counted(cells.len(), "cell")
            ));
        }
        record
    }

    /// Refuses the row that a quoted cell has kept open, if there is one.
    pub(super) fn close_row(&mut self) -> Option<(u64, Record)> {
        let reason = "a quotation mark is opened and never closed";
        self.open_row.take().map(|(line, _)| (line, Record::new(Err(reason.to_owned()))))
    }
}

fn is_framed(text: &str) -> bool {
    text.trim_start_matches(is_space).starts_with(|c| c == '|' || is_border(c))
}
