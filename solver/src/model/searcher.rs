//! A heuristic that is ready to search with: a plan with its tables open.

use patdb_generator::{Blueprint, Monitor};

use super::Puzzle;
use super::finder::simple_beam;
use crate::error::{Error, Result};
use crate::search::{Answer, Incumbent, Move, Request, Tree, fingerprint};

/// How many states have each value of h, among the states of each class
/// (see [`class_of`](super::Surveyable::class_of)). Only proportions within a class matter.
pub(crate) type Distribution = Vec<Vec<f64>>;

/// A searcher of whatever type the plan needs.
pub(crate) type AnySearcher<P> = Box<dyn Searcher<P>>;

/// The one dynamic call between commands and a puzzle's own hot loop.
pub(crate) trait Searcher<P: Puzzle>: Send + Sync {
    /// h of a state, or [`NO_WAY`](crate::search::NO_WAY).
    fn estimate(&self, state: &P::State) -> Result<u32>;

    /// h of each state, for a searcher that gains by taking many at once.
    fn estimate_all(&self, states: &[&P::State]) -> Result<Vec<u32>> {
        states.iter().map(|state| self.estimate(state)).collect()
    }

    /// Hands a [`Tree`] to the plain search, or an expander to the batched search. If `request.plain`, the
    /// tree must be the [`SimpleTree`]'s, move for move.
    fn search(&self, state: &P::State, request: &Request<'_>) -> Result<Answer>;

    /// h of a state, and a score by which a beam orders states, which need be no bound.
    fn rate(&self, state: &P::State) -> Result<(u32, u32)> {
        self.estimate(state).map(|estimate| (estimate, estimate))
    }

    /// The same for each of many states.
    fn rate_all(&self, states: &[&P::State]) -> Result<Vec<(u32, u32)>> {
        states.iter().map(|state| self.rate(state)).collect()
    }

    /// How many nodes of its search take as long as making a state afresh and rating it.
    fn rating_cost(&self) -> u64 {
        8
    }

    /// Runs the incumbent's next round of beam search, on a state that is no goal.
    fn beam(&self, puzzle: &P, state: &P::State, incumbent: &mut Incumbent<'_>) -> Result<()> {
        simple_beam::<8, _, _>(puzzle, self, state, incumbent)
    }

    /// If it can be made stronger by building something in memory: about how many nodes could be
    /// generated in the time that this takes.
    fn upgrade_cost(&self) -> Option<u64> {
        None
    }

    /// Builds that stronger searcher. Called only if there is an [`upgrade_cost`](Self::upgrade_cost).
    fn upgrade(&self) -> Result<AnySearcher<P>> {
        Err(Error::Fault("internal fault: this search has no upgrade".to_owned()))
    }

    /// The tables that it has opened so far, if those depend on the instances.
    fn opened_tables(&self) -> Option<Vec<Blueprint>> {
        None
    }

    /// The exact distribution of h over all states, if it can be had within seconds.
    fn distribution(&self, _monitor: &Monitor) -> Result<Option<Distribution>> {
        Ok(None)
    }
}

/// The tree of any puzzle under any estimate: the reference for the puzzles' faster ones.
pub(crate) struct SimpleTree<'a, P: Puzzle, H> {
    pub puzzle: &'a P,
    pub start: &'a P::State,
    pub estimate: H,
}

impl<P: Puzzle, H: Fn(&P::State) -> u32 + Sync> Tree for SimpleTree<'_, P, H> {
    /// A state, and the move that led to it.
    type Node = (P::State, Option<Move>);

    fn root(&self) -> Self::Node {
        (self.start.clone(), None)
    }

    fn move_count(&self) -> Move {
        self.puzzle.move_count()
    }

    #[inline]
    fn moves(&self, &(_, last): &Self::Node) -> impl Iterator<Item = Move> {
        let may_follow =
            move |&next: &Move| last.is_none_or(|last| self.puzzle.may_follow(last, next));
        (0..self.puzzle.move_count()).filter(may_follow)
    }

    #[inline]
    fn child(&self, (state, _): &Self::Node, next: Move) -> Option<Self::Node> {
        Some((self.puzzle.apply(state, next)?, Some(next)))
    }

    #[inline]
    fn estimate(&self, (state, _): &Self::Node) -> u32 {
        (self.estimate)(state)
    }

    #[inline]
    fn is_goal(&self, (state, _): &Self::Node) -> bool {
        self.puzzle.is_goal(state)
    }

    #[inline]
    fn fingerprint(&self, (state, _): &Self::Node) -> u128 {
        fingerprint(state)
    }

    fn heap_bytes(&self) -> usize {
        heap_bytes(self.puzzle, self.start)
    }
}

/// About what a state of any puzzle points to, going by the length of its text.
pub(super) fn heap_bytes<P: Puzzle>(puzzle: &P, state: &P::State) -> usize {
    if std::mem::needs_drop::<P::State>() { 2 * puzzle.format_state(state).len() } else { 0 }
}
