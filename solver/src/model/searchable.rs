//! A puzzle that has tables to search with.

use std::sync::Arc;

use patdb_generator::{Monitor, Size, Store};

use super::{AnySearcher, FinderPlan, Puzzle};
use crate::error::{Error, Result};
use crate::heuristic::{Plan, Vocabulary};

/// Values for [`Searchable::companion_divisor`].
pub(crate) const OFTEN_SHORTEST: u64 = 4;
pub(crate) const RARELY_SHORTEST: u64 = 16;

/// A weaker plan that answers easy instances until the real plan's tables are worth building.
pub(crate) struct StandIn<T> {
    pub plan: Plan<T>,
    /// The nodes that it may generate, over all instances, before the next plan takes over: about
    /// as much work as building that one.
    pub allowance: u64,
}

/// The heuristics and the instances that `compare` takes when it is given none.
pub(crate) struct Ladder {
    /// Weakest first.
    pub specs: Vec<String>,
    /// So many instances, at this depth or else uniformly random, let it finish within a minute.
    pub count: u64,
    pub depth: Option<u32>,
}

/// One-off work that can last. A method that needs it does it unasked, and then nothing stops it.
#[derive(Clone, Copy, Debug)]
pub(crate) enum SetUp {
    /// What every search needs.
    Pruning,
    /// What [`why_unsolvable`](Puzzle::why_unsolvable) and random states need.
    Invariants,
    /// The choice of the tables of `pdb` at this size.
    Family(Size),
}

pub(crate) trait Searchable: Puzzle + Vocabulary + Sized {
    /// Whether [`set_up`](Self::set_up) has anything to do.
    const HAS_SET_UP: bool = false;

    /// Whether one shortest solution is the right answer: the first that IDA* meets.
    const HAS_TIE_RULE: bool = false;

    /// Does some one-off work, unless `monitor` stops it. The next call goes on from there.
    fn set_up(&self, _work: SetUp, _monitor: &Monitor) -> Result<()> {
        Ok(())
    }

    /// As much of [`why_unsolvable`](Puzzle::why_unsolvable) as needs no set-up. A state that
    /// passes it can be searched.
    fn why_plainly_unsolvable(&self, state: &Self::State) -> Option<String> {
        self.why_unsolvable(state)
    }

    /// Whether every move can be undone, as pathmax and the searches that store states need.
    fn is_reversible(&self) -> bool {
        true
    }

    /// Refuses some `work` unless the puzzle [is reversible](Self::is_reversible).
    fn require_reversible(&self, work: &str) -> Result<()> {
        let refusal = || format!("{work} needs the same --moves in every way to hold the puzzle");
        self.is_reversible().then_some(()).ok_or_else(|| Error::Invalid(refusal()))
    }

    /// Opens the plan's tables, building those that are missing.
    fn compile(
        self: &Arc<Self>,
        plan: &Plan<Self::Term>,
        store: &Store,
    ) -> Result<AnySearcher<Self>>;

    fn ladder(&self) -> Ladder;

    /// Whether a term is every state's true distance.
    fn is_exact(&self, _term: &Self::Term) -> bool {
        false
    }

    /// The puzzle's own searches for short solutions, if it has any: one whose tables take a few
    /// MiB, and then faster ones.
    fn finders(self: &Arc<Self>) -> Vec<FinderPlan<Self>> {
        Vec::new()
    }

    /// A long proof lets rounds for a short solution begin while their work is below its own, divided
    /// by this. It is low where they often find a shortest one, and so spare it the last iteration.
    fn companion_divisor(&self) -> u64 {
        RARELY_SHORTEST
    }

    /// The plans to try before `plan`, weakest first.
    fn stand_ins(&self, _plan: &Plan<Self::Term>) -> Vec<StandIn<Self::Term>> {
        Vec::new()
    }

    /// One of the [stand-ins](Self::stand_ins), if it has all that a beam reads of `plan`.
    fn part_for_beams(&self, _plan: &Plan<Self::Term>) -> Option<Plan<Self::Term>> {
        None
    }

    /// Where a table could have one of several layouts, makes the plan name the one that is
    /// already in the store.
    fn prefer_stored(&self, _plan: &mut Plan<Self::Term>, _store: &Store) {}

    /// Lines of fact for `patdb heuristics`, such as the number of states.
    fn facts(&self, _memory: Size, _store: &Store) -> Vec<String> {
        Vec::new()
    }
}
