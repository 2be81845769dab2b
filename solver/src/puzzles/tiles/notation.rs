//! Boards and moves as people write them.

use super::board::{BLANK, Board, Goal};
use super::shape::{Direction, Shape};
use crate::input::{
    Entry, Found, Grid, GridReader, Look, Profile, Progress, Reader, narrow, pasted_words, quote,
    tokens,
};

/// Reads the boards of one shape, and refuses those whose rows are its columns: such a board has
/// the right tiles, but is another puzzle's.
pub(super) struct BoardReader<const ROOM: usize> {
    shape: Shape,
    grid: GridReader<BoardGrid<ROOM>>,
    /// The lengths of the rows of the board that is being read.
    rows: Vec<usize>,
}

impl<const ROOM: usize> BoardReader<ROOM> {
    pub(super) fn new(goal: &Goal<ROOM>) -> Self {
        let shape = goal.shape;
        let grid = BoardGrid { shape, goal: goal.board, rows: vec![shape.width(); shape.height()] };
        Self { shape, grid: GridReader::new(grid), rows: Vec::new() }
    }
}

impl<const ROOM: usize> Reader<Board<ROOM>> for BoardReader<ROOM> {
    fn name(&self) -> String {
        self.grid.name()
    }

    fn profile(&self) -> Profile {
        self.grid.profile()
    }

    fn look(&self, text: &str) -> Look {
        self.grid.look(text)
    }

    fn is_row(&self, text: &str) -> bool {
        self.grid.is_row(text)
    }

    fn progress(&self) -> Progress {
        self.grid.progress()
    }

    fn line(&mut self, entry: Entry<'_>, found: &mut Found<Board<ROOM>>) {
        let (width, height) = (self.shape.width(), self.shape.height());
        let known = found.instances.len();
        self.grid.line(entry, found);
        if width == height {
            return;
        }
        let length = |row: &str| match tokens(row).count() {
            1 if self.shape.cells() <= RUN_TOGETHER => tokens(row).flat_map(str::chars).count(),
            count => count,
        };
        let rows = entry.text.split([']', ')', '}', '/', ';', '|']);
        self.rows.extend(rows.map(length).filter(|&length| length > 0).take(width + 1));
        let Some(instance) = found.instances[known..].last_mut() else { return };
        if self.rows.ends_with(&vec![height; width]) {
            instance.state = Err(format!(
                "found {width} rows of {height}, but tiles:{} has {height} rows of {width}: for \
                 this board, use tiles:{height}x{width}",
                self.shape
            ));
        }
        self.rows.clear();
    }

    fn finish(&mut self, found: &mut Found<Board<ROOM>>) {
        self.rows.clear();
        self.grid.finish(found);
    }

    #[inline]
    fn shortcut(&self, bytes: &[u8]) -> Option<Board<ROOM>> {
        self.grid.shortcut(bytes)
    }

    fn numbers(&mut self, cells: &[i32]) -> Result<Board<ROOM>, String> {
        self.grid.numbers(cells)
    }

    fn goal_named(&self, name: &str) -> Option<Board<ROOM>> {
        self.grid.goal_named(name)
    }

    fn check_goal(&self, goal: &Board<ROOM>) -> Result<(), String> {
        self.grid.check_goal(goal)
    }
}

/// Up to this many cells, every tile is one digit.
pub(super) const RUN_TOGETHER: usize = 10;

/// What people and their programs write for the blank, besides a number.
const BLANK_MARKS: [&str; 26] = [
    "x", "xx", "..", "_", "__", "-", "--", ".", "*", "?", "#", "b", "-1", "–", "—", "·", "□", "■",
    "⬜", "⬛", "blank", "empty", "none", "null", "nil", "nan",
];

struct BoardGrid<const ROOM: usize> {
    shape: Shape,
    goal: Board<ROOM>,
    rows: Vec<usize>,
}

impl<const ROOM: usize> Grid for BoardGrid<ROOM> {
    type State = Board<ROOM>;

    const NUMBERED_ROWS: bool = true;
    const EXACT_ROWS: bool = true;
    const BLANK: Option<&'static str> = Some("_");

    fn name(&self) -> String {
        self.shape.to_string()
    }

    fn rows(&self) -> &[usize] {
        &self.rows
    }

    fn may_run_together(&self) -> bool {
        self.shape.cells() <= RUN_TOGETHER
    }

    fn cell(&self, token: &str) -> Result<u8, String> {
        let cells = self.shape.cells();
        match token.parse::<usize>() {
            Ok(number) if number <= cells && !token.starts_with('+') => Ok((number % cells) as u8),
            _ if BLANK_MARKS.iter().any(|mark| mark.eq_ignore_ascii_case(token)) => Ok(BLANK),
            _ => Err(format!(
                "{} is no tile of a {} board: expected 1 to {}, or 0, x, _ or {cells} for the \
                 blank",
                quote(token),
                self.shape,
                cells - 1
            )),
        }
    }

    fn state(&self, cells: &[u8]) -> Result<Board<ROOM>, String> {
        let name =
            |tile: usize| if tile == 0 { "the blank".to_owned() } else { format!("tile {tile}") };
        let tiles = cells.iter().copied().map(usize::from);
        let Some(missing) = self.missing_tile(cells) else {
            return Ok(Board::from_permutation(tiles));
        };
        let repeated = (1..cells.len()).find(|&cell| cells[..cell].contains(&cells[cell]));
        let repeated = usize::from(cells[repeated.expect("a missing tile leaves a spare cell")]);
        Err(format!(
            "{} appears more than once, and {} is missing: a board holds each once",
            name(repeated),
            name(missing)
        ))
    }

    fn goal_named(&self, name: &str) -> Option<Board<ROOM>> {
        match name {
            "blank-first" => Some(Goal::blank_first(self.shape).board),
            "blank-last" => Some(Goal::blank_last(self.shape).board),
            _ => None,
        }
    }

    fn check_goal(&self, goal: &Board<ROOM>) -> Result<(), String> {
        if *goal == self.goal {
            return Ok(());
        }
        Err(format!(
            "the goal is given as {goal}, but the puzzle's is {}: pass --goal \"{goal}\"",
            self.goal
        ))
    }

    /// Each tile once, run together or with one space, comma or tab between.
    fn shortcut(&self, bytes: &[u8]) -> Option<Board<ROOM>> {
        let bytes = bytes.trim_ascii_end();
        if bytes.len() == self.shape.cells() {
            return self.plain_board(bytes.chunks(1));
        }
        self.plain_board(bytes.split(|byte| b" ,\t".contains(byte)))
    }
}

impl<const ROOM: usize> BoardGrid<ROOM> {
    fn plain_board<'a>(&self, words: impl Iterator<Item = &'a [u8]>) -> Option<Board<ROOM>> {
        let (mut tiles, mut count) = ([0; ROOM], 0);
        for word in words {
            *tiles.get_mut(count)? = match *word {
                [ones @ b'0'..=b'9'] => ones - b'0',
                [tens @ b'1'..=b'9', ones @ b'0'..=b'9'] => (tens - b'0') * 10 + (ones - b'0'),
                _ => return None,
            };
            count += 1;
        }
        let tiles = &tiles[..count];
        let fits = count == self.shape.cells() && self.missing_tile(tiles).is_none();
        fits.then(|| Board::from_permutation(tiles.iter().copied().map(usize::from)))
    }

    /// The lowest of the board's tiles that is not among these numbers, which are below 128.
    #[inline]
    fn missing_tile(&self, tiles: &[u8]) -> Option<usize> {
        let present = tiles.iter().fold(0_u128, |present, tile| present | 1 << tile);
        Some(present.trailing_ones() as usize).filter(|&tile| tile < self.shape.cells())
    }
}

/// Applies letters in either case, apart or run together, or the directions as words. Returns the board and their number.
pub(super) fn apply_text<const ROOM: usize>(
    shape: Shape,
    mut board: Board<ROOM>,
    text: &str,
) -> Result<(Board<ROOM>, usize), String> {
    let mut count = 0;
    let is_direction =
        |word: &str| ["up", "down", "left", "right"].iter().any(|it| it.eq_ignore_ascii_case(word));
    let words = pasted_words(text).map(|word| if is_direction(word) { &word[..1] } else { word });
    for typed in words.flat_map(str::chars) {
        count += 1;
        let letter = narrow(typed).to_ascii_uppercase();
        let Some(direction) = Direction::ALL.into_iter().find(|way| way.letter() == letter) else {
            let found = quote(&typed.to_string());
            return Err(format!(
                "{found} is no move: expected U, D, L or R, the way the blank goes"
            ));
        };
        board = board.moved(shape, direction).ok_or_else(|| {
            format!(
                "move {count}, {letter}, would take the blank off the board: the letters name the \
                 way the blank goes, not the tile"
            )
        })?;
    }
    Ok((board, count))
}
