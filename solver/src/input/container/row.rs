//! A row of cells that no header names. Its states are told from its other cells by their looks.

use super::cells::{Splitter, has_delimiter};
use super::{label, link};
use crate::input::premises::puzzle_named;
use crate::input::record::{Assumption, Record};
use crate::input::role::Role;
use crate::input::{Look, Reader, is_space, quote};

/// A longer line is not taken apart, since its cells would need many times its memory.
pub(super) const LONGEST_ROW: usize = 1 << 16;
/// A cell longer than this names no event.
const LONGEST_EVENT: usize = 24;

pub(super) struct Cell {
    pub text: String,
    pub look: Look,
}

impl Cell {
    pub(super) fn new<S>(text: String, reader: &dyn Reader<S>) -> Self {
        Self { look: look(&text, reader), text }
    }

    pub(super) fn is_state(&self) -> bool {
        self.look >= Look::Flawed
    }
}

/// How a cell looks, where it may also be a link, or a name that is spelled like moves.
pub(super) fn look<S>(text: &str, reader: &dyn Reader<S>) -> Look {
    match reader.look(text.trim_matches('`')) {
        Look::Flawed | Look::Whole if label::is_name(text, reader) => Look::Prose,
        Look::Flawed if puzzle_named(text, false).is_some() => Look::Prose,
        look if look < Look::Whole && link::find(text, reader).is_some() => Look::Whole,
        // A lone 0 may end a file, but among cells it is a number.
        Look::Own if text.len() == 1 => Look::Part,
        look => look,
    }
}

/// The cells of a line, if it has several and one of them is a state.
pub(super) fn split<S>(
    text: &str,
    splitter: &mut Splitter,
    reader: &dyn Reader<S>,
) -> Option<Vec<Cell>> {
    let text = Some(text.trim_matches(is_space)).filter(|text| text.len() <= LONGEST_ROW)?;
    let listed = text.strip_prefix(['[', '{', '(']).filter(|items| items.starts_with('"'));
    let text = listed.map_or(text, |items| items.trim_end_matches([']', '}', ')', ',', ';']));
    // A comma is the likeliest to stand within a cell, and a space parts only quoted ones.
    let may_part = |&delimiter: &char| {
        has_delimiter(text, delimiter) && (delimiter != ' ' || text.contains("\" \""))
    };
    ['\t', ';', '|', ',', ' '].into_iter().filter(may_part).find_map(|delimiter| {
        let texts = rejoined(splitter.split(text, delimiter)?, delimiter);
        if texts.len() < 2 {
            return None;
        }
        let cells: Vec<Cell> = texts.into_iter().map(|text| Cell::new(text, reader)).collect();
        let count = |look| cells.iter().filter(|cell| cell.look == look).count();
        // One move may be the whole scramble, if it is more than a letter or follows a tab.
        let is_scramble =
            |cell: &Cell| cell.look == Look::Move && (cell.text.len() > 1 || delimiter == '\t');
        let has_one_move = count(Look::Move) == 1
            && (cells.last().is_some_and(is_scramble)
                || text.starts_with('"') && cells.iter().any(is_scramble));
        // Beside a flawed board, a stray cell is likelier a part of it than a column.
        let is_sound = count(Look::Whole) + count(Look::Own) > 0
            || count(Look::Part) == 0
            || reader.profile().has_moves;
        (cells.iter().any(Cell::is_state) && is_sound || has_one_move && count(Look::Prose) > 0)
            .then_some(cells)
    })
}

/// Drops empty cells, and joins again those that were parted within brackets, as `[R, U]` is.
fn rejoined(cells: Vec<String>, delimiter: char) -> Vec<String> {
    let (mut joined, mut depth) = (Vec::<String>::new(), 0_usize);
    for cell in cells {
        let is_within = depth > 0;
        depth += cell.matches(['(', '[', '{']).count();
        depth = depth.saturating_sub(cell.matches([')', ']', '}']).count());
        match joined.last_mut() {
            Some(last) if is_within => {
                last.push(delimiter);
                last.push_str(&cell);
            }
            _ if cell.is_empty() => {}
            _ => joined.push(cell),
        }
    }
    joined
}

/// The records in a row: each cell if all are states, or else its one state. `has_names` says that
/// the rows before it began with a name.
pub(super) fn records<S>(
    mut cells: Vec<Cell>,
    has_names: bool,
    reader: &dyn Reader<S>,
) -> Vec<Record> {
    if let Some(first) = cells.first_mut().filter(|first| has_names && first.look == Look::Move) {
        first.look = Look::Prose;
    }
    // A link beside a state shows that state.
    let is_link = |cell: &Cell| link::find(&cell.text, reader).is_some();
    if cells.iter().any(|cell| cell.is_state() && !is_link(cell)) {
        cells.retain(|cell| !is_link(cell));
    }
    if cells.len() > 1 && cells.iter().all(Cell::is_state) {
        let record = |cell: Cell| Record::new(Ok(cell.text)).assuming(Assumption::Several);
        return cells.into_iter().map(record).collect();
    }
    let mut candidates = (0..cells.len()).filter(|&at| cells[at].look >= Look::Move);
    let refuse = |first: usize, second: usize| {
        let (first, second) = (quote(&cells[first].text), quote(&cells[second].text));
        vec![Record::new(Err(format!(
            "{first} and {second} may be one state, two, or a name and a state: give each state a \
             line of its own, or add a header row such as `name,state`"
        )))]
    };
    let at = match (candidates.next(), candidates.next()) {
        (Some(first), Some(second)) => return refuse(first, second),
        (first, _) => first.unwrap_or_default(),
    };
    let state = cells.remove(at).text;
    let may_name_event = |cell: &&Cell| cell.text.len() <= LONGEST_EVENT;
    let events = cells
        .iter()
        .filter(may_name_event)
        .take(16)
        .map(|cell| (Role::Kind, cell.text.as_str().into()));
    let record = Record {
        name: cells.first().filter(|_| at > 0).map(|cell| cell.text.clone()),
        premises: events.collect(),
        ..Record::new(Ok(state))
    };
    let is_only_named = at == 1 && cells.len() == 1;
    vec![record.assuming(if is_only_named { Assumption::Name } else { Assumption::OtherCells })]
}
