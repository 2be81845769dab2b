//! Searching under a plan.

use std::sync::Arc;

use patdb_generator::{Size, Store, Table};

use super::tables::Term;
use super::{Hanoi, Towers};
use crate::error::Result;
use crate::heuristic::{DEFAULT_MEMORY, Plan, Vocabulary};
use crate::model::{AnySearcher, Ladder, Searchable, Searcher, SimpleTree, StandIn, ones};
use crate::search::{Answer, Request, Strategy, plain};

/// As deep as IDA* can go in a moment with no heuristic.
const LADDER_DEPTH: u32 = 9;

impl Searchable for Hanoi {
    fn compile(self: &Arc<Self>, plan: &Plan<Term>, store: &Store) -> Result<AnySearcher<Self>> {
        let open = |term: &Term| Ok(Lookup::new(*term, store.table(&*self.tables(term)[0])?));
        let sums = plan.sums.iter().map(|sum| sum.iter().map(open).collect::<Result<_>>());
        let (is_exact, bytes) = (plan.terms().any(|term| self.is_exact(term)), plan.bytes(&**self));
        Ok(Box::new(Estimator {
            puzzle: **self,
            sums: sums.collect::<Result<_>>()?,
            is_exact,
            bytes,
        }))
    }

    fn ladder(&self) -> Ladder {
        let specs = self.offers(DEFAULT_MEMORY).into_iter().map(|offer| offer.spec).collect();
        Ladder { specs, count: 20, depth: Some(LADDER_DEPTH.min(2 * self.discs - 1)) }
    }

    fn is_exact(&self, term: &Term) -> bool {
        term.discs.count_ones() == self.discs && term.factor == 1
    }

    fn stand_ins(&self, plan: &Plan<Term>) -> Vec<StandIn<Term>> {
        self.weaker_plans(plan)
    }
}

struct Lookup {
    table: Table,
    /// For each run of neighbouring discs, its bits in a state, and how far they lie above their
    /// place in the index.
    runs: Vec<(u64, u32)>,
    factor: u64,
}

impl Lookup {
    fn new(Term { discs, factor }: Term, table: Table) -> Self {
        let mut runs: Vec<(u64, u32)> = Vec::new();
        for (place, disc) in ones(discs.into()).enumerate() {
            let (bits, shift) = (3 << (2 * disc), 2 * (disc - place) as u32);
            match runs.last_mut() {
                Some(run) if run.1 == shift => run.0 |= bits,
                _ => runs.push((bits, shift)),
            }
        }
        Self { table, runs, factor }
    }

    #[inline]
    fn read(&self, towers: Towers) -> u32 {
        let index: u64 = self.runs.iter().map(|(bits, shift)| (towers.0 & bits) >> shift).sum();
        self.table.payload()[(index / self.factor) as usize].into()
    }
}

struct Estimator {
    puzzle: Hanoi,
    sums: Vec<Vec<Lookup>>,
    is_exact: bool,
    bytes: Size,
}

impl Estimator {
    #[inline]
    fn value(&self, towers: Towers) -> u32 {
        let total = |sum: &Vec<Lookup>| sum.iter().map(|lookup| lookup.read(towers)).sum();
        self.sums.iter().map(total).max().unwrap_or(0)
    }
}

impl Searcher<Hanoi> for Estimator {
    fn estimate(&self, towers: &Towers) -> Result<u32> {
        Ok(self.value(*towers))
    }

    /// So many ways lead to each state that IDA* is lost unless its table is exact. Where the choice
    /// is free, it is therefore A*, in the memory that the tables leave.
    fn search(&self, start: &Towers, request: &Request<'_>) -> Result<Answer> {
        let mut request = *request;
        if !request.plain && !self.is_exact {
            request.strategy = Strategy::BestFirst;
            request.budget.memory =
                request.budget.memory.map(|it| Size(it.0.saturating_sub(self.bytes.0)));
        }
        let estimate = |towers: &Towers| self.value(*towers);
        plain(&SimpleTree { puzzle: &self.puzzle, start, estimate }, &request)
    }
}
