//! Breadth-first search from the goal over whole states, which works for any puzzle.
//!
//! Moves are reversible, so only the last two levels can come up again. States are told apart by
//! 128-bit hashes, their *fingerprints*, and only the last level is kept whole.

use std::collections::HashSet;
use std::mem;

use super::{Prehashed, Surveyable};
use crate::error::{Error, Result};
use crate::search::{Budget, fingerprint};

/// A fingerprint's share of a hash set at its emptiest, while the set is being regrown.
const FINGERPRINT_BYTES: usize = 48;

/// What came of looking for the next level.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Level {
    /// So many states, which are now the deepest.
    Listed(u64),
    /// So many states, which were not kept. Fingerprints are far smaller than states, so a level
    /// that is too large to go on from may still be counted.
    Counted(u64),
    /// No state lies deeper.
    Empty,
    /// It has more states than were asked for.
    TooMany,
    OutOfMemory,
}

pub(crate) struct Levels<'a, P: Surveyable> {
    puzzle: &'a P,
    budget: Budget<'a>,
    key: fn(&P, &P::State) -> u128,
    pub depth: u32,
    /// The deepest level, in the order in which it was found.
    pub states: Vec<P::State>,
    current: Fingerprints,
    previous: Fingerprints,
}

type Fingerprints = HashSet<u128, Prehashed>;

impl<'a, P: Surveyable> Levels<'a, P> {
    pub(crate) fn new(puzzle: &'a P, budget: Budget<'a>) -> Result<Self> {
        let goal = puzzle.goal().ok_or_else(|| Error::invalid("this puzzle has no single goal"))?;
        Ok(Self::from_goals(puzzle, vec![goal], |_, state| fingerprint(state), budget))
    }

    /// Searches from all of `goals` at once, and keeps one state for each `key`.
    pub(crate) fn from_goals(
        puzzle: &'a P,
        goals: Vec<P::State>,
        key: fn(&P, &P::State) -> u128,
        budget: Budget<'a>,
    ) -> Self {
        let current = goals.iter().map(|goal| key(puzzle, goal)).collect();
        Self { puzzle, budget, key, depth: 0, states: goals, current, previous: HashSet::default() }
    }

    /// Looks for the next level, as long as it and the two before it have at `most` so many states.
    /// With `keep`, it moves on to that level if the states fit in memory.
    pub(crate) fn advance(&mut self, most: usize, mut keep: bool) -> Result<Level> {
        let (monitor, memory) = (self.budget.monitor, self.budget.state_memory().0);
        let _task = monitor.task("counting states");
        let (mut next, mut states) = (Fingerprints::default(), Vec::new());
        let moves = self.puzzle.move_count();
        for (done, state) in self.states.iter().enumerate() {
            if done % 256 == 0 {
                monitor.check()?;
                monitor.progress(done as u64, self.states.len() as u64);
            }
            if next.try_reserve(moves.into()).is_err() {
                return Ok(Level::OutOfMemory);
            }
            keep = keep && states.try_reserve(moves.into()).is_ok();
            for child in (0..moves).filter_map(|next| self.puzzle.apply(state, next)) {
                let print = (self.key)(self.puzzle, &child);
                let is_old = self.previous.contains(&print) || self.current.contains(&print);
                if !is_old && next.insert(print) && keep {
                    states.push(child);
                }
            }
            let fingerprints = self.previous.len() + self.current.len() + next.len();
            let fits = |more: usize| {
                let whole = (self.states.len() + more) * self.puzzle.state_bytes();
                (fingerprints * FINGERPRINT_BYTES + whole) as u64 <= memory
            };
            if fingerprints > most {
                return Ok(Level::TooMany);
            } else if !fits(0) {
                return Ok(Level::OutOfMemory);
            } else if !keep || !fits(states.capacity()) {
                (keep, states) = (false, Vec::new());
            }
        }
        Ok(match next.len() as u64 {
            0 => Level::Empty,
            count if keep => {
                self.previous = mem::replace(&mut self.current, next);
                (self.states, self.depth) = (states, self.depth + 1);
                Level::Listed(count)
            }
            count => Level::Counted(count),
        })
    }
}
