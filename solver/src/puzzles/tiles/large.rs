//! Boards of more than 25 cells, which have formulas for heuristics and no tables.

use std::sync::{Arc, OnceLock};

use patdb_generator::{Abstraction, Size, Store};

use super::beam::{NoTables, improve};
use super::formula::{Formula, PreparedFormula};
use super::score::Scoring;
use super::survey::{DEEPEST_DRAWN, too_deep};
use super::vocabulary::NO_DUAL;
use super::{Board, Direction, MAX_CELLS, MAX_LARGE_CELLS, Tiles};
use crate::error::{Error, Result};
use crate::heuristic::{Alphabet, Offer, Plan, Vocabulary};
use crate::model::{
    AnySearcher, Ladder, Puzzle, Random, Sampler, Searchable, Searcher, Survey, Surveyable,
    too_large_for_hardest,
};
use crate::search::{Answer, Incumbent, Move, Request, Tree, plain};

pub(crate) type LargeTiles = Tiles<MAX_LARGE_CELLS>;
type LargeBoard = Board<MAX_LARGE_CELLS>;

impl Tiles<100> {
    /// As [`new`](Tiles::new), for a board of up to 100 cells. Its heuristics have no tables, so
    /// hard instances are for [`Solver::solve_fast`](crate::Solver::solve_fast).
    ///
    /// # Errors
    /// [`Error::Invalid`] unless there are at least 2 cells each way and at most 100 in all.
    pub fn large(width: usize, height: usize) -> Result<Self> {
        Self::sized(width, height)
    }
}

fn no_tables() -> String {
    format!("only a board of at most {MAX_CELLS} cells has tables: use linear-conflict")
}

impl Vocabulary for LargeTiles {
    type Term = Formula;

    fn offers(&self, _: Size) -> Vec<Offer> {
        let default = Offer::new("pdb", "linear-conflict, as so large a board has no tables");
        Formula::ALL.map(Formula::offer).into_iter().chain([default]).collect()
    }

    fn alphabet(&self, _: Size) -> Alphabet {
        Alphabet::default()
    }

    fn preset(&self, name: &str, _: Size) -> Option<Result<Plan<Formula>, String>> {
        Some(Ok(Plan::max(name, [Formula::named(name)?])))
    }

    fn default_family(&self, _: Size) -> Result<Plan<Formula>, String> {
        Ok(Plan::max(Formula::LinearConflict.name(), [Formula::LinearConflict]))
    }

    fn pieces(&self, _: &str) -> Result<Formula, String> {
        Err(no_tables())
    }

    fn compress(&self, _: &Formula, _: u64) -> Result<Formula, String> {
        Err(no_tables())
    }

    fn dual(&self, _: &Formula) -> Result<Formula, String> {
        Err(NO_DUAL.to_owned())
    }

    fn symmetric(&self, &formula: &Formula) -> Result<Vec<Formula>, String> {
        Ok(vec![formula])
    }

    fn tables(&self, _: &Formula) -> Vec<Arc<dyn Abstraction>> {
        Vec::new()
    }

    fn is_consistent(&self, _: &Formula) -> bool {
        true
    }
}

impl Searchable for LargeTiles {
    fn compile(self: &Arc<Self>, plan: &Plan<Formula>, _: &Store) -> Result<AnySearcher<Self>> {
        let formula = plan.terms().max().map(|&formula| PreparedFormula::new(&self.goal, formula));
        Ok(Box::new(ByFormula { puzzle: Arc::clone(self), formula, scoring: OnceLock::new() }))
    }

    fn ladder(&self) -> Ladder {
        let specs = [Formula::Manhattan, Formula::LinearConflict].map(|it| it.name().to_owned());
        Ladder { specs: specs.into(), count: 20, depth: Some(30) }
    }
}

struct ByFormula {
    puzzle: Arc<LargeTiles>,
    formula: Option<PreparedFormula<MAX_LARGE_CELLS>>,
    scoring: OnceLock<Scoring<MAX_LARGE_CELLS>>,
}

impl ByFormula {
    fn value(&self, board: &LargeBoard) -> u16 {
        self.formula.as_ref().map_or(0, |formula| formula.value(board))
    }
}

impl Searcher<LargeTiles> for ByFormula {
    fn estimate(&self, board: &LargeBoard) -> Result<u32> {
        self.puzzle.check_shape(board).map_err(Error::Invalid)?;
        Ok(self.value(board).into())
    }

    fn search(&self, start: &LargeBoard, request: &Request<'_>) -> Result<Answer> {
        plain(&FormulaTree { searcher: self, start }, request)
    }

    fn beam(&self, _: &LargeTiles, start: &LargeBoard, best: &mut Incumbent<'_>) -> Result<()> {
        improve(
            self.scoring.get_or_init(|| Scoring::new(&self.puzzle.goal)),
            &NoTables,
            start,
            best,
        );
        Ok(())
    }
}

/// The blank moves up, left, right and down, and never straight back.
struct FormulaTree<'a> {
    searcher: &'a ByFormula,
    start: &'a LargeBoard,
}

impl Tree for FormulaTree<'_> {
    /// A board, its value, and the move that led to it.
    type Node = (LargeBoard, u16, Option<Move>);

    fn root(&self) -> Self::Node {
        (*self.start, self.searcher.value(self.start), None)
    }

    fn move_count(&self) -> Move {
        4
    }

    #[inline]
    fn moves(&self, &(.., last): &Self::Node) -> impl Iterator<Item = Move> {
        let back = last.map(|last| Direction::of(last).reverse());
        (0..4).filter(move |&next| Some(Direction::of(next)) != back)
    }

    #[inline]
    fn child(&self, (board, value, _): &Self::Node, next: Move) -> Option<Self::Node> {
        let child = board.moved(self.searcher.puzzle.goal.shape, Direction::of(next))?;
        let (formula, tile) = (self.searcher.formula.as_ref(), board.tile_on(child.blank()));
        Some((child, formula.map_or(0, |it| it.update(*value, board, &child, tile)), Some(next)))
    }

    #[inline]
    fn estimate(&self, &(_, value, _): &Self::Node) -> u32 {
        value.into()
    }

    #[inline]
    fn is_goal(&self, (board, value, _): &Self::Node) -> bool {
        *value == 0 && self.searcher.puzzle.is_goal(board)
    }

    #[inline]
    fn fingerprint(&self, (board, ..): &Self::Node) -> u128 {
        board.fingerprint()
    }
}

impl Surveyable for LargeTiles {
    fn goal(&self) -> Option<LargeBoard> {
        Some(self.goal.board)
    }

    fn random_state(&self, random: &mut Random) -> LargeBoard {
        self.shuffled(random)
    }

    fn class_of(&self, board: &LargeBoard) -> Option<usize> {
        Some(board.blank())
    }

    fn at_depth(
        self: &Arc<Self>,
        depth: u32,
        _: Survey<'_>,
    ) -> Result<Option<Sampler<LargeBoard>>> {
        if depth > DEEPEST_DRAWN { Err(too_deep(depth)) } else { Ok(None) }
    }

    fn hardest(&self, _: Survey<'_>) -> Result<Option<Vec<LargeBoard>>> {
        Err(too_large_for_hardest())
    }
}
