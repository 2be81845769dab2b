//! Tables with a header row: finding the label and the state among the columns.

use std::ops::Range;

use super::{counted, is_space, quote};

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
    names: Vec<String>,
    label: Option<usize>,
    state: Range<usize>,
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
        let names = split(&text.to_lowercase(), delimiter)?;
        let find = |wanted: &[&str]| {
            wanted.iter().find_map(|wanted| names.iter().position(|name| name == wanted))
        };
        let single = |wanted| find(wanted).map(|at| at..at + 1);
        let label = find(&["id", "name"]);
        let cells = single(&["state", "facelets"]).or_else(|| numbered_run(&names));
        let kind = if cells.is_some() { Column::State } else { Column::Scramble };
        let state = cells.or_else(|| single(&["scramble"]))?;
        // "The state of play" is a title: between spaces, one known word is not enough.
        let is_known = |at| state.contains(&at) || label == Some(at) || names[at] == "optimal";
        if delimiter.is_none()
            && (0..names.len()).filter(|&at| is_known(at)).count() * 2 <= names.len()
        {
            return None;
        }
        let first = &names[state.start];
        if names.iter().filter(|name| *name == first).count() > 1 {
            return Some(Err(format!("two columns are named {}: rename one", quote(first))));
        }
        Some(Ok(Self { delimiter, names, label, state, kind }))
    }

    /// Whether `text` ends inside quotes, so that the row goes on in the next line.
    pub(super) fn is_unfinished(&self, text: &str) -> bool {
        split(text, self.delimiter).is_none()
    }

    /// Reads a row. An empty one, or the header again, gives `None`.
    pub(super) fn row(&self, text: &str) -> Option<Row> {
        let Some(mut cells) = split(text, self.delimiter) else {
            let state = Err("a quotation mark is opened and never closed".to_owned());
            return Some(Row { name: None, state });
        };
        let is_header = cells.len() == self.names.len()
            && cells.iter().zip(&self.names).all(|(cell, name)| cell.eq_ignore_ascii_case(name));
        if is_header || cells.iter().all(String::is_empty) {
            return None;
        }
        let width = self.names.len();
        while cells.len() > width && cells.pop_if(|cell| cell.is_empty()).is_some() {}
        let name = self.label.and_then(|at| cells.get(at)).filter(|name| !name.is_empty()).cloned();
        // Between spaces, a state in the last column takes the rest of the line.
        let takes_rest = self.delimiter.is_none() && self.state == (width - 1..width);
        let least = if self.delimiter.is_some() { self.state.end } else { width };
        let state = if takes_rest && cells.len() >= width {
            Ok(cells[self.state.start..].join(" "))
        } else if (least..=width).contains(&cells.len()) {
            Ok(cells[self.state.clone()].join(" "))
        } else {
            Err(format!(
                "found {} under a header of {width}: give each column one cell, in quotes if it \
                 holds a separator",
                counted(cells.len(), "cell")
            ))
        };
        Some(Row { name, state })
    }
}

/// The longest run of at least four names such as `t0 t1 t2 t3`, counting from 0 or 1.
fn numbered_run(names: &[String]) -> Option<Range<usize>> {
    let parts = |name: &String| {
        let prefix = name.trim_end_matches(|c: char| c.is_ascii_digit());
        let number = name[prefix.len()..].parse::<u32>().ok()?;
        prefix.starts_with(char::is_alphabetic).then(|| (prefix.to_owned(), u64::from(number)))
    };
    let parts: Vec<_> = names.iter().map(parts).collect();
    let mut start = 0;
    let runs =
        parts.chunk_by(|a, b| matches!((a, b), (Some(a), Some(b)) if a.0 == b.0 && a.1 + 1 == b.1));
    let runs = runs.filter_map(|run| {
        start += run.len();
        (run.len() >= 4 && run[0].as_ref()?.1 <= 1).then(|| start - run.len()..start)
    });
    runs.max_by_key(Range::len)
}

/// Splits a row into trimmed cells, with CSV's quoting. `None` if a quotation is left open.
pub(super) fn split(text: &str, delimiter: Option<char>) -> Option<Vec<String>> {
    let (mut cells, mut cell) = (Vec::new(), String::new());
    let mut chars = text.chars().peekable();
    let mut is_quoted = false;
    while let Some(c) = chars.next() {
        match c {
            '"' if is_quoted && chars.next_if_eq(&'"').is_some() => cell.push('"'),
            '"' if is_quoted || cell.is_empty() => is_quoted = !is_quoted,
            _ if is_quoted => cell.push(c),
            _ if delimiter.map_or(is_space(c) && !cell.is_empty(), |delimiter| c == delimiter) => {
                cells.push(std::mem::take(&mut cell));
            }
            _ if cell.is_empty() && is_space(c) => {}
            _ => cell.push(c),
        }
    }
    if delimiter.is_some() || !cell.is_empty() {
        cells.push(cell);
    }
    (!is_quoted).then(|| cells.iter().map(|cell| cell.trim_matches(is_space).to_owned()).collect())
}
