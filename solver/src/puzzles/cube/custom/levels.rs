//! Breadth-first search over cubes from all the goals at once, for what the engine cannot count.

use super::super::held::HeldCube;
use super::super::holding::Holding;
use crate::error::Result;
use crate::model::{Census, Level, Levels, Surveyable, too_large_for_hardest};
use crate::search::Budget;

/// Scrambles are drawn from a list if it takes no more states than this at once. What a seed gives
/// depends on it.
const MOST_LISTED: usize = 2_000_000;

pub(super) fn census(
    puzzle: &impl Surveyable<State = HeldCube>,
    budget: Budget<'_>,
    on_level: &mut dyn FnMut(u64),
) -> Result<Census> {
    let (mut levels, mut counts) = (from_goals(puzzle, budget)?, Vec::new());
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
            (instances(puzzle, &levels).count() as u64, levels.depth == budget.max_depth());
        if count > 0 || is_last {
            report(levels.depth, count);
        }
        match if is_last { Level::TooMany } else { levels.advance(usize::MAX, true)? } {
            Level::Listed(_) => {}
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
    let (mut levels, mut deepest) = (from_goals(puzzle, budget)?, None);
    loop {
        let instances: Vec<_> = instances(puzzle, &levels).collect();
        if !instances.is_empty() {
            deepest = Some((levels.depth, instances));
        }
        match if levels.depth < max_depth {
            levels.advance(MOST_LISTED, true)?
        } else {
            Level::Empty
        } {
            Level::Listed(_) => {}
            Level::Empty => return Ok(deepest),
            Level::TooMany => return Ok(None),
            Level::Counted(_) | Level::OutOfMemory => {
                return Err(budget.refusal("listing the states near the goal"));
            }
        }
    }
}

fn from_goals<'a, P: Surveyable<State = HeldCube>>(
    puzzle: &'a P,
    budget: Budget<'a>,
) -> Result<Levels<'a, P>> {
    let goals = puzzle.goals(&puzzle.goal().unwrap_or(HeldCube::SOLVED))?.collect();
    Ok(Levels::from_goals(puzzle, goals, P::fingerprint, budget))
}

/// The deepest level's cubes that can be given. The rest lie in the middle of solutions.
fn instances<P: Surveyable<State = HeldCube>>(
    puzzle: &P,
    levels: &Levels<'_, P>,
) -> impl Iterator<Item = HeldCube> {
    let centres = puzzle.goal().unwrap_or(HeldCube::SOLVED).centres;
    let given = levels.states.iter().filter(|held| held.drift == Holding::HOME);
    given.map(move |held| HeldCube { centres, ..*held })
}
