//! Keeps effort in proportion to the job.
//!
//! A search starts with little, and runs until it has done a share of the work that the next aid
//! would take to build: one more distance of the perimeter, or larger tables in memory. Then it
//! builds that aid and takes up its iteration again.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use patdb_generator::{Size, Store};

use super::super::Tws;
use super::super::model::Model;
use super::super::pattern::choice::choose;
use super::super::pattern::split::Split;
use super::super::pattern::table::{Lookup, PatternTable, Storage};
use super::super::transform::Position;
use super::cells::Cells;
use super::expander::Instance;
use super::node::Nodes;
use super::perimeter::{Filter, Perimeter};
use super::tree::PlainTree;
use crate::error::Result;
use crate::puzzles::{Distribution, Searcher};
use crate::search::{Aim, Answer, Limit, NO_WAY, Request, Status, plain};

/// The entries in each size of tables that is built in memory.
const TIERS: [f64; 3] = [(1 << 21) as f64, (1 << 24) as f64, (1 << 27) as f64];
/// A search spends one part in this many of an aid's cost before building it: when instances come
/// one at a time and pool their work, and when each must decide alone.
const PATIENCE: (f64, f64) = (3.0, 24.0);
/// An aid that costs less than this many nodes is built at once.
const TRIFLE: f64 = 256.0;

/// About the nodes that could be generated in the time that a table takes to build.
pub(in super::super) fn build_cost(model: &Model, split: &Split) -> f64 {
    split.cost * model.moves.moves.len() as f64 / 48.0
}

/// What a search may build as it goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Effort {
    pub(in super::super) perimeter: Size,
    pub(in super::super) tables: Size,
    /// Whether instances come one at a time, so that each may profit from those before it.
    pub(in super::super) is_pooled: bool,
}

/// How far a search has climbed.
#[derive(Clone, Copy, Debug, Default)]
struct Rung {
    filters: usize,
    tiers: usize,
}

pub(in super::super) struct Search {
    model: Arc<Model>,
    cells: Cells,
    tables: Vec<Lookup>,
    effort: Effort,
    perimeter: Mutex<Perimeter>,
    /// Each size of tables in memory, after the plan's own.
    tiers: [OnceLock<Vec<Lookup>>; TIERS.len()],
    /// Where pooled instances have got to, and the nodes that they have generated there.
    pooled: (Mutex<Rung>, AtomicU64),
    store: Store,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn unsolvable() -> Status {
    Status::Unsolvable("no sequence of moves leads to the goal".to_owned())
}

impl Search {
    pub(in super::super) fn new(
        model: &Arc<Model>,
        tables: Vec<Lookup>,
        effort: Option<Effort>,
        store: &Store,
    ) -> Self {
        let none = Effort { perimeter: Size(0), tables: Size(0), is_pooled: false };
        let (cells, mut effort) = (Cells::new(model), effort.unwrap_or(none));
        if !model.target_decides_bans() {
            effort.perimeter = Size(0);
        }
        Self {
            perimeter: Mutex::new(Perimeter::new(&cells, effort.perimeter)),
            model: Arc::clone(model),
            tiers: <_>::default(),
            pooled: <_>::default(),
            store: store.clone(),
            cells,
            tables,
            effort,
        }
    }

    /// The cheapest step up from `rung`, and its cost in nodes.
    fn next_rung(&self, rung: Rung) -> Option<(Rung, f64)> {
        let moves = self.model.moves.moves.len() as f64;
        let filter = lock(&self.perimeter).size(rung.filters).filter(|&size| size > 0.0);
        let filter = filter.map(|size| (Rung { filters: rung.filters + 1, ..rung }, size));
        let is_exact = |tier: usize| {
            self.tiers[tier].get().is_some_and(|tables| tables.iter().any(Lookup::is_exact))
        };
        if rung.tiers.checked_sub(1).is_some_and(is_exact) && self.model.definition.bans.is_empty()
        {
            return None;
        }
        let tier =
            TIERS.get(rung.tiers).filter(|&&entries| entries / 4.0 <= self.effort.tables.0 as f64);
        // Small tables are dearer by the entry, for their choice and their move tables.
        let cost = |entries: f64| (entries / 48.0 + entries.sqrt() * 16.0) * moves;
        let tier = tier.map(|&entries| (Rung { tiers: rung.tiers + 1, ..rung }, cost(entries)));
        filter.into_iter().chain(tier).min_by(|a, b| a.1.total_cmp(&b.1))
    }

    fn filters(&self, rung: Rung) -> Result<Vec<Arc<Filter>>> {
        let (mut perimeter, pruning) = (lock(&self.perimeter), self.model.pruning());
        let filter =
            |distance| perimeter.filter(distance, &self.cells, pruning, self.store.monitor());
        Ok((0..rung.filters).map(filter).collect::<Result<_, _>>()?)
    }

    fn tables(&self, rung: Rung) -> Result<&[Lookup]> {
        let Some(tier) = rung.tiers.checked_sub(1) else { return Ok(&self.tables) };
        if self.tiers[tier].get().is_none() {
            let mut tables = self.tables.clone();
            for choice in choose(&self.model, TIERS[tier]) {
                let source =
                    PatternTable::new(&self.model, choice.pattern, choice.split, Storage::Residues);
                if source.layout().is_ok() {
                    tables.push(Lookup::new(&source, self.store.transient_table(&*source)?, 1)?);
                }
            }
            let _ = self.tiers[tier].set(tables);
        }
        Ok(self.tiers[tier].wait())
    }

    /// Searches from `first_bound` on with the aids of one rung.
    fn search_on(
        &self,
        rung: Rung,
        start: &Position,
        first_bound: u32,
        request: &Request<'_>,
    ) -> Result<Answer> {
        let filters = self.filters(rung)?;
        let Some(nodes) = Nodes::new(&self.cells, self.tables(rung)?, start) else {
            return Ok(Answer::new(unsolvable()));
        };
        let pairwise = (request.aim == Aim::All).then(|| self.model.pruning().pairwise());
        let instance = Instance {
            nodes: &nodes,
            pruning: pairwise.as_ref().unwrap_or(self.model.pruning()),
            filters: &filters.iter().map(|filter| filter.words()).collect::<Vec<_>>(),
            first_bound,
            is_start_legal: self.model.definition.broken_ban(start).is_none(),
        };
        // Where the perimeter holds every position, no solution is longer than it is deep.
        let mut within = *request;
        let is_whole = lock(&self.perimeter).size(rung.filters) == Some(0.0);
        let is_cut =
            is_whole && request.limits.max_depth.is_none_or(|most| most as usize >= rung.filters);
        if is_cut {
            within.limits.max_depth = Some(rung.filters as u32);
        }
        let mut answer = instance.search(&within)?;
        if is_cut && answer.status == Status::Limit(Limit::Depth) {
            answer.status = unsolvable();
        }
        Ok(answer)
    }

    fn climb(&self, start: &Position, request: &Request<'_>) -> Result<Answer> {
        let Effort { is_pooled, .. } = self.effort;
        let patience = if is_pooled { PATIENCE.0 } else { PATIENCE.1 };
        let mut rung = if is_pooled { *lock(&self.pooled.0) } else { Rung::default() };
        let mut total = Answer::new(Status::Limit(Limit::Nodes));
        loop {
            self.filters(rung)?;
            self.tables(rung)?;
            let allowed =
                request.limits.max_nodes.unwrap_or(u64::MAX).saturating_sub(total.nodes.generated);
            let spent = if is_pooled { self.pooled.1.load(Relaxed) } else { 0 };
            // An aid that costs more than the limit leaves could not pay for itself.
            let next =
                self.next_rung(rung).filter(|&(_, cost)| !is_pooled || cost <= allowed as f64);
            // Shares must grow even where costs do not, or no iteration would ever be finished.
            let share_of = |cost: f64| ((cost / patience) as u64).max(total.nodes.generated / 4);
            let share = next.map(|(_, cost)| if cost < TRIFLE { 0 } else { share_of(cost) });
            let share = share.map_or(u64::MAX, |share| share.saturating_sub(spent));
            if share > 0 {
                let mut part = *request;
                part.limits.max_nodes = Some(share.min(allowed));
                part.limits.timeout =
                    request.limits.timeout.map(|all| all.saturating_sub(total.time));
                // The iteration before is cheap, and shows the engine how to divide the next.
                let answer =
                    self.search_on(rung, start, total.lower_bound.saturating_sub(1), &part)?;
                self.pooled.1.fetch_add(answer.nodes.generated, Relaxed);
                total = append(total, answer);
                if total.status != Status::Limit(Limit::Nodes) || share >= allowed {
                    return Ok(total);
                }
            }
            let Some((higher, _)) = next else { return Ok(total) };
            rung = higher;
            *lock(&self.pooled.0) = rung;
            self.pooled.1.store(0, Relaxed);
        }
    }
}

/// The outcome of `later`, with the work of both.
fn append(mut earlier: Answer, mut later: Answer) -> Answer {
    earlier.iterations.append(&mut later.iterations);
    later.iterations = earlier.iterations;
    later.nodes += earlier.nodes;
    later.time += earlier.time;
    later.lower_bound = later.lower_bound.max(earlier.lower_bound);
    later
}

impl Searcher<Tws> for Search {
    fn estimate(&self, state: &Position) -> Result<u32> {
        let value = |table: &Lookup| table.evaluate(state).map_or(NO_WAY, |(_, value)| value);
        Ok(self.tables.iter().map(value).max().unwrap_or(0))
    }

    fn search(&self, start: &Position, request: &Request<'_>) -> Result<Answer> {
        if !request.plain {
            return self.climb(start, request);
        }
        match Nodes::new(&self.cells, &self.tables, start) {
            Some(nodes) => {
                plain(&PlainTree { nodes: &nodes, pruning: self.model.pruning() }, request)
            }
            None => Ok(Answer::new(unsolvable())),
        }
    }

    /// Every state of a pattern stands for equally many states of the puzzle.
    fn distribution(&self) -> Result<Option<Distribution>> {
        Ok(match &self.tables[..] {
            [] => Some(vec![vec![1.0]]),
            [only] => only.counts().map(|counts| vec![counts.iter().map(|&n| n as f64).collect()]),
            _ => None,
        })
    }
}
