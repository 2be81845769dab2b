//! A heuristic of the caller's own, for any puzzle by name.

use std::fmt;
use std::sync::{Arc, OnceLock};

use crate::error::{Error, Result};
use crate::model::{Builtin, Searcher, SimpleTree, simple_beam};
use crate::search::{Answer, Incumbent, MAX_DEPTH, NO_WAY, Request, Status, plain};

/// A value may be above a whole number by so much, from rounding, and still stand for it.
pub(crate) const TOLERANCE: f64 = 1e-9;
/// A beam tells values apart down to this fraction of a move.
const SCORES_PER_MOVE: f64 = 4096.0;
/// A beam hands a batched heuristic the children of so many states at once.
const BATCH_PARENTS: usize = 512;

type Values = dyn Fn(&[Vec<i32>]) -> Result<Vec<f64>> + Send + Sync;

/// A function from the [cells](crate::Toolkit::cells) of states to their estimated distances, for
/// [`Toolkit::with_heuristic`](crate::Toolkit::with_heuristic).
#[derive(Clone)]
#[non_exhaustive]
pub struct OwnHeuristic {
    /// What stands for it in place of a spec.
    pub name: String,
    /// Vouches that it never overestimates. Otherwise no answer that it finds is called shortest.
    pub admissible: bool,
    /// Whether it gains by large batches. `fast` then runs only its beam, which makes those.
    pub batched: bool,
    values: Arc<Values>,
}

impl OwnHeuristic {
    /// `values` gives a number for each state, and its error ends the work.
    pub fn new(
        name: impl Into<String>,
        values: impl Fn(&[Vec<i32>]) -> Result<Vec<f64>> + Send + Sync + 'static,
    ) -> Self {
        Self { name: name.into(), admissible: false, batched: false, values: Arc::new(values) }
    }

    /// Its values as it gives them.
    pub(crate) fn values<P: Builtin>(&self, puzzle: &P, states: &[&P::State]) -> Result<Vec<f64>> {
        let cells: Vec<_> = states.iter().map(|state| puzzle.cells(state)).collect();
        let values = if cells.is_empty() { Vec::new() } else { (self.values)(&cells)? };
        let (name, found, expected) = (&self.name, values.len(), states.len());
        if found != expected {
            return Err(Error::Invalid(format!(
                "{name} must give one number for each state, but gives {found} for {expected}"
            )));
        } else if let Some(place) = values.iter().position(|value| value.is_nan()) {
            let state = puzzle.format_state(states[place]);
            return Err(Error::Invalid(format!("{name} gives NaN for {state}")));
        }
        Ok(values)
    }

    /// A value as a whole number of moves. Only a heuristic that is vouched for can rule a state out.
    fn rounded(&self, value: f64) -> u32 {
        if self.admissible && value == f64::INFINITY {
            return NO_WAY;
        }
        ((value - TOLERANCE).ceil() as u32).min(MAX_DEPTH)
    }
}

impl fmt::Debug for OwnHeuristic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "OwnHeuristic({})", self.name)
    }
}

pub(super) struct OwnSearcher<P> {
    pub puzzle: Arc<P>,
    pub heuristic: OwnHeuristic,
}

impl<P: Builtin> Searcher<P> for OwnSearcher<P> {
    fn estimate(&self, state: &P::State) -> Result<u32> {
        Ok(self.estimate_all(&[state])?[0])
    }

    fn estimate_all(&self, states: &[&P::State]) -> Result<Vec<u32>> {
        let values = self.heuristic.values(&*self.puzzle, states)?;
        Ok(values.into_iter().map(|value| self.heuristic.rounded(value)).collect())
    }

    /// After an error every state seems a dead end, so the search winds down at once.
    fn search(&self, start: &P::State, request: &Request<'_>) -> Result<Answer> {
        let failure = OnceLock::new();
        let estimate = |state: &P::State| {
            let value = failure.get().is_none().then(|| self.estimate(state));
            value
                .and_then(|it| it.map_err(|error| failure.set(error).is_ok()).ok())
                .unwrap_or(NO_WAY)
        };
        let tree = SimpleTree { puzzle: &*self.puzzle, start, estimate };
        let answer = plain(&tree, &Request { is_slow: true, ..*request });
        let mut answer = failure.into_inner().map_or(answer, Err)?;
        if !self.heuristic.admissible {
            answer.lower_bound = u32::from(!self.puzzle.is_goal(start));
            if let Some(moves) = answer.solution().filter(|it| it.len() as u32 > answer.lower_bound)
            {
                answer.status = Status::Unproved(moves.to_vec());
            }
        }
        Ok(answer)
    }

    /// Scores keep the values' fractions, and their order below 0.
    fn rate_all(&self, states: &[&P::State]) -> Result<Vec<(u32, u32)>> {
        let rate = |value: f64| {
            let bound = if self.heuristic.admissible { self.heuristic.rounded(value) } else { 0 };
            (bound, ((value * SCORES_PER_MOVE + f64::from(NO_WAY / 2)) as u32).min(NO_WAY - 2))
        };
        Ok(self.heuristic.values(&*self.puzzle, states)?.into_iter().map(rate).collect())
    }

    fn beam(&self, puzzle: &P, start: &P::State, incumbent: &mut Incumbent<'_>) -> Result<()> {
        incumbent.rule_out_below(self.rate_all(&[start])?[0].0.max(1));
        if self.heuristic.batched {
            simple_beam::<BATCH_PARENTS, _, _>(puzzle, self, start, incumbent)
        } else {
            simple_beam::<1, _, _>(puzzle, self, start, incumbent)
        }
    }
}
