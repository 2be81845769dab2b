//! A heuristic that is ready to search with: a plan with its tables open.

use std::sync::Arc;

use patdb_generator::Blueprint;

use super::{Heuristic, Puzzle};
use crate::error::Result;
use crate::search::{Answer, Move, Request, Tree, plain};

/// How many states have each value of h, among the states of each class
/// (see [`Engine::class_of`](super::Engine::class_of)). Only proportions within a class matter.
pub(crate) type Distribution = Vec<Vec<f64>>;

/// The one dynamic call between commands and a puzzle's own hot loop.
pub(crate) trait Searcher<P: Puzzle>: Send + Sync {
    /// h of a state, or [`NO_WAY`](crate::search::NO_WAY).
    fn estimate(&self, state: &P::State) -> Result<u32>;

    /// Hands a [`Tree`] to [`plain`], or an expander to the batched search. If `request.plain`, the
    /// tree must be the [`SimpleTree`]'s, move for move.
    fn search(&self, state: &P::State, request: &Request<'_>) -> Result<Answer>;

    /// The tables that it has opened so far, if those depend on the instances.
    fn opened_tables(&self) -> Option<Vec<Blueprint>> {
        None
    }

    /// The exact distribution of h over all states, if it can be had within seconds.
    fn distribution(&self) -> Result<Option<Distribution>> {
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
}

/// Searches with a user's own [`Heuristic`].
pub(super) struct Custom<P, H> {
    pub puzzle: Arc<P>,
    pub heuristic: H,
}

impl<P: Puzzle, H: Heuristic<P>> Searcher<P> for Custom<P, H> {
    fn estimate(&self, state: &P::State) -> Result<u32> {
        Ok(self.heuristic.estimate(state))
    }

    fn search(&self, start: &P::State, request: &Request<'_>) -> Result<Answer> {
        let estimate = |state: &P::State| self.heuristic.estimate(state);
        plain(&SimpleTree { puzzle: &*self.puzzle, start, estimate }, request)
    }
}
