//! Counting the states at each distance from the goal.

use crate::error::Result;
use crate::model::{Census, Level, Levels, Survey, Surveyable};

/// Counts up to the budget's depth, and tells `on_level` each count as its level ends.
pub(crate) fn census(
    puzzle: &impl Surveyable,
    survey: Survey<'_>,
    on_level: &mut dyn FnMut(u64),
) -> Result<Census> {
    if let Some(census) = puzzle.census(survey, on_level)? {
        return Ok(census);
    }
    let (mut levels, mut counts) = (Levels::new(puzzle, survey.budget)?, vec![1]);
    on_level(1);
    for depth in 1..=survey.budget.max_depth() {
        let level = levels.advance(usize::MAX, depth < survey.budget.max_depth())?;
        let (Level::Listed(count) | Level::Counted(count)) = level else {
            return Ok(Census { counts, is_complete: level == Level::Empty });
        };
        counts.push(count);
        on_level(count);
        if level != Level::Listed(count) {
            break;
        }
    }
    Ok(Census { counts, is_complete: false })
}
