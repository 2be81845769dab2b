//! Counting and drawing cubes: by the general engine where it can, and otherwise by a breadth-first
//! search from all the goals at once.

use std::collections::HashSet;
use std::mem;
use std::sync::Arc;

use super::super::held::HeldCube;
use super::super::holding::Holding;
use super::super::state::Cube;
use super::CustomCube;
use crate::error::{Error, Result};
use crate::model::{
    Census, Random, Sampler, Survey, Surveyable, among, no_such_depth, too_large_for_hardest,
};
use crate::search::{Budget, fingerprint};

/// Scrambles are drawn from a list if it takes no more states than this at once. What a seed gives
/// depends on it.
const MOST_LISTED: usize = 2_000_000;
/// A cube and its key, with the room that their list and their set keep free.
const STATE_BYTES: u64 = 128;

impl Surveyable for CustomCube {
    fn goal(&self) -> Option<HeldCube> {
        self.forms.goal()
    }

    fn is_goal_partial(&self) -> bool {
        self.tws().is_goal_partial() || !self.has_one_goal()
    }

    fn as_instance(&self, held: &HeldCube) -> HeldCube {
        HeldCube { drift: Holding::HOME, ..*held }
    }

    fn fingerprint(&self, held: &HeldCube) -> u128 {
        fingerprint(&self.goal.key(held))
    }

    fn goals(&self, _: &HeldCube) -> Result<impl Iterator<Item = HeldCube>> {
        Ok(self.goal.solved_cubes())
    }

    fn random_state(&self, random: &mut Random) -> HeldCube {
        self.views.own().cube(&self.tws().random_state(random))
    }

    fn census(&self, survey: Survey<'_>, on_level: &mut dyn FnMut(u64)) -> Result<Option<Census>> {
        if self.has_one_goal() {
            return self.tws().census(survey, on_level);
        }
        let (mut levels, mut counts) = (Levels::new(self, survey.budget), Vec::new());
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
                (levels.instances().count() as u64, levels.depth == survey.budget.max_depth());
            if count > 0 || is_last {
                report(levels.depth, count);
            }
            match if is_last { Level::TooMany } else { levels.advance(usize::MAX)? } {
                Level::Listed => {}
                level => break level == Level::Empty,
            }
        };
        Ok(Some(Census { counts, is_complete }))
    }

    fn at_depth(
        self: &Arc<Self>,
        depth: u32,
        survey: Survey<'_>,
    ) -> Result<Option<Sampler<HeldCube>>> {
        if self.has_one_goal() {
            let Some(mut draw) = self.tws().at_depth(depth, survey)? else { return Ok(None) };
            let puzzle = Arc::clone(self);
            return Ok(Some(Box::new(move |random| Ok(puzzle.views.own().cube(&draw(random)?)))));
        }
        match self.deepest(depth, survey.budget)? {
            Some((found, cubes)) if found == depth => Ok(Some(among(cubes))),
            Some((found, _)) => Err(no_such_depth(depth, found)),
            None => Ok(None),
        }
    }

    fn hardest(&self, survey: Survey<'_>) -> Result<Option<Vec<HeldCube>>> {
        if self.has_one_goal() {
            let (own, positions) = (self.views.own(), self.tws().hardest(survey)?);
            return Ok(positions.map(|all| all.iter().map(|position| own.cube(position)).collect()));
        }
        let (_, cubes) =
            self.deepest(u32::MAX, survey.budget)?.ok_or_else(too_large_for_hardest)?;
        Ok(Some(cubes))
    }
}

impl CustomCube {
    /// The instances that are farthest from the goal within `max_depth`, and how far that is.
    /// `None` if there are too many to list.
    fn deepest(&self, max_depth: u32, budget: Budget<'_>) -> Result<Option<(u32, Vec<HeldCube>)>> {
        let (mut levels, mut deepest) = (Levels::new(self, budget), None);
        loop {
            let instances: Vec<_> = levels.instances().collect();
            if !instances.is_empty() {
                deepest = Some((levels.depth, instances));
            }
            match if levels.depth < max_depth { levels.advance(MOST_LISTED)? } else { Level::Empty }
            {
                Level::Listed => {}
                Level::Empty => return Ok(deepest),
                Level::TooMany => return Ok(None),
                Level::OutOfMemory => return Err(out_of_memory(budget)),
            }
        }
    }
}

fn out_of_memory(budget: Budget<'_>) -> Error {
    budget.refusal("listing the states near the goal")
}

/// What came of looking for the next level.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Level {
    Listed,
    Empty,
    TooMany,
    OutOfMemory,
}

type Keys = HashSet<(Cube, Holding)>;

/// Moves are reversible, so only the last two levels can come up again.
struct Levels<'a> {
    puzzle: &'a CustomCube,
    budget: Budget<'a>,
    depth: u32,
    /// A cube for each key of the deepest level, in the order in which they were found.
    cubes: Vec<HeldCube>,
    current: Keys,
    previous: Keys,
}

impl<'a> Levels<'a> {
    fn new(puzzle: &'a CustomCube, budget: Budget<'a>) -> Self {
        let goal = &puzzle.goal;
        let cubes: Vec<_> = goal.solved_cubes().collect();
        let current = cubes.iter().map(|cube| goal.key(cube)).collect();
        Self { puzzle, budget, depth: 0, cubes, current, previous: Keys::new() }
    }

    /// The deepest level's cubes that can be given. The rest lie in the middle of solutions.
    fn instances(&self) -> impl Iterator<Item = HeldCube> {
        self.cubes.iter().filter(|held| held.drift == Holding::HOME).map(|held| held.cube.into())
    }

    /// Goes one level deeper, as long as it and the two before it have at `most` so many states.
    fn advance(&mut self, most: usize) -> Result<Level> {
        let (goal, turns) = (&self.puzzle.goal, &self.puzzle.views.own().turns);
        let (monitor, room) = (self.budget.monitor, self.budget.state_memory().0 / STATE_BYTES);
        let _task = monitor.task("counting states");
        let (mut next, mut cubes) = (Keys::new(), Vec::new());
        for (done, cube) in self.cubes.iter().enumerate() {
            if done % 256 == 0 {
                monitor.check()?;
                monitor.progress(done as u64, self.cubes.len() as u64);
            }
            if next.try_reserve(turns.len()).is_err() || cubes.try_reserve(turns.len()).is_err() {
                return Ok(Level::OutOfMemory);
            }
            for child in turns.iter().map(|&turn| goal.turned(cube, turn)) {
                let key = goal.key(&child);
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
