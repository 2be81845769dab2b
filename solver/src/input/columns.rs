//! Tables with a header row: finding the label and the state among the columns.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use super::cells::Splitter;
use super::{counted, is_space, quote, tokens};

/// What a table's cell holds, going by its column's name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Column {
    /// A state, in any form that the puzzle reads.
    State,
    /// Moves that lead from the goal to the state.
    Scramble,
}

/// A header row, understood.
#[derive(Debug)]
pub(super) struct Columns {
    /// `None` is any run of spaces.
    delimiter: Option<char>,
    splitter: Splitter,
    names: Vec<String>,
    label: Option<usize>,
    /// The columns that make up the state, in order.
    state: Vec<usize>,
    pub kind: Column,
}

/// What a row says.
pub(super) struct Row {
    pub name: Option<String>,
    pub state: Result<String, String>,
}

impl Columns {
    /// Understands `text` as a header row, if it names a state's columns.
    pub(super) fn detect(text: &str) -> Option<Result<Self, String>> {
        [Some('\t'), Some(','), Some(';'), Some('|'), None]
            .into_iter()
            .filter(|delimiter| delimiter.is_none_or(|delimiter| text.contains(delimiter)))
            .find_map(|delimiter| Self::detect_with(text, delimiter))
    }

    fn detect_with(text: &str, delimiter: Option<char>) -> Option<Result<Self, String>> {
        let mut splitter = Splitter::new(delimiter);
        let names = splitter.split(&text.to_lowercase())?;
        let find = |wanted: &[&str]| {
            wanted.iter().find_map(|wanted| names.iter().position(|name| name == wanted))
        };
        let single = |wanted| find(wanted).map(|at| Ok(vec![at]));
        let label = find(&["id", "name"]);
        let cells = single(&["state", "facelets"]).or_else(|| numbered_columns(&names));
        let kind = if cells.is_some() { Column::State } else { Column::Scramble };
        let state = match cells.or_else(|| single(&["scramble"]))? {
            Ok(state) => state,
            Err(reason) => return Some(Err(reason)),
        };
        // "The state of play" is a title: between spaces, one known word is not enough.
        let others = usize::from(label.is_some()) + usize::from(find(&["optimal"]).is_some());
        if delimiter.is_none() && (state.len() + others) * 2 <= names.len() {
            return None;
        }
        let first = &names[state[0]];
        if names.iter().filter(|name| *name == first).count() > 1 {
            return Some(Err(named_twice(first)));
        }
        Some(Ok(Self { delimiter, splitter, names, label, state, kind }))
    }

    /// Whether `text` ends inside quotes, so that the row goes on in the next line.
    pub(super) fn is_unfinished(&mut self, text: &str) -> bool {
        self.splitter.split(text).is_none()
    }

    /// Whether `text` has a cell for every column, and a first one that is more than a comment's
    /// mark.
    pub(super) fn is_full_row(&mut self, text: &str) -> bool {
        let is_label = |cell: &str| cell.len() > 1 && !cell.contains(is_space);
        text.trim_start_matches('"').starts_with('#')
            && self.names.len() > 1
            && self
                .splitter
                .split(text)
                .is_some_and(|cells| cells.len() == self.names.len() && is_label(&cells[0]))
    }

    /// Reads a row. An empty one, a Markdown table's rule, or the header again, gives `None`.
    pub(super) fn row(&mut self, text: &str) -> Option<Row> {
        let Some(mut cells) = self.splitter.split(text) else {
            let state = Err("a quotation mark is opened and never closed".to_owned());
            return Some(Row { name: None, state });
        };
        let is_header = cells.len() == self.names.len()
            && cells.iter().zip(&self.names).all(|(cell, name)| cell.eq_ignore_ascii_case(name));
        let is_rule = self.delimiter == Some('|') && text.chars().all(|c| "|-: ".contains(c));
        if is_header || is_rule || cells.iter().all(String::is_empty) {
            return None;
        }
        let width = self.names.len();
        while cells.len() > width && cells.pop_if(|cell| cell.is_empty()).is_some() {}
        let name = self.label.and_then(|at| cells.get(at)).filter(|name| !name.is_empty()).cloned();
        // Between spaces, a state in the last column takes the rest of the line.
        let takes_rest = self.delimiter.is_none() && self.state == [width - 1];
        let has_cells = self.state.iter().all(|&at| at < cells.len());
        // A spreadsheet may leave out the empty cells at the end. But a state of many columns that
        // has lost one would borrow the cell after it.
        let may_be_short = self.delimiter.is_some() && self.state.len() == 1;
        let fits = cells.len() == width || may_be_short && cells.len() < width;
        let state = if has_cells && takes_rest {
            Ok(cells[width - 1..].join(" "))
        } else if has_cells && fits {
            self.join_state(&cells)
        } else {
            Err(format!(
                "found {} under a header of {width}: give each column one cell, in quotes if it \
                 holds a separator",
                counted(cells.len(), "cell")
            ))
        };
        Some(Row { name, state })
    }

    fn join_state(&self, cells: &[String]) -> Result<String, String> {
        let is_one_value = |&at: &usize| self.state.len() == 1 || tokens(&cells[at]).count() == 1;
        if let Some(&at) = self.state.iter().find(|at| !is_one_value(at)) {
            let (name, cell) = (quote(&self.names[at]), quote(&cells[at]));
            return Err(format!("column {name} holds {cell}, but should hold one value"));
        }
        Ok(self.state.iter().map(|&at| &cells[at][..]).collect::<Vec<_>>().join(" "))
    }
}

fn named_twice(name: &str) -> String {
    format!("two columns are named {}: rename one", quote(name))
}

/// The largest family of at least four names such as `t0 t1 t2 t3`, in the order of their numbers,
/// which count from 0 or 1.
fn numbered_columns(names: &[String]) -> Option<Result<Vec<usize>, String>> {
    let mut families: BTreeMap<&str, Vec<(usize, usize)>> = BTreeMap::new();
    for (at, name) in names.iter().enumerate() {
        let prefix = name.trim_end_matches(|c: char| c.is_ascii_digit());
        if let Ok(number) = name[prefix.len()..].parse()
            && prefix.starts_with(char::is_alphabetic)
        {
            families.entry(prefix).or_default().push((number, at));
        }
    }
    let (prefix, mut family) = families.into_iter().max_by_key(|(_, family)| family.len())?;
    family.sort_unstable();
    let mut numbers = family.iter().map(|&(number, _)| number).collect::<Vec<_>>();
    numbers.dedup();
    if numbers.len() < 4 || numbers[0] > 1 {
        return None;
    }
    let column = |(&(number, at), wanted): (&(usize, usize), usize)| match number.cmp(&wanted) {
        Ordering::Equal => Ok(at),
        Ordering::Less => Err(named_twice(&names[at])),
        Ordering::Greater => {
            Err(format!("there is no column {}", quote(&format!("{prefix}{wanted}"))))
        }
    };
    Some(family.iter().zip(numbers[0]..).map(column).collect())
}
