//! The searchers that need no plan, and use the puzzle's simple move code.

use std::sync::Arc;

use crate::error::Result;
use crate::model::{Heuristic, Puzzle, Searcher, SimpleTree};
use crate::search::{Answer, Request, breadth_first, plain};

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

pub(super) struct BreadthFirst<P>(pub Arc<P>);

impl<P: Puzzle> Searcher<P> for BreadthFirst<P> {
    fn estimate(&self, _: &P::State) -> Result<u32> {
        Ok(0)
    }

    fn search(&self, start: &P::State, request: &Request<'_>) -> Result<Answer> {
        breadth_first(&SimpleTree { puzzle: &*self.0, start, estimate: |_: &P::State| 0 }, request)
    }
}
