//! The searchers that need no plan, and use the puzzle's simple move code.

use std::sync::Arc;

use crate::error::Result;
use crate::model::{Heuristic, Puzzle, Searcher, SimpleTree, Surveyable};
use crate::search::{Answer, Move, Request, Tree, bidirectional, breadth_first, plain};

/// IDA* under a heuristic of the caller's own.
pub(super) struct Custom<P, H>(pub Arc<P>, pub Arc<H>);

impl<P: Puzzle, H: Heuristic<P>> Searcher<P> for Custom<P, H> {
    fn estimate(&self, state: &P::State) -> Result<u32> {
        Ok(self.1.estimate(state))
    }

    fn search(&self, start: &P::State, request: &Request<'_>) -> Result<Answer> {
        let estimate = |state: &P::State| self.1.estimate(state);
        plain(&SimpleTree { puzzle: &*self.0, start, estimate }, request)
    }
}

/// Breadth-first search, from the start alone or from both ends.
pub(super) struct Blind<P> {
    pub puzzle: Arc<P>,
    pub has_two_ends: bool,
}

impl<P: Surveyable> Searcher<P> for Blind<P> {
    fn estimate(&self, _: &P::State) -> Result<u32> {
        Ok(0)
    }

    fn search(&self, start: &P::State, request: &Request<'_>) -> Result<Answer> {
        let tree = BlindTree { puzzle: &*self.puzzle, start };
        if self.has_two_ends {
            bidirectional(&tree, &mut self.puzzle.goals(start)?, request)
        } else {
            breadth_first(&tree, request)
        }
    }
}

/// A node is just a state, and two are the same if the goal cannot tell them apart.
struct BlindTree<'a, P: Puzzle> {
    puzzle: &'a P,
    start: &'a P::State,
}

impl<P: Surveyable> Tree for BlindTree<'_, P> {
    type Node = P::State;

    fn root(&self) -> P::State {
        self.start.clone()
    }

    fn move_count(&self) -> Move {
        self.puzzle.move_count()
    }

    fn moves(&self, _: &P::State) -> impl Iterator<Item = Move> {
        0..self.move_count()
    }

    #[inline]
    fn child(&self, state: &P::State, next: Move) -> Option<P::State> {
        self.puzzle.apply(state, next)
    }

    fn estimate(&self, _: &P::State) -> u32 {
        0
    }

    #[inline]
    fn is_goal(&self, state: &P::State) -> bool {
        self.puzzle.is_goal(state)
    }

    #[inline]
    fn fingerprint(&self, state: &P::State) -> u128 {
        self.puzzle.fingerprint(state)
    }
}
