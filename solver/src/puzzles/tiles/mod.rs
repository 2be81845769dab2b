//! Sliding tiles on any board of 4 to 100 cells, with additive pattern databases up to 25.
//!
//! `shape`, `board`, `notation` and `draw` are the puzzle itself. `vocabulary` turns a spec into terms,
//! with the help of `partition`; each term is a `formula`, or a `lookup` in a `table`. The
//! `estimator` holds them, and searches with the plain `tree` or with the batched `expander`, which
//! prunes `duplicates` and makes its `probes` by a `schedule`. The nodes of both keep `totals`.
//! `survey` and `distribution` count boards. `large` is the puzzle with no tables. Short solutions
//! come from a `beam`, which orders boards by a `score`, or else by solving the `rows` one by one.

mod beam;
mod board;
mod distribution;
mod draw;
mod duplicates;
mod estimator;
mod expander;
mod formula;
mod large;
mod lookup;
mod notation;
mod partition;
mod probes;
mod rows;
mod schedule;
mod score;
mod shape;
mod survey;
mod table;
#[cfg(test)]
mod tests;
mod totals;
mod tree;
mod vocabulary;

use std::sync::Arc;

pub use board::Board as TileBoard;
use board::{BLANK, Board, Goal, TileSet};
use estimator::Estimator;
pub(crate) use large::LargeTiles;
use notation::BoardReader;
use patdb_generator::{Abstraction, Size, Store};
use shape::{
    CellSet, Direction, MAX_CELLS, MAX_LARGE_CELLS, Shape, Symmetry, members, members_before,
    set_of,
};
use vocabulary::Term;

use crate::error::{Error, Result};
use crate::heuristic::Plan;
use crate::input::{Column, Reader, quote};
use crate::model::{
    AnySearcher, Ladder, Notation, OFTEN_SHORTEST, Puzzle, RARELY_SHORTEST, Random, Searchable,
    Settings, Square, StandIn, Teachable,
};
use crate::search::Move;

/// A sliding-tile puzzle: a shape and a goal.
///
/// Its moves are `U`, `L`, `R` and `D`, each naming the way that the blank goes. `ROOM` is the most
/// cells that its boards have room for: 25, or 100 for one from [`Tiles::large`].
///
/// ```
/// use patdb::{Builtin, Options, Puzzle, Solver, Store, Tiles};
///
/// let puzzle = Tiles::new(3, 3)?.with_goal("1 2 3 8 0 4 7 6 5")?;
/// let board = puzzle.parse_state("2 8 3 / 1 6 4 / 7 _ 5")?;
/// let solver = Solver::new(puzzle, &Options::default().store(Store::in_memory()))?;
/// let answer = solver.solve(&board)?;
/// assert_eq!(solver.puzzle().format_moves(answer.solution().unwrap()), "UULDR");
/// # Ok::<(), patdb::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Tiles<const ROOM: usize = 25> {
    goal: Goal<ROOM>,
    is_goal_assumed: bool,
}

/// The goals that have names.
fn standard_goals<const ROOM: usize>(shape: Shape) -> [(&'static str, Goal<ROOM>); 2] {
    [("blank-last", Goal::blank_last(shape)), ("blank-first", Goal::blank_first(shape))]
}

impl Tiles {
    /// The puzzle of this width and height, with the goal `1 2 3 … 0`.
    ///
    /// # Errors
    /// [`Error::Invalid`] unless there are at least 2 cells each way and at most 25 in all.
    pub fn new(width: usize, height: usize) -> Result<Self> {
        Self::sized(width, height)
    }
}

impl<const ROOM: usize> Tiles<ROOM> {
    fn sized(width: usize, height: usize) -> Result<Self> {
        let shape = Shape::within(width, height, ROOM);
        let shape = shape.ok_or_else(|| no_such_shape(&format!("{width}x{height}"), ROOM))?;
        Ok(Self { goal: Goal::blank_last(shape), is_goal_assumed: true })
    }

    /// The same shape with another goal: `blank-last`, `blank-first` or a whole board.
    ///
    /// # Errors
    /// [`Error::Invalid`] if the text is none of those.
    pub fn with_goal(self, text: &str) -> Result<Self> {
        let shape = self.goal.shape;
        let expected = "the goal must be blank-last, blank-first or a whole board";
        let refuse = |reason| Error::invalid(format!("{expected}: {reason}"));
        let goal = match standard_goals(shape).into_iter().find(|(name, _)| *name == text.trim()) {
            Some((_, goal)) => goal,
            None => Goal::new(shape, self.reader().whole(text, Column::State).map_err(refuse)?),
        };
        Ok(Self { goal, is_goal_assumed: false })
    }

    /// A library's caller can hand one puzzle the board of another.
    fn check_shape(&self, board: &Board<ROOM>) -> Result<(), String> {
        if board.has_cells(self.goal.shape.cells()) {
            return Ok(());
        }
        Err(format!("a board of {} cells is not one of {}", board.tiles().len(), self.name()))
    }

    fn with_settings(self, settings: &Settings) -> Result<Self> {
        settings.allow(&self.name(), &["goal"])?;
        settings.goal.iter().try_fold(self, |puzzle, goal| puzzle.with_goal(goal))
    }

    /// A uniformly random board that can reach the goal.
    fn shuffled(&self, random: &mut Random) -> Board<ROOM> {
        let mut tiles: Vec<usize> = (0..self.goal.shape.cells()).collect();
        random.shuffle(&mut tiles);
        let board = Board::from_permutation(tiles);
        if self.goal.is_reachable_from(&board) { board } else { board.with_a_swap() }
    }
}

fn no_such_shape(size: &str, most_cells: usize) -> Error {
    Error::invalid(format!(
        "there is no board of size {}: expected tiles:WxH, such as tiles:4x3, with at least 2 \
         cells each way and a limit of {most_cells} in all",
        quote(size)
    ))
}

/// The width and the height that a puzzle's name gives, if it is one of sliding tiles.
fn size_named(name: &str) -> Result<Option<(usize, usize)>> {
    if let Some(side) = (3..=10).find(|side| name == format!("{}-puzzle", side * side - 1)) {
        return Ok(Some((side, side)));
    }
    let Some(size) = name.strip_prefix("tiles:") else { return Ok(None) };
    let length = |text: &str| text.parse().ok().filter(|_| !text.starts_with('+'));
    let lengths = size.split_once(['x', 'X', '×']);
    let lengths = lengths.and_then(|(width, height)| length(width).zip(length(height)));
    lengths.map(Some).ok_or_else(|| no_such_shape(size, MAX_LARGE_CELLS))
}

/// The puzzle of this name, if it is small enough for tables.
pub(crate) fn open(name: &str, settings: &Settings) -> Result<Option<Tiles>> {
    let puzzle = size_named(name)?.and_then(|(width, height)| Tiles::new(width, height).ok());
    puzzle.map(|puzzle| puzzle.with_settings(settings)).transpose()
}

pub(crate) fn open_large(name: &str, settings: &Settings) -> Result<Option<LargeTiles>> {
    let open = |(width, height)| Tiles::large(width, height)?.with_settings(settings);
    size_named(name)?.map(open).transpose()
}

pub(crate) fn rebuild(scheme: &str, recipe: &str) -> Option<Arc<dyn Abstraction>> {
    Some(Arc::new(table::Database::from_recipe(scheme, recipe)?))
}

impl<const ROOM: usize> Puzzle for Tiles<ROOM> {
    type State = Board<ROOM>;

    fn name(&self) -> String {
        format!("tiles:{}", self.goal.shape)
    }

    fn move_count(&self) -> Move {
        Direction::ALL.len() as Move
    }

    #[inline]
    fn apply(&self, board: &Self::State, next: Move) -> Option<Self::State> {
        let (shape, direction) = (self.goal.shape, *Direction::ALL.get(usize::from(next))?);
        board.has_cells(shape.cells()).then(|| board.moved(shape, direction))?
    }

    #[inline]
    fn is_goal(&self, board: &Self::State) -> bool {
        *board == self.goal.board
    }

    fn format_state(&self, board: &Self::State) -> String {
        board.to_string()
    }

    fn write_move(&self, next: Move, text: &mut String) {
        text.push(Direction::of(next).letter());
    }

    fn move_separator(&self) -> &'static str {
        ""
    }

    fn may_follow(&self, last: Move, next: Move) -> bool {
        Direction::of(next) != Direction::of(last).reverse()
    }

    fn why_unsolvable(&self, board: &Self::State) -> Option<String> {
        if let Err(reason) = self.check_shape(board) {
            return Some(reason);
        }
        if self.goal.is_reachable_from(board) {
            return None;
        }
        let other = standard_goals(self.goal.shape)
            .into_iter()
            .find(|(_, goal)| goal.is_reachable_from(board));
        let hint =
            other.map(|(name, _)| format!(", or use --goal {name}, for which it is solvable"));
        Some(format!(
            "the board has the wrong parity for this goal: swap any two tiles{}",
            hint.unwrap_or_default()
        ))
    }
}

impl<const ROOM: usize> Notation for Tiles<ROOM> {
    fn reader(&self) -> Box<dyn Reader<Self::State>> {
        Box::new(BoardReader::new(&self.goal))
    }

    fn apply_text(&self, board: &Self::State, text: &str) -> Result<(Self::State, usize), String> {
        notation::apply_text(self.goal.shape, *board, text)
    }

    fn move_help(&self) -> String {
        "U, D, L and R each name the direction in which the blank moves".to_owned()
    }

    fn cells(&self, board: &Self::State) -> Vec<i32> {
        board.tiles().iter().copied().map(i32::from).collect()
    }

    fn diagram(&self, board: &Self::State) -> Vec<Square> {
        draw::diagram(&self.goal, board)
    }

    fn draw(&self, board: &Self::State, colour: bool) -> String {
        draw::text(&self.goal, board, colour)
    }

    /// Where both goals take the same boards, nothing else would show that the wrong one is in use.
    fn notice(&self) -> Option<String> {
        let is_ambiguous = Goal::blank_first(self.goal.shape).is_reachable_from(&self.goal.board);
        (self.is_goal_assumed && is_ambiguous).then(|| {
            let last = self.goal.shape.cells() - 1;
            format!(
                "the goal is blank-last, 1 2 … {last} 0; for the papers' goal, add \
                 --goal blank-first"
            )
        })
    }
}

impl Searchable for Tiles {
    fn compile(self: &Arc<Self>, plan: &Plan<Term>, store: &Store) -> Result<AnySearcher<Self>> {
        Ok(Box::new(Estimator::new(self, plan, store)?))
    }

    fn ladder(&self) -> Ladder {
        self.default_ladder()
    }

    fn is_exact(&self, term: &Term) -> bool {
        matches!(term, Term::Table(table) if table.tiles == self.goal.tiles() && table.compression == 1)
    }

    fn stand_ins(&self, plan: &Plan<Term>) -> Vec<StandIn<Term>> {
        self.weaker_plans(plan)
    }

    /// A small board that is hard has so many solutions that its last iteration is cheap anyway.
    fn companion_divisor(&self) -> u64 {
        if self.goal.shape.cells() > 16 { OFTEN_SHORTEST } else { RARELY_SHORTEST }
    }

    fn part_for_beams(&self, plan: &Plan<Term>) -> Option<Plan<Term>> {
        self.leading_partition(plan)
    }

    fn facts(&self, _memory: Size, _store: &Store) -> Vec<String> {
        let boards: u128 = (3..=self.goal.shape.cells() as u128).product();
        vec![format!("{boards} boards can reach the goal, {}", self.goal.board)]
    }
}

impl<const ROOM: usize> Teachable for Tiles<ROOM> {}
