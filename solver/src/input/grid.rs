//! Boards of numbers: on a line, several to a line, run together, or drawn over several lines.

use std::collections::HashSet;
use std::mem;

use super::{
    AFTER_THE_END, Found, Instance, MAX_NESTING, Reader, counted, is_space, narrow, nesting, quote,
    tokens,
};

/// What marks a number as written for a machine, and not as cells run together.
const DECIMAL: [char; 2] = ['.', '+'];

/// A puzzle whose state is a fixed number of small numbers.
pub(crate) trait Grid: Send {
    type State;

    /// Whether a `0` between boards ends the input, as a judge's files have it.
    const ENDS_AT_ZERO: bool = false;
    /// Whether a line with one number too many starts with its own label, as in Korf's list.
    const NUMBERED_ROWS: bool = false;
    /// Whether rows must be those of the picture, since other rows would draw another board.
    const EXACT_ROWS: bool = false;

    /// The number of cells in each row of the board, as it is drawn.
    fn rows(&self) -> &[usize];

    /// Whether every cell is one character, so that cells may run together.
    fn may_run_together(&self) -> bool;

    /// Reads one cell, or says what was expected. Digits arrive in ASCII, without a spreadsheet's
    /// `.0`.
    fn cell(&self, token: &str) -> Result<u8, String>;

    /// Makes a state from the right number of cells.
    fn state(&self, cells: &[u8]) -> Result<Self::State, String>;

    /// See [`Reader::shortcut`].
    #[inline]
    fn shortcut(&self, _bytes: &[u8]) -> Option<Self::State> {
        None
    }
}

/// Reads any [`Grid`]. A board that is short of numbers never borrows from the next.
pub(crate) struct GridReader<G> {
    grid: G,
    size: usize,
    draft: Draft,
}

/// A board of which some rows have been read.
#[derive(Default)]
struct Draft {
    line: u64,
    name: Option<String>,
    cells: Vec<u8>,
    rows: Vec<usize>,
    /// The first cell that could not be read, and its line.
    fault: Option<(u64, String)>,
    /// A blank line followed the first row, so blank lines do not end this board.
    is_double_spaced: bool,
}

impl<G: Grid> GridReader<G> {
    pub(crate) fn new(grid: G) -> Self {
        Self { size: grid.rows().iter().sum(), grid, draft: Draft::default() }
    }

    /// The line's cells as text. They run together only if every token does.
    fn cells<'a>(&self, text: &'a str) -> impl Iterator<Item = &'a str> + use<'a, G> {
        let is_end = |token| G::ENDS_AT_ZERO && token == "0";
        let apart = self.grid.may_run_together()
            && tokens(text).all(|token| may_hold_cells(token) || is_end(token));
        tokens(text).flat_map(move |token| token.split_inclusive(move |_| apart))
    }

    /// Whether a token is a whole board with its cells run together, give or take some mistakes.
    fn is_run(&self, token: &str) -> bool {
        let (digits, length) = (digits(token), token.chars().count());
        let is_near = digits + 2 >= self.size.max(7) || length == self.size && 2 * digits > length;
        is_near && !token.contains(['-', ':', '.'])
    }

    /// A line that is refused as a whole, and is no row of a drawing.
    fn why_unreadable(&self, text: &str) -> Option<String> {
        if nesting(text) > MAX_NESTING {
            return Some(format!("brackets nest more than the limit of {MAX_NESTING} deep"));
        }
        if !self.grid.may_run_together() || !tokens(text).any(|token| self.is_run(token)) {
            return None;
        }
        let stray = tokens(text).find(|token| !may_hold_cells(token) && *token != "0")?;
        Some(format!(
            "found {} beside a board: remove it, or write a label as `label: board`",
            quote(stray)
        ))
    }

    /// Splits `label: cells`, or a numbered row whose cells run together.
    fn split_label<'a>(&self, text: &'a str) -> (Option<&'a str>, &'a str) {
        if let Some((label, rest)) = text.split_once(':')
            && tokens(label).count() <= 3
            && tokens(rest).next().is_some()
        {
            return (Some(label.trim_matches(is_space)), rest);
        }
        let mut tokens = tokens(text);
        match (tokens.next(), tokens.next(), tokens.next()) {
            (Some(label), Some(run), None)
                if G::NUMBERED_ROWS
                    && self.grid.may_run_together()
                    && run.len() == self.size
                    && !self.is_run(label) =>
            {
                (Some(label.trim_end_matches('.')), run)
            }
            _ => (None, text),
        }
    }

    fn cell(&self, token: &str) -> Result<u8, String> {
        if token.len() > 40 {
            return Err(format!("{} is too long to be a cell", quote(token)));
        }
        let token: String = token.chars().map(narrow).collect();
        // Spreadsheets and numeric libraries write a whole number as `2.0` or `2.000e+00`.
        let is_decimal = token.starts_with(|c: char| c.is_ascii_digit()) && token.contains(DECIMAL);
        match token.parse::<f64>() {
            Ok(value) if is_decimal && value.fract() == 0.0 && value < 1e3 => {
                self.grid.cell(&value.to_string())
            }
            _ => self.grid.cell(&token),
        }
    }

    fn add_row<'a>(&mut self, cells: impl Iterator<Item = &'a str>, number: u64) {
        if self.draft.rows.is_empty() {
            self.draft.line = number;
        }
        let before = self.draft.cells.len();
        for token in cells {
            let is_sound = self.draft.fault.is_none();
            let cell = if is_sound { self.cell(token) } else { Ok(0) };
            self.draft.cells.push(cell.unwrap_or_else(|reason| {
                self.draft.fault = Some((number, reason));
                0
            }));
        }
        self.draft.rows.push(self.draft.cells.len() - before);
    }

    /// Whether the rows so far, with one more of `count` cells, are as many as the picture has,
    /// and most of them as long.
    fn completes_picture(&self, count: usize) -> bool {
        let (rows, picture) = (&self.draft.rows, self.grid.rows());
        let matching = rows.iter().chain([&count]).zip(picture).filter(|(a, b)| a == b).count();
        rows.len() + 1 == picture.len() && matching * 2 > picture.len()
    }

    /// Rows may follow the picture, or be wrapped at one width. Anything else is more likely two
    /// broken boards than one whole.
    fn is_regular(&self, rows: &[usize]) -> bool {
        let Some((&last, full)) = rows.split_last() else { return false };
        let is_wrapped =
            |&width: &usize| width == rows[0] && (last == width || (2..width).contains(&last));
        let may_wrap = !G::EXACT_ROWS || full.is_empty() || rows[0] == 1;
        rows == self.grid.rows() || may_wrap && full.iter().all(is_wrapped)
    }

    fn close(&mut self, found: &mut Found<G::State>) {
        let Draft { line, name, cells, rows, fault, .. } = mem::take(&mut self.draft);
        let (size, count) = (self.size, cells.len());
        let list =
            |rows: &[usize]| rows.iter().map(usize::to_string).collect::<Vec<_>>().join(", ");
        let (line, state) = match fault {
            _ if rows.is_empty() => return,
            Some((line, reason)) => (line, Err(reason)),
            None if count == size && self.is_regular(&rows) => (line, self.grid.state(&cells)),
            None if rows.len() == 1 => {
                let mend =
                    if count < size { "add what is missing" } else { "put each on its own line" };
                let found = counted(count, "number");
                (line, Err(format!("found {found}, but a board has {size}: {mend}")))
            }
            None => {
                let (found, picture) = (list(&rows), list(self.grid.rows()));
                let reason = format!(
                    "found {count} numbers in rows of {found}, but a board has {size}: write it on \
                     one line, or in rows of {picture}"
                );
                (line, Err(reason))
            }
        };
        found.instances.push(Instance { line, name, state });
    }

    /// Reads a line that holds at least a whole board.
    fn whole_boards(&mut self, text: &str, count: usize, number: u64, found: &mut Found<G::State>) {
        let mut cells = self.cells(text);
        if G::NUMBERED_ROWS && count == self.size + 1 && self.draft.name.is_none() {
            self.draft.name = cells.next().map(|label| label.trim_end_matches('.').to_owned());
            self.add_row(cells, number);
            return self.close(found);
        }
        let is_end = |(at, cell): &(usize, &str)| *cell == "0" && *at > 0 && at % self.size == 0;
        let end = G::ENDS_AT_ZERO.then(|| self.cells(text).enumerate().find(is_end)).flatten();
        // A 0 that leaves whole boards on the line is a mistyped cell of the next one.
        let end = end.map(|(at, _)| at).filter(|_| !count.is_multiple_of(self.size));
        // But the last of several boards' numbers is the end, and one of the boards is short.
        let is_closed =
            || G::ENDS_AT_ZERO && count > self.size && self.cells(text).last() == Some("0");
        let end = end.or_else(|| is_closed().then(|| count - 1));
        let used = end.unwrap_or(count);
        let per_board = if used.is_multiple_of(self.size) { self.size } else { used };
        for _ in 0..used / per_board {
            self.add_row(cells.by_ref().take(per_board), number);
            self.close(found);
        }
        found.has_ended = end.is_some();
        if count > used + 1 {
            found.notes.push((number, AFTER_THE_END.to_owned()));
        }
    }
}

fn digits(token: &str) -> usize {
    token.chars().filter(|&c| narrow(c).is_ascii_digit()).count()
}

fn may_hold_cells(token: &str) -> bool {
    token.chars().nth(1).is_some() && !token.contains(DECIMAL) && digits(token) > 0
}

fn is_date(token: &str) -> bool {
    token.split('-').map(digits).eq([4, 2, 2])
}

impl<G: Grid> Reader<G::State> for GridReader<G> {
    fn resembles_instance(&self, text: &str) -> bool {
        // pandas heads the columns 0, 1, 2, …, which some puzzles would take for their goal.
        let is_count_up = tokens(text).map(str::parse).eq((0..self.size).map(Ok::<usize, _>));
        if is_count_up && tokens(text).any(|token| self.cell(token).is_err()) {
            return false;
        }
        let is_number =
            |token: &&str| digits(token) == token.chars().count() || self.cell(token).is_ok();
        let is_word = |token: &&str| {
            token.chars().filter(|c| c.is_alphabetic()).count() >= 2 || is_date(token)
        };
        let numbers = tokens(text).filter(is_number).count();
        let words = tokens(text).filter(is_word).count();
        let is_prose = words > 0 && numbers <= words + 2 && numbers * 2 <= self.size;
        let has_digits = tokens(text).any(|token| digits(token) > 0);
        let is_names =
            numbers == 0 && tokens(text).all(|token| token.starts_with(char::is_alphabetic));
        // The names of columns differ, and the letters of a board do not.
        let is_lettered = words == 0
            && tokens(text).count() == self.size
            && tokens(text).collect::<HashSet<_>>().len() < self.size;
        is_lettered
            || tokens(text).any(|token| self.is_run(token))
            || (has_digits || numbers == 1) && !is_prose && !is_names
    }

    fn line(&mut self, text: &str, number: u64, found: &mut Found<G::State>) {
        let (label, text) = self.split_label(text);
        if let Some(reason) = self.why_unreadable(text) {
            self.close(found);
            let name = label.map(str::to_owned);
            return found.instances.push(Instance { line: number, name, state: Err(reason) });
        }
        let count = self.cells(text).count();
        if text.trim_matches(is_space).is_empty() {
            self.draft.is_double_spaced |= self.draft.rows.len() == 1;
            if !self.draft.is_double_spaced {
                self.close(found);
            }
            return;
        }
        if G::ENDS_AT_ZERO && count == 1 && self.cells(text).eq(["0"]) {
            found.has_ended = true;
            return self.close(found);
        }
        let is_last_row = count > 0 && count < self.size && self.completes_picture(count);
        if label.is_some() || self.draft.cells.len() + count > self.size && !is_last_row {
            self.close(found);
            self.draft.name = label.map(str::to_owned);
        }
        if count >= self.size {
            self.whole_boards(text, count, number, found);
        } else if count > 0 {
            self.add_row(self.cells(text), number);
            // A line with a word in it, or nearly a whole board, is not the start of a drawing.
            let is_alone = self.draft.rows.len() == 1
                && (count + 1 == self.size || !self.resembles_instance(text));
            if is_last_row || is_alone || self.draft.cells.len() == self.size {
                self.close(found);
            }
        }
    }

    fn finish(&mut self, found: &mut Found<G::State>) {
        self.close(found);
    }

    #[inline]
    fn shortcut(&self, bytes: &[u8]) -> Option<G::State> {
        if self.draft.rows.is_empty() { self.grid.shortcut(bytes) } else { None }
    }
}
