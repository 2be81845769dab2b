//! Puzzles with a set of goals, searched by means of a *base* puzzle that has one.
//!
//! Each goal has a *view* of a state: the state with its pieces renamed, and perhaps turned as a
//! whole, so that this goal becomes the base's. All views share the base's tables, and a state is as
//! far from solved as its nearest view.

use std::sync::Arc;

use patdb_generator::Monitor;

use super::{AnySearcher, Distribution, Puzzle, Searcher, SimpleTree};
use crate::error::Result;
use crate::search::{Answer, Move, NO_WAY, Request, Status, nearest, plain};

pub(crate) struct View<'a, P: Puzzle> {
    /// Which base it is for, where there are several.
    pub base: usize,
    pub start: P::State,
    /// For each of the base's moves, the puzzle's own. `None` if they are the same.
    pub moves: Option<&'a [Move]>,
}

pub(crate) trait Viewed: Puzzle {
    type Base: Puzzle;

    /// The views that are worth searching. Those that are known to be unsolvable may be left out.
    fn views(&self, state: &Self::State) -> Vec<View<'_, Self::Base>>;

    /// How many goals one state can reach. With 1, the states are just the base's under other names.
    fn goal_count(&self) -> usize;
}

/// The searchers of the bases, taking the puzzle's own states.
pub(crate) struct NearestGoal<P: Viewed> {
    pub puzzle: Arc<P>,
    pub searchers: Vec<Arc<dyn Searcher<P::Base>>>,
}

impl<P: Viewed> NearestGoal<P> {
    fn search_view(&self, view: &View<'_, P::Base>, request: &Request<'_>) -> Result<Answer> {
        let mut answer = self.searchers[view.base].search(&view.start, request)?;
        if let Some(own) = view.moves {
            let first = match &mut answer.status {
                Status::Solved(moves) => Some(moves),
                _ => None,
            };
            for next in first.into_iter().chain(&mut answer.solutions).flatten() {
                *next = own[usize::from(*next)];
            }
        }
        Ok(answer)
    }
}

impl<P: Viewed> Searcher<P> for NearestGoal<P> {
    fn estimate(&self, state: &P::State) -> Result<u32> {
        self.puzzle.views(state).iter().try_fold(NO_WAY, |least, view| {
            Ok(least.min(self.searchers[view.base].estimate(&view.start)?))
        })
    }

    fn rate(&self, state: &P::State) -> Result<(u32, u32)> {
        self.puzzle.views(state).iter().try_fold((NO_WAY, NO_WAY), |least, view| {
            Ok(least.min(self.searchers[view.base].rate(&view.start)?))
        })
    }

    fn rating_cost(&self) -> u64 {
        16 + self.searchers[0].rating_cost() * self.puzzle.goal_count() as u64
    }

    fn search(&self, start: &P::State, request: &Request<'_>) -> Result<Answer> {
        match &self.puzzle.views(start)[..] {
            // The plain search must take the moves in the puzzle's own order.
            [only] if !request.plain || only.moves.is_none() => self.search_view(only, request),
            _ if request.plain => {
                let estimate = |state: &P::State| self.estimate(state).unwrap_or(0);
                plain(&SimpleTree { puzzle: &*self.puzzle, start, estimate }, request)
            }
            views => nearest(views, request, |view, request| self.search_view(view, request)),
        }
    }

    fn upgrade_cost(&self) -> Option<u64> {
        self.searchers.iter().filter_map(|it| it.upgrade_cost()).reduce(u64::saturating_add)
    }

    fn upgrade(&self) -> Result<AnySearcher<P>> {
        let mut searchers = self.searchers.clone();
        for searcher in searchers.iter_mut().filter(|it| it.upgrade_cost().is_some()) {
            *searcher = searcher.upgrade()?.into();
        }
        Ok(Box::new(Self { puzzle: Arc::clone(&self.puzzle), searchers }))
    }

    fn distribution(&self, monitor: &Monitor) -> Result<Option<Distribution>> {
        match self.puzzle.goal_count() {
            1 => self.searchers[0].distribution(monitor),
            _ => Ok(None),
        }
    }
}
