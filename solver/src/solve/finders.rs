//! Chooses among a puzzle's own searches for short solutions, once an instance needs one.

use std::sync::{Arc, OnceLock};

use patdb_generator::{Size, Store};

use super::escalation::{Escalation, LazyPlan};
use super::solver::BYTES_PER_NODE;
use crate::model::{Finder, FinderPlan, Puzzle, Searchable};

pub(super) struct Chosen<P> {
    /// Each stands in for the next.
    pub finders: Escalation<dyn Finder<P>>,
    /// Whether the last is built, and fits in memory beside the heuristic's tables.
    pub serves_proofs: bool,
}

pub(super) struct Finders<P> {
    plans: Box<dyn Fn() -> Vec<FinderPlan<P>> + Send + Sync>,
    memory: Option<Size>,
    heuristic_bytes: u64,
    chosen: OnceLock<Option<Chosen<P>>>,
}

impl<P: Searchable> Finders<P> {
    pub(super) fn of(puzzle: &Arc<P>, memory: Option<Size>, heuristic_bytes: u64) -> Self {
        let puzzle = Arc::clone(puzzle);
        Self { plans: Box::new(move || puzzle.finders()), memory, heuristic_bytes, ..Self::none() }
    }
}

impl<P: Puzzle> Finders<P> {
    pub(super) fn none() -> Self {
        Self {
            plans: Box::new(Vec::new),
            memory: None,
            heuristic_bytes: 0,
            chosen: OnceLock::new(),
        }
    }

    /// `None` if the puzzle has no finder.
    pub(super) fn get(&self, store: &Store) -> Option<&Chosen<P>> {
        self.chosen.get_or_init(|| self.choose(store)).as_ref()
    }

    pub(super) fn bytes(&self, name: &str) -> Option<u64> {
        (self.plans)().iter().find(|plan| plan.name == name).map(FinderPlan::bytes)
    }

    fn choose(&self, store: &Store) -> Option<Chosen<P>> {
        let mut plans = FinderPlan::within((self.plans)(), self.memory);
        while plans.len() > 1 && store.check_fit(&plans.last()?.tables).is_err() {
            plans.pop();
        }
        let strongest = plans.last()?;
        let is_built = strongest.tables.iter().all(|table| store.has(&table.blueprint()));
        let fits = self.memory.is_none_or(|it| self.heuristic_bytes + strongest.bytes() <= it.0);
        // A finder works for as long as it takes to get the next: to build it, or just to check it.
        let price =
            |next: &FinderPlan<P>| if is_built { next.bytes() / BYTES_PER_NODE } else { next.cost };
        let allowances: Vec<_> = plans[1..].iter().map(price).map(Some).chain([None]).collect();
        let lazy = |(plan, allowance): (FinderPlan<P>, _)| LazyPlan {
            spec: plan.name,
            open: plan.open,
            allowance,
            suffices_for_rounds: false,
        };
        let plans = plans.into_iter().zip(allowances).map(lazy).collect();
        Some(Chosen { finders: Escalation::new(plans, None), serves_proofs: is_built && fits })
    }
}
