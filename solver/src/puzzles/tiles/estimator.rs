//! A plan with its tables open, and the choice of the search that suits it.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use patdb_generator::{Monitor, Store};

use super::Tiles;
use super::beam::{NoTables, Tables, improve};
use super::board::{Board, Goal};
use super::distribution;
use super::duplicates::Machine;
use super::expander::{MAX_PER_SUM, TileExpander};
use super::formula::PreparedFormula;
use super::lookup::{Lookup, Reading, SLOTS, Step};
use super::score::Scoring;
use super::shape::members;
use super::table::{Entries, Layout};
use super::tree::TileTree;
use super::vocabulary::{TableTerm, Term};
use crate::error::{Error, Result};
use crate::heuristic::{MAX_TERMS, Plan};
use crate::model::{Distribution, Searcher};
use crate::search::{Aim, Answer, Incumbent, NO_WAY, Request, batched, plain};

/// Pairs of a start's estimate, and the length up to which duplicate walks are pruned from that
/// estimate on. Longer ones prune more but take longer to find, so only harder boards get them. The
/// first pair is for listing all solutions, since it keeps every optimal one.
pub(super) const DUPLICATE_LENGTHS: [(u32, usize); 4] = [(0, 2), (0, 6), (30, 10), (60, 12)];

/// Tables of disjoint tiles, whose values add up.
pub(super) struct Sum {
    /// Its share of [`Estimator::lookups`].
    pub(super) lookups: Range<usize>,
    /// The look-up that each tile's moves change, or [`u16::MAX`] if there is none.
    pub(super) lookup_of: [u16; SLOTS],
}

/// The maximum of a formula and some sums.
pub(super) struct Estimator {
    puzzle: Arc<Tiles>,
    /// The strongest of the plan's formulas, which is never below the others.
    pub(super) formula: Option<PreparedFormula>,
    pub(super) sums: Vec<Sum>,
    pub(super) lookups: Vec<Lookup>,
    /// Where each step takes the blank, or [`u8::MAX`] if the frame is in the way.
    pub(super) targets: [u8; Step::COUNT],
    /// Whether some table has all the tiles, or all but one, whose cell the others then determine.
    /// Such a table has no distance for an unsolvable board.
    detects_unsolvable: bool,
    scoring: OnceLock<Scoring>,
    machines: [OnceLock<Machine>; DUPLICATE_LENGTHS.len()],
}

impl Estimator {
    pub(super) fn new(puzzle: &Arc<Tiles>, plan: &Plan<Term>, store: &Store) -> Result<Self> {
        let goal = &puzzle.goal;
        let (mut formula, mut sums, mut lookups) = (None, Vec::new(), Vec::new());
        let mut layouts = HashMap::new();
        let mut open = |term: TableTerm| -> Result<Lookup> {
            let (database, table) = (term.database(goal), store.table(&*term.abstraction(goal))?);
            let (shape, tiles) = (database.pattern.shape, database.pattern.tiles());
            let layout =
                layouts.entry(tiles).or_insert_with(|| Arc::new(Layout::new(shape, tiles)));
            let compression = usize::try_from(term.compression).unwrap_or(usize::MAX);
            Ok(Lookup::new(
                goal,
                term.tiles,
                Entries::new(database, compression, Arc::clone(layout), table),
            ))
        };
        for terms in &plan.sums {
            let (first, mut lookup_of) = (lookups.len(), [u16::MAX; SLOTS]);
            for term in terms {
                match *term {
                    Term::Formula(found) => formula = formula.max(Some(found)),
                    Term::Table(term) => {
                        members(term.tiles).for_each(|tile| lookup_of[tile] = lookups.len() as u16);
                        lookups.push(open(term)?);
                    }
                }
            }
            sums.extend(
                (first < lookups.len()).then_some(Sum { lookups: first..lookups.len(), lookup_of }),
            );
        }
        let mut targets = [u8::MAX; Step::COUNT];
        Step::all(goal.shape).for_each(|(step, _, target)| targets[step.index()] = target as u8);
        let is_whole = |lookup: &Lookup| lookup.entries.pattern().tiles() + 2 >= goal.shape.cells();
        Ok(Self {
            puzzle: Arc::clone(puzzle),
            formula: formula.map(|formula| PreparedFormula::new(goal, formula)),
            detects_unsolvable: lookups.iter().any(is_whole),
            sums,
            lookups,
            targets,
            scoring: OnceLock::new(),
            machines: Default::default(),
        })
    }

    pub(super) fn goal(&self) -> &Goal {
        &self.puzzle.goal
    }

    /// Reads every table for a board that has no parent to update from. Returns each look-up's
    /// reading and each sum's total, in arrays that must be long enough for the plan.
    pub(super) fn read<const LOOKUPS: usize, const SUMS: usize>(
        &self,
        board: &Board,
    ) -> ([Reading; LOOKUPS], [u16; SUMS]) {
        let (mut readings, mut totals) = ([Reading::default(); LOOKUPS], [0; SUMS]);
        for (sum, total) in self.sums.iter().zip(&mut totals) {
            for slot in sum.lookups.clone() {
                readings[slot] = self.lookups[slot].read(board);
                *total += u16::from(readings[slot].value());
            }
        }
        (readings, totals)
    }

    pub(super) fn value(&self, board: &Board) -> u32 {
        if self.detects_unsolvable && !self.goal().is_reachable_from(board) {
            return NO_WAY;
        }
        let value = |lookup: &Lookup| u32::from(lookup.read(board).value());
        let totals =
            self.sums.iter().map(|sum| self.lookups[sum.lookups.clone()].iter().map(value).sum());
        let formula = self.formula.as_ref().map(|formula| u32::from(formula.value(board)));
        totals.chain(formula).max().unwrap_or(0)
    }

    /// The machine that prunes duplicate paths, for a board with this estimate.
    pub(super) fn machine(&self, estimate: u32, request: &Request<'_>) -> &Machine {
        let estimate = if request.is_brief { 0 } else { estimate };
        let reached = DUPLICATE_LENGTHS.partition_point(|&(threshold, _)| threshold <= estimate);
        let choice = if request.aim == Aim::First { reached - 1 } else { 0 };
        self.machines[choice]
            .get_or_init(|| Machine::new(self.goal().shape, DUPLICATE_LENGTHS[choice].1))
    }

    /// Whether the batched search is the faster. It gains by overlapping table reads, so the
    /// heuristic must be tables alone, and the tree wide enough to fill batches.
    fn suits_batches(&self) -> bool {
        let is_narrow = self.detects_unsolvable || self.goal().shape.cells() <= 9;
        !is_narrow
            && self.formula.is_none()
            && !self.sums.is_empty()
            && self.sums.iter().all(|sum| sum.lookups.len() <= MAX_PER_SUM)
    }

    fn search_with<const LOOKUPS: usize, const SUMS: usize>(
        &self,
        board: &Board,
        request: &Request<'_>,
    ) -> Result<Answer> {
        if self.suits_batches() && !request.plain {
            return batched(&TileExpander::<LOOKUPS, SUMS>::new(self, board, request), request);
        }
        plain(&TileTree::<LOOKUPS, SUMS>::new(self, board), request)
    }
}

impl Searcher<Tiles> for Estimator {
    fn estimate(&self, board: &Board) -> Result<u32> {
        self.puzzle.check_shape(board).map_err(Error::Invalid)?;
        Ok(self.value(board))
    }

    /// Nodes are copied all the time, so each is not much larger than the plan needs.
    fn search(&self, board: &Board, request: &Request<'_>) -> Result<Answer> {
        match (self.lookups.len(), self.sums.len()) {
            (0, _) => plain(&TileTree::<0, 0>::new(self, board), request),
            (..=4, ..=2) => self.search_with::<4, 2>(board, request),
            (..=8, ..=2) => self.search_with::<8, 2>(board, request),
            (..=32, ..=16) => self.search_with::<32, 16>(board, request),
            (..=64, _) => self.search_with::<64, 64>(board, request),
            _ => self.search_with::<MAX_TERMS, MAX_TERMS>(board, request),
        }
    }

    fn beam(&self, _: &Tiles, board: &Board, incumbent: &mut Incumbent<'_>) -> Result<()> {
        let scoring = self.scoring.get_or_init(|| Scoring::new(self.goal()));
        match Tables::of(self) {
            Some(tables) => improve(scoring, &tables, board, incumbent),
            None => improve(scoring, &NoTables, board, incumbent),
        }
        Ok(())
    }

    fn distribution(&self, monitor: &Monitor) -> Result<Option<Distribution>> {
        distribution::exact(self, monitor)
    }
}
