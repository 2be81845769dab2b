//! Searches for short solutions that need not be shortest.

use std::sync::{Arc, OnceLock};

use patdb_generator::{Abstraction, Size, Store};

use super::searcher::heap_bytes;
use super::{Puzzle, Searcher};
use crate::error::{Error, Result};
use crate::search::{Candidate, Incumbent, Ranking, beam, fingerprint};

/// A puzzle's own anytime search, which takes the place of a beam on its heuristic.
pub(crate) trait Finder<P: Puzzle>: Send + Sync {
    /// Runs the incumbent's next round on a solvable state.
    fn improve(&self, state: &P::State, incumbent: &mut Incumbent<'_>);
}

type Open<P> = Box<dyn Fn(&Store) -> Result<Box<dyn Finder<P>>> + Send + Sync>;

/// A [`Finder`] whose tables are not yet open.
pub(crate) struct FinderPlan<P> {
    pub name: String,
    pub tables: Vec<Arc<dyn Abstraction>>,
    /// About how many nodes of IDA* take as long as building the tables.
    pub cost: u64,
    pub open: Open<P>,
}

impl<P> FinderPlan<P> {
    /// The plans whose tables fit in `memory`, and the first whatever it is.
    pub(crate) fn within(mut plans: Vec<Self>, memory: Option<Size>) -> Vec<Self> {
        let fits = |plan: &&Self| memory.is_none_or(|memory| plan.bytes() <= memory.0);
        plans.truncate(1 + plans.iter().skip(1).take_while(fits).count());
        plans
    }

    pub(crate) fn bytes(&self) -> u64 {
        self.tables.iter().map(|table| table.blueprint().bytes).sum()
    }
}

/// One round of the beam that suits any puzzle: it uses the simple move code, and asks the
/// searcher about each state afresh, for the children of `CHUNK` parents at a time.
pub(crate) fn simple_beam<const CHUNK: usize, P: Puzzle, S: Searcher<P> + ?Sized>(
    puzzle: &P,
    searcher: &S,
    start: &P::State,
    incumbent: &mut Incumbent<'_>,
) -> Result<()> {
    let ranking = SimpleRanking::<CHUNK, _, _> { puzzle, searcher, start, error: OnceLock::new() };
    beam(&ranking, incumbent);
    ranking.error.into_inner().map_or(Ok(()), Err)
}

struct SimpleRanking<'a, const CHUNK: usize, P: Puzzle, S: ?Sized> {
    puzzle: &'a P,
    searcher: &'a S,
    start: &'a P::State,
    /// What kept the searcher from rating some state. It is then asked no more.
    error: OnceLock<Error>,
}

impl<const CHUNK: usize, P: Puzzle, S: Searcher<P> + ?Sized> Ranking
    for SimpleRanking<'_, CHUNK, P, S>
{
    type Node = P::State;
    type Change = P::State;

    const CHUNK: usize = CHUNK;
    const PATIENCE: u32 = 32;

    fn cost(&self) -> u64 {
        self.searcher.rating_cost()
    }

    fn bytes(&self) -> usize {
        let state = size_of::<Candidate<P::State>>() + heap_bytes(self.puzzle, self.start);
        state * (2 + 2 * usize::from(self.puzzle.move_count()))
    }

    fn root(&self) -> Self::Node {
        self.start.clone()
    }

    /// Every move is tried, since the order of two moves that [`Puzzle::may_follow`] prefers may
    /// be the one that has fallen out of the beam.
    fn expand(
        &self,
        parents: &[Self::Node],
        moves_left: u32,
        candidates: &mut Vec<Candidate<P::State>>,
    ) -> u64 {
        let mut children = Vec::new();
        for (state, parent) in parents.iter().zip(0..).filter(|_| self.error.get().is_none()) {
            let child = |next| Some((self.puzzle.apply(state, next)?, parent, next));
            children.extend((0..self.puzzle.move_count()).filter_map(child));
        }
        let states: Vec<_> = children.iter().map(|(child, ..)| child).collect();
        let ratings =
            self.searcher.rate_all(&states).map_err(|error| self.error.set(error).is_ok());
        let generated = children.len() as u64;
        for ((child, parent, next), (estimate, score)) in
            children.into_iter().zip(ratings.unwrap_or_default())
        {
            if estimate <= moves_left {
                let score = if self.puzzle.is_goal(&child) { 0 } else { score + 1 };
                let hash = fingerprint(&child) as u64;
                candidates.push(Candidate { hash, score, parent, next, change: child });
            }
        }
        generated
    }

    fn child(&self, _: &Self::Node, candidate: &Candidate<P::State>) -> Self::Node {
        candidate.change.clone()
    }
}
