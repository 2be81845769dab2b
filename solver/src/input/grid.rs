//! Boards of numbers: on a line, several to a line, run together, or drawn over several lines.

use std::borrow::Cow;
use std::collections::HashSet;
use std::mem;

use super::text::is_border;
use super::{
    AFTER_THE_END, Entry, Found, Instance, Look, MAX_NESTING, Profile, Progress, Reader, counted,
    expect_cells, is_separator, is_space, narrow, nesting, quote, tokens,
};

/// A longer line is not looked into before it is read.
const LONGEST_LOOK: usize = 1 << 16;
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
    /// See [`Profile::has_numbered_moves`].
    const NUMBERED_MOVES: bool = false;
    /// What an empty cell stands for. A board that has a blank holds each value once.
    const BLANK: Option<&'static str> = None;

    /// See [`Reader::name`].
    fn name(&self) -> String;

    /// The number of cells in each row of the board, as it is drawn.
    fn rows(&self) -> &[usize];

    /// Whether every cell is one character, so that cells may run together.
    fn may_run_together(&self) -> bool;

    /// Reads one cell, or says what was expected. Digits arrive in ASCII, without a spreadsheet's
    /// `.0`.
    fn cell(&self, token: &str) -> Result<u8, String>;

    /// Refuses a line for marks that the reader would take for mere separators.
    fn check_marks(&self, _line: &str) -> Result<(), String> {
        Ok(())
    }

    /// Makes a state from the right number of cells.
    fn state(&self, cells: &[u8]) -> Result<Self::State, String>;

    /// See [`Reader::goal_named`].
    fn goal_named(&self, _name: &str) -> Option<Self::State> {
        None
    }

    /// See [`Reader::check_goal`].
    fn check_goal(&self, goal: &Self::State) -> Result<(), String>;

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
    /// The cell that each small number from 0 stands for, once a list of numbers has been read.
    numbered_cells: Vec<Option<u8>>,
    /// The cells of the latest such list. It is kept so that no list needs an allocation.
    listed: Vec<u8>,
}

/// A board of which some rows have been read.
#[derive(Default)]
struct Draft {
    line: u64,
    name: Option<String>,
    cells: Vec<u8>,
    rows: Vec<usize>,
    /// The column in which each cell ends, if the rows are drawn.
    columns: Vec<usize>,
    /// Whether its rows end in a bar.
    is_framed: bool,
    /// The first cell that could not be read, and its line.
    fault: Option<(u64, String)>,
    /// A blank line or a rule followed the first row, so those do not end this board.
    is_double_spaced: bool,
}

impl<G: Grid> GridReader<G> {
    pub(crate) fn new(grid: G) -> Self {
        Self {
            size: grid.rows().iter().sum(),
            grid,
            draft: Draft::default(),
            numbered_cells: Vec::new(),
            listed: Vec::new(),
        }
    }

    /// The line's cells as text. They run together only if every token does, and `01 02 03` do not.
    fn cells<'a>(&self, text: &'a str) -> impl Iterator<Item = &'a str> + use<'a, G> {
        let is_end = |token| G::ENDS_AT_ZERO && token == "0";
        let apart = self.grid.may_run_together()
            && tokens(text).all(|token| self.may_hold_cells(token) || is_end(token))
            && !(tokens(text).nth(2).is_some()
                && tokens(text).all(|token| token.len() == 2 && token.starts_with('0')));
        tokens(text).flat_map(move |token| token.split_inclusive(move |_| apart))
    }

    /// Whether a token is a whole board with its cells run together, give or take some mistakes.
    fn is_run(&self, token: &str) -> bool {
        let (digits, length) = (digits(token), token.chars().count());
        let is_near = digits + 2 >= self.size.max(7) || length == self.size && 2 * digits > length;
        is_near && !token.contains(['-', ':', '.']) || self.is_run_with_a_mark(token)
    }

    /// Whether a token such as `1234.5678` is a board, though it looks like a number or a date.
    fn is_run_with_a_mark(&self, token: &str) -> bool {
        let is_whole = token.len() == self.size && digits(token) + 1 == self.size;
        G::BLANK.is_some() && is_whole && token.contains(['-', '.']) && !token.contains('0')
    }

    fn may_hold_cells(&self, token: &str) -> bool {
        token.chars().nth(1).is_some() && !token.contains(DECIMAL) && digits(token) > 0
            || self.is_run_with_a_mark(token)
    }

    /// A line that is refused as a whole, and is no row of a drawing.
    fn why_unreadable(&self, text: &str) -> Option<String> {
        if nesting(text) > MAX_NESTING {
            return Some(format!("brackets nest more than the limit of {MAX_NESTING} deep"));
        }
        if !self.grid.may_run_together() || !tokens(text).any(|token| self.is_run(token)) {
            return self.grid.check_marks(text).err();
        }
        let stray = tokens(text).find(|token| !self.may_hold_cells(token) && *token != "0")?;
        Some(format!(
            "found {} beside a board: remove it, or write a label as `label: board`",
            quote(stray)
        ))
    }

    /// Takes the label off a whole board that has one token before it, as in Korf's list.
    fn numbered<'a>(&self, text: &'a str) -> Option<(&'a str, &'a str)> {
        let mut tokens = tokens(text);
        let label = tokens.next().filter(|label| {
            G::NUMBERED_ROWS && label.contains(char::is_alphanumeric) && !label.contains([':', '='])
        })?;
        let rest = &text[text.find(label)? + label.len()..];
        // A number that is set apart at the end is another column, and not the last cell.
        let end = rest.trim_end_matches(is_separator);
        let gap = end.trim_end_matches(|c| !is_separator(c)).trim_end_matches([' ', '"', ']']);
        if gap.strip_suffix([',', ';', '\t', '|']).is_some_and(|cells| {
            !cells.contains(&gap[cells.len()..]) && cells.contains(char::is_numeric)
        }) {
            return None;
        }
        let is_board = match (tokens.next()?, tokens.take(self.size).count()) {
            (run, 0) => {
                self.grid.may_run_together() && run.len() == self.size && !self.is_run(label)
            }
            (_, more) => more + 1 == self.size && !self.is_run(label),
        };
        is_board.then(|| (label.trim_end_matches('.'), rest))
    }

    /// Puts the blank into a row or a board that lacks one cell, if it has one empty field.
    fn filled<'a>(&self, text: &'a str) -> Cow<'a, str> {
        let is_bar = |c| c == '|' || is_border(c);
        let is_delimiter = |c| matches!(c, ',' | ';' | '\t' | '/') || is_bar(c);
        let Some(blank) = G::BLANK.filter(|_| text.contains(is_delimiter)) else {
            return text.into();
        };
        let count = tokens(text).take(self.size).count() + 1;
        let framed =
            text.trim_matches(is_space).strip_prefix(is_bar).and_then(|it| it.strip_suffix(is_bar));
        // With a number to a line, a comma after each is no second field.
        let is_short = count == self.size
            || self.grid.rows().contains(&count) && (count > 2 || framed.is_some());
        if !is_short
            || text.len() > LONGEST_LOOK
            || tokens(text).any(|token| self.cell(token).is_err())
        {
            return text.into();
        }
        let all: Vec<&str> = framed.unwrap_or(text).split(is_delimiter).collect();
        // A spreadsheet pads its rows with empty fields, and code ends them with a comma.
        let is_field = |field: &&str| field.contains(|c| !is_space(c) && !"()[]{}".contains(c));
        let fields = match (all.iter().position(is_field), all.iter().rposition(is_field)) {
            (Some(first), Some(last)) if all.len() != count => &all[first..=last],
            _ => &all[..],
        };
        let cells: Vec<&str> =
            fields.iter().map(|field| tokens(field).next().unwrap_or(blank)).collect();
        let is_sound =
            cells.len() == count && fields.iter().all(|field| tokens(field).nth(1).is_none());
        if is_sound { cells.join(" ").into() } else { text.into() }
    }

    /// Mends what a spreadsheet does to a board: `filled`, or cells that ran together and were
    /// saved as `413726058.0`.
    fn mended<'a>(&self, text: &'a str) -> Cow<'a, str> {
        let is_decimal = G::BLANK.is_some() && self.grid.may_run_together() && text.contains('.');
        let number = is_decimal.then(|| text.trim().parse::<f64>().ok()).flatten();
        match number.map(|number| number.to_string()) {
            Some(run) if run.len() == self.size && digits(&run) == self.size => run.into(),
            _ => self.filled(text),
        }
    }

    /// The values of a line's cells, if all can be read.
    fn values(&self, text: &str) -> Option<Vec<u8>> {
        self.cells(text).map(|token| self.cell(token).ok()).collect()
    }

    /// Whether a line is made of whole boards, and perhaps the 0 that ends the input.
    fn look_of_boards(&self, text: &str) -> Option<Look> {
        let is_end =
            |&(at, cell): &(usize, &str)| G::ENDS_AT_ZERO && cell == "0" && at % self.size == 0;
        let (mut values, mut has_end) = (Vec::with_capacity(self.size), false);
        for cell in self.cells(text).enumerate() {
            has_end = is_end(&cell);
            if has_end {
                break;
            }
            values.push(self.cell(cell.1).ok()?);
        }
        // A 0 before a board is the number of its row.
        let is_empty = values.is_empty() && (!has_end || tokens(text).nth(1).is_some());
        let is_board = |cells: &[u8]| cells.len() == self.size && self.grid.state(cells).is_ok();
        let look = if values.len() == self.size && !has_end { Look::Whole } else { Look::Own };
        (!is_empty && values.chunks(self.size).all(is_board)).then_some(look)
    }

    /// Whether a line has no more to do with boards than a title does.
    fn is_prose(&self, text: &str) -> bool {
        // pandas heads the columns 0, 1, 2, …
        if tokens(text).map(str::parse).eq((0..self.size).map(Ok::<usize, _>)) {
            return true;
        }
        let is_cell = |token: &&str| token.len() < 8 && self.cell(token).is_ok();
        let is_number = |token: &&str| {
            digits(token) == token.chars().count()
                || token.contains(char::is_alphanumeric) && is_cell(token)
        };
        let is_word = |token: &&str| {
            (token.chars().filter(|c| c.is_alphabetic()).count() >= 2 || is_date(token))
                && !is_cell(token)
        };
        let (count, numbers) = (tokens(text).count(), tokens(text).filter(is_number).count());
        let words = tokens(text).filter(is_word).count();
        let is_sentence = words > 0 && numbers <= words + 2 && numbers * 2 <= self.size;
        let has_digits = tokens(text).any(|token| digits(token) > 0);
        let is_names =
            numbers == 0 && tokens(text).all(|token| token.starts_with(char::is_alphabetic));
        // The names of columns differ, and the letters of a board do not.
        let is_lettered = words == 0
            && count == self.size
            && tokens(text).collect::<HashSet<_>>().len() < self.size;
        // A lone `B` is likelier a heading than a blank.
        let is_blank = count == 1
            && tokens(text).any(|token| is_cell(&token) && !token.eq_ignore_ascii_case("b"));
        let has_run = tokens(text).any(|token| self.is_run(token));
        !(is_lettered || is_blank || has_run || has_digits && !is_sentence && !is_names)
    }

    fn cell(&self, token: &str) -> Result<u8, String> {
        if token.len() > 40 {
            return Err(format!("{} is too long to be a cell", quote(token)));
        }
        if token.bytes().all(|byte| byte.is_ascii_digit()) {
            return self.grid.cell(token);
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

    /// Puts the blank where a drawing has a gap: all its cells but one stand in straight columns. A
    /// row that just stops short may have lost a tile, unless the frame shows where it ends.
    fn fill_gap(&mut self) -> Option<()> {
        let (blank, width) = (self.cell(G::BLANK?).ok()?, self.grid.rows()[0]);
        let Draft { cells, rows, columns, is_framed, .. } = &mut self.draft;
        if cells.len() + 1 != self.size
            || columns.len() != cells.len()
            || rows.len() != self.grid.rows().len()
        {
            return None;
        }
        let short = rows.iter().position(|&length| length + 1 == width)?;
        let full = if short == 0 { width - 1 } else { 0 };
        let aligned = || columns[full..full + width].iter().cycle();
        let gap = aligned().zip(columns.iter()).take_while(|(a, b)| a == b).count();
        let is_straight = aligned().skip(gap + 1).zip(&columns[gap..]).all(|(a, b)| a == b);
        if is_straight && gap / width == short && (gap % width + 1 < width || *is_framed) {
            cells.insert(gap, blank);
            rows[short] = width;
        }
        Some(())
    }

    fn close(&mut self, found: &mut Found<G::State>) {
        self.fill_gap();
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
                (line, Err(format!("found {found}, but a state has {size}: {mend}")))
            }
            None => {
                let (found, picture) = (list(&rows), list(self.grid.rows()));
                let reason = format!(
                    "found {count} numbers in rows of {found}, but a state has {size}: write it on \
                     one line, or in rows of {picture}"
                );
                (line, Err(reason))
            }
        };
        found.instances.push(Instance::new(line, name, state));
    }

    /// Reads a line that holds at least a whole board.
    fn whole_boards(&mut self, text: &str, count: usize, number: u64, found: &mut Found<G::State>) {
        let mut cells = self.cells(text);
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

fn is_date(token: &str) -> bool {
    token.split('-').map(digits).eq([4, 2, 2])
}

impl<G: Grid> Reader<G::State> for GridReader<G> {
    fn name(&self) -> String {
        self.grid.name()
    }

    fn profile(&self) -> Profile {
        let rows = self.grid.rows();
        let sides = G::EXACT_ROWS.then(|| [rows[0], rows.len()]);
        let (has_numbered_moves, cells) = (G::NUMBERED_MOVES, Some(self.size));
        Profile { has_moves: false, has_numbered_moves, cells, sides, blank: G::BLANK }
    }

    fn numbers(&mut self, numbers: &[i32]) -> Result<G::State, String> {
        expect_cells(numbers, self.size)?;
        let read = |number: i32| self.grid.cell(&number.to_string());
        if self.numbered_cells.is_empty() {
            self.numbered_cells = (0..=self.size as i32).map(|number| read(number).ok()).collect();
        }
        self.listed.clear();
        for &number in numbers {
            let known = self.numbered_cells.get(number as usize).copied().flatten();
            self.listed.push(known.map_or_else(|| read(number), Ok)?);
        }
        self.grid.state(&self.listed)
    }

    fn look(&self, text: &str) -> Look {
        if text.len() > LONGEST_LOOK || nesting(text) > MAX_NESTING {
            return Look::Flawed;
        }
        let board = self.mended(self.numbered(text).map_or(text, |(_, board)| board));
        let is_nearly_a_run =
            |token: &str| self.is_run(token) && !(self.size + 3..=20).contains(&digits(token));
        match self.look_of_boards(&board) {
            Some(look) => look,
            None if self.is_row(text) => Look::Part,
            None if self.is_prose(text) => Look::Prose,
            None if 2 * tokens(text).count() > self.size || tokens(text).any(is_nearly_a_run) => {
                Look::Flawed
            }
            None => Look::Part,
        }
    }

    fn is_row(&self, text: &str) -> bool {
        let Some(values) =
            (text.len() <= LONGEST_LOOK).then(|| self.values(&self.filled(text))).flatten()
        else {
            return false;
        };
        let is_repeated = |at: usize| values[..at].contains(&values[at]);
        self.grid.rows().contains(&values.len())
            && (G::BLANK.is_none() || !(0..values.len()).any(is_repeated))
    }

    fn progress(&self) -> Progress {
        if self.draft.rows.is_empty() { Progress::Idle } else { Progress::InPicture }
    }

    fn line(&mut self, entry: Entry<'_>, found: &mut Found<G::State>) {
        let Entry { line: number, label, text, .. } = entry;
        let numbered = if label.is_none() { self.numbered(text) } else { None };
        let (label, text) = numbered.map_or((label, text), |(label, text)| (Some(label), text));
        let text = &*self.mended(text);
        if let Some(reason) = self.why_unreadable(text) {
            self.close(found);
            let name = label.map(str::to_owned);
            return found.instances.push(Instance::new(number, name, Err(reason)));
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
            let end = |cell: &str| cell.as_ptr().addr() - text.as_ptr().addr() + cell.len();
            let columns =
                self.cells(text).map(|cell| entry.margin + text[..end(cell)].chars().count());
            self.draft.columns.extend(columns);
            self.draft.is_framed = text.trim_end().ends_with(|c| c == '|' || is_border(c));
            // A line with a word in it, or nearly a whole board, is not the start of a drawing.
            let is_alone =
                self.draft.rows.len() == 1 && (count + 1 == self.size || self.is_prose(text));
            if is_last_row || is_alone || self.draft.cells.len() == self.size {
                self.close(found);
            }
        }
    }

    fn finish(&mut self, found: &mut Found<G::State>) {
        self.close(found);
    }

    fn goal_named(&self, name: &str) -> Option<G::State> {
        self.grid.goal_named(name)
    }

    fn check_goal(&self, goal: &G::State) -> Result<(), String> {
        self.grid.check_goal(goal)
    }

    #[inline]
    fn shortcut(&self, bytes: &[u8]) -> Option<G::State> {
        if self.draft.rows.is_empty() { self.grid.shortcut(bytes) } else { None }
    }
}
