//! Breadth-first search over cubes from all the goals at once, for what the engine cannot count.

use std::collections::HashSet;
use std::mem;

use super::super::held::HeldCube;
use super::super::holding::Holding;
use crate::error::Result;
use crate::model::{Census, Prehashed, Surveyable, too_large_for_hardest};
use crate::search::Budget;

/// Scrambles are drawn from a list if it takes no more states than this at once. What a seed gives
/// depends on it.
const MOST_LISTED: usize = 2_000_000;
/// A cube and its fingerprint, with the room that their list and their set keep free.
const STATE_BYTES: u64 = 128;

pub(super) fn census(
    puzzle: &impl Surveyable<State = HeldCube>,
    budget: Budget<'_>,
    on_level: &mut dyn FnMut(u64),
) -> Result<Census> {
    let (mut levels, mut counts) = (Levels::new(puzzle, budget)?, Vec::new());
    // A level without instances is held back, since the last few may all be such.
    let mut report = |depth: u32, count: u64| {
        while counts.len() <= depth as usize {
            let count = if counts.len() == depth as usize { count } else { 0 };
            counts.push(count);
            on_level(count);
        }
    };
    let is_complete = loop {
        let (count, is_last) =
            (levels.instances().count() as u64, levels.depth == budget.max_depth());
        if count > 0 || is_last {
            report(levels.depth, count);
        }
        match if is_last { Level::TooMany } else { levels.advance(usize::MAX)? } {
            Level::Listed => {}
            level => break level == Level::Empty,
        }
    };
    Ok(Census { counts, is_complete })
}

pub(super) fn hardest(
    puzzle: &impl Surveyable<State = HeldCube>,
    budget: Budget<'_>,
) -> Result<Vec<HeldCube>> {
    Ok(deepest(puzzle, u32::MAX, budget)?.ok_or_else(too_large_for_hardest)?.1)
}

/// The instances that are farthest from the goal within `max_depth`, and how far that is.
/// `None` if there are too many to list.
pub(super) fn deepest(
    puzzle: &impl Surveyable<State = HeldCube>,
    max_depth: u32,
    budget: Budget<'_>,
) -> Result<Option<(u32, Vec<HeldCube>)>> {
    let (mut levels, mut deepest) = (Levels::new(puzzle, budget)?, None);
    loop {
        let instances: Vec<_> = levels.instances().collect();
        if !instances.is_empty() {
            deepest = Some((levels.depth, instances));
        }
        match if levels.depth < max_depth { levels.advance(MOST_LISTED)? } else { Level::Empty } {
            Level::Listed => {}
            Level::Empty => return Ok(deepest),
            Level::TooMany => return Ok(None),
            Level::OutOfMemory => return Err(budget.refusal("listing the states near the goal")),
        }
    }
}

/// What came of looking for the next level.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Level {
    Listed,
    Empty,
    TooMany,
    OutOfMemory,
}

type Keys = HashSet<u128, Prehashed>;

/// Moves are reversible, so only the last two levels can come up again.
struct Levels<'a, P> {
    puzzle: &'a P,
    budget: Budget<'a>,
    depth: u32,
    /// A cube for each fingerprint of the deepest level, in the order in which they were found.
    cubes: Vec<HeldCube>,
    current: Keys,
    previous: Keys,
}

impl<'a, P: Surveyable<State = HeldCube>> Levels<'a, P> {
    fn new(puzzle: &'a P, budget: Budget<'a>) -> Result<Self> {
        let cubes: Vec<_> = puzzle.goals(&puzzle.goal().unwrap_or(HeldCube::SOLVED))?.collect();
        let current = cubes.iter().map(|cube| puzzle.fingerprint(cube)).collect();
        Ok(Self { puzzle, budget, depth: 0, cubes, current, previous: Keys::default() })
    }

    /// The deepest level's cubes that can be given. The rest lie in the middle of solutions.
    fn instances(&self) -> impl Iterator<Item = HeldCube> {
        let centres = self.puzzle.goal().unwrap_or(HeldCube::SOLVED).centres;
        let given = self.cubes.iter().filter(|held| held.drift == Holding::HOME);
        given.map(move |held| HeldCube { centres, ..*held })
    }

    /// Goes one level deeper, as long as it and the two before it have at `most` so many states.
    fn advance(&mut self, most: usize) -> Result<Level> {
        let (puzzle, moves) = (self.puzzle, self.puzzle.move_count());
        let (monitor, room) = (self.budget.monitor, self.budget.state_memory().0 / STATE_BYTES);
        let _task = monitor.task("counting states");
        let (mut next, mut cubes) = (Keys::default(), Vec::new());
        for (done, cube) in self.cubes.iter().enumerate() {
            if done % 256 == 0 {
                monitor.check()?;
                monitor.progress(done as u64, self.cubes.len() as u64);
            }
            if next.try_reserve(moves.into()).is_err() || cubes.try_reserve(moves.into()).is_err() {
                return Ok(Level::OutOfMemory);
            }
            for child in (0..moves).filter_map(|turn| puzzle.apply(cube, turn)) {
                let key = puzzle.fingerprint(&child);
                if !self.previous.contains(&key) && !self.current.contains(&key) && next.insert(key)
                {
                    cubes.push(child);
                }
            }
            let kept = self.previous.len() + self.current.len() + next.len();
            if kept > most {
                return Ok(Level::TooMany);
            } else if kept as u64 > room {
                return Ok(Level::OutOfMemory);
            }
        }
        self.previous = mem::replace(&mut self.current, next);
        (self.cubes, self.depth) = (cubes, self.depth + 1);
        Ok(if self.cubes.is_empty() { Level::Empty } else { Level::Listed })
    }
}
