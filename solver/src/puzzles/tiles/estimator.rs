//! A plan with its tables open, and the choice of the search that suits it.

use std::array;
use std::collections::hash_map::{Entry, HashMap};
use std::sync::{Arc, OnceLock};

use patdb_generator::{Monitor, Store};

use super::Tiles;
use super::beam::{NoTables, Tables, improve};
use super::board::{Board, Goal};
use super::distribution;
use super::duplicates::Machine;
use super::expander::TileExpander;
use super::formula::{Formula, PreparedFormula};
use super::lookup::{Lookup, Reading, SLOTS, Step};
use super::probes::MOST_TILES;
use super::schedule::Schedule;
use super::score::Scoring;
use super::table::{Entries, Layout};
use super::totals::{Totals, Weights};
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

/// The maximum of a formula and some sums.
pub(super) struct Estimator {
    puzzle: Arc<Tiles>,
    /// The strongest of the plan's formulas, which is never below the others.
    pub(super) formula: Option<PreparedFormula>,
    /// Tables of disjoint tiles, whose values add up, as places in `lookups`.
    pub(super) sums: Vec<Vec<usize>>,
    /// The sums' terms, each once.
    pub(super) lookups: Vec<Lookup>,
    /// For each tile, the look-ups that its moves change.
    pub(super) lookups_of: [Vec<usize>; SLOTS],
    /// Where each step takes the blank, or [`u8::MAX`] if the frame is in the way.
    pub(super) targets: [u8; Step::COUNT],
    /// The number of tiles in the largest pattern.
    most_tiles: usize,
    /// Present if the plan [suits batches](Self::suits_batches).
    schedule: Option<Schedule>,
    scoring: OnceLock<Scoring>,
    machines: [OnceLock<Machine>; DUPLICATE_LENGTHS.len()],
}

/// A plan's strongest formula, its tables each once, and its sums of those as places in that list.
fn distinct_terms(plan: &Plan<Term>) -> (Option<Formula>, Vec<TableTerm>, Vec<Vec<usize>>) {
    let (mut formula, mut tables, mut sums) = (None, Vec::new(), Vec::new());
    for terms in &plan.sums {
        let mut sum = Vec::new();
        for term in terms {
            match *term {
                Term::Formula(found) => formula = formula.max(Some(found)),
                Term::Table(table) => {
                    let known = tables.iter().position(|&other| other == table);
                    sum.push(known.unwrap_or(tables.len()));
                    tables.extend(known.is_none().then_some(table));
                }
            }
        }
        sums.extend((!sum.is_empty()).then_some(sum));
    }
    (formula, tables, sums)
}

impl Estimator {
    pub(super) fn new(puzzle: &Arc<Tiles>, plan: &Plan<Term>, store: &Store) -> Result<Self> {
        let goal = &puzzle.goal;
        let (formula, tables, sums) = distinct_terms(plan);
        let mut layouts = HashMap::new();
        let open = |(slot, term): (usize, &TableTerm)| -> Result<Lookup> {
            let (database, table) = (term.database(goal), store.table(&*term.abstraction(goal))?);
            let (shape, tiles) = (database.pattern.shape, database.pattern.tiles());
            let layout = match layouts.entry(tiles) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(place) => place.insert(Arc::new(Layout::new(shape, tiles)?)),
            };
            let compression = usize::try_from(term.compression).unwrap_or(usize::MAX);
            let entries = Entries::new(database, compression, Arc::clone(layout), table);
            let weights = Weights::new(|sum| sums.get(sum).is_some_and(|sum| sum.contains(&slot)));
            Ok(Lookup::new(goal, term.tiles, entries, weights))
        };
        let lookups = tables.iter().enumerate().map(open).collect::<Result<Vec<_>>>()?;
        let lookups_of: [Vec<usize>; SLOTS] = array::from_fn(|tile| {
            (0..tables.len()).filter(|&slot| tables[slot].tiles >> tile & 1 == 1).collect()
        });
        let mut targets = [u8::MAX; Step::COUNT];
        Step::all(goal.shape).for_each(|(step, _, target)| targets[step.index()] = target as u8);
        let most_tiles = lookups.iter().map(|it| it.entries.pattern().tiles()).max().unwrap_or(0);
        let mut estimator = Self {
            puzzle: Arc::clone(puzzle),
            formula: formula.map(|formula| PreparedFormula::new(goal, formula)),
            most_tiles,
            sums,
            lookups,
            lookups_of,
            targets,
            schedule: None,
            scoring: OnceLock::new(),
            machines: Default::default(),
        };
        estimator.schedule =
            estimator.suits_batches().then(|| Schedule::new(&estimator)).transpose()?;
        Ok(estimator)
    }

    pub(super) fn goal(&self) -> &Goal {
        &self.puzzle.goal
    }

    /// Whether some table has all the tiles, or all but one, whose cell the others then determine.
    /// Such a table has no distance for an unsolvable board.
    fn detects_unsolvable(&self) -> bool {
        self.most_tiles + 2 >= self.goal().shape.cells()
    }

    /// Reads the first `LOOKUPS` tables for a board that has no parent to update from, and adds them
    /// up for the first `SUMS` sums.
    pub(super) fn read<const LOOKUPS: usize, const SUMS: usize>(
        &self,
        board: &Board,
    ) -> ([Reading; LOOKUPS], Totals<SUMS>) {
        let (mut readings, mut totals) = ([Reading::default(); LOOKUPS], Totals::default());
        for (reading, lookup) in readings.iter_mut().zip(&self.lookups) {
            *reading = lookup.read(board);
            totals.add(reading.value().into(), &lookup.weights);
        }
        (readings, totals)
    }

    pub(super) fn value(&self, board: &Board) -> u32 {
        let mut values = [0; MAX_TERMS];
        for (value, lookup) in values.iter_mut().zip(&self.lookups) {
            *value = lookup.read(board).value();
        }
        self.combine(board, |slot| values[slot])
    }

    /// h of a board, given the value of each look-up.
    fn combine(&self, board: &Board, value: impl Fn(usize) -> u8) -> u32 {
        if self.detects_unsolvable() && !self.goal().is_reachable_from(board) {
            return NO_WAY;
        }
        let total = |sum: &Vec<usize>| sum.iter().map(|&slot| u32::from(value(slot))).sum();
        let formula = self.formula.as_ref().map(|formula| u32::from(formula.value(board)));
        self.sums.iter().map(total).chain(formula).max().unwrap_or(0)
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
        let is_narrow = self.detects_unsolvable() || self.goal().shape.cells() <= 9;
        !is_narrow && self.formula.is_none() && (1..=MOST_TILES).contains(&self.most_tiles)
    }

    fn search_with<const LOOKUPS: usize, const SUMS: usize, const TILES: usize>(
        &self,
        board: &Board,
        request: &Request<'_>,
    ) -> Result<Answer> {
        match self.schedule.as_ref().filter(|_| !request.plain) {
            Some(it) => batched(
                &TileExpander::<LOOKUPS, SUMS, TILES>::new(self, it, board, request),
                request,
            ),
            None => plain(&TileTree::<LOOKUPS, SUMS>::new(self, board), request),
        }
    }
}

impl Searcher<Tiles> for Estimator {
    fn estimate(&self, board: &Board) -> Result<u32> {
        self.puzzle.check_shape(board).map_err(Error::Invalid)?;
        Ok(self.value(board))
    }

    fn estimate_all(&self, boards: &[&Board]) -> Result<Vec<u32>> {
        boards.iter().try_for_each(|it| self.puzzle.check_shape(it)).map_err(Error::Invalid)?;
        let cells: Vec<_> = boards.iter().map(|board| board.cells_of_tiles()).collect();
        let columns: Vec<_> = self.lookups.iter().map(|lookup| lookup.values(&cells)).collect();
        let value = |(place, board): (usize, &&Board)| self.combine(board, |it| columns[it][place]);
        Ok(boards.iter().enumerate().map(value).collect())
    }

    /// Nodes are copied all the time, so each is not much larger than the plan needs.
    fn search(&self, board: &Board, request: &Request<'_>) -> Result<Answer> {
        match (self.lookups.len(), self.sums.len(), self.most_tiles) {
            (0, ..) => plain(&TileTree::<0, 0>::new(self, board), request),
            (..=4, ..=2, ..=8) => self.search_with::<4, 2, 8>(board, request),
            (..=16, ..=8, ..=6) => self.search_with::<16, 8, 6>(board, request),
            (..=32, ..=16, ..=6) => self.search_with::<32, 16, 6>(board, request),
            (..=16, ..=8, _) => self.search_with::<16, 8, MOST_TILES>(board, request),
            (..=64, ..=64, _) => self.search_with::<64, 64, MOST_TILES>(board, request),
            _ => self.search_with::<MAX_TERMS, MAX_TERMS, MOST_TILES>(board, request),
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
