//! Counting and drawing positions, which are the base's under other names.

use std::sync::Arc;

use super::super::Position;
use super::{Renaming, TwsGoals};
use crate::error::{Error, Result};
use crate::model::{Census, Random, Sampler, Survey, Surveyable, Viewed};

impl TwsGoals {
    /// The position that the first goal's view shows so.
    fn own(&self, seen: &Position) -> Position {
        let definition = self.definition();
        let renaming = Renaming::between(definition, &definition.goal, &self.goals[0].position);
        renaming.expect("a renaming can be undone").apply(definition, seen)
    }

    fn require_one_goal(&self) -> Result<()> {
        let refusal = "with these options the puzzle can end in several ways, too many to search \
                       backward from: choose --moves that leave one of the pieces to solve in place";
        (self.goal_count() == 1).then_some(()).ok_or_else(|| Error::invalid(refusal))
    }
}

impl Surveyable for TwsGoals {
    fn goal(&self) -> Option<Position> {
        Some(self.goals[0].position.clone())
    }

    fn is_goal_partial(&self) -> bool {
        self.base.is_goal_partial() || self.goal_count() > 1
    }

    /// It does not depend on which goal gives which view.
    fn fingerprint(&self, position: &Position) -> u128 {
        self.views(position)
            .iter()
            .map(|view| self.base.fingerprint(&view.start))
            .fold(0, u128::wrapping_add)
    }

    fn goals(&self, start: &Position) -> Result<impl Iterator<Item = Position>> {
        if self.base.is_goal_partial() {
            self.require_one_goal()?;
        }
        Ok(self.base.goals(start)?.map(|seen| self.own(&seen)))
    }

    fn random_state(&self, random: &mut Random) -> Position {
        self.own(&self.base.random_state(random))
    }

    fn state_bytes(&self) -> usize {
        self.base.state_bytes()
    }

    fn class_of(&self, position: &Position) -> Option<usize> {
        self.base.class_of(position).filter(|_| self.goal_count() == 1)
    }

    fn census(&self, survey: Survey<'_>, on_level: &mut dyn FnMut(u64)) -> Result<Option<Census>> {
        self.require_one_goal()?;
        self.base.census(survey, on_level)
    }

    fn at_depth(
        self: &Arc<Self>,
        depth: u32,
        survey: Survey<'_>,
    ) -> Result<Option<Sampler<Position>>> {
        let draw = if self.goal_count() == 1 { self.base.at_depth(depth, survey)? } else { None };
        let (Some(mut draw), puzzle) = (draw, Arc::clone(self)) else { return Ok(None) };
        Ok(Some(Box::new(move |random| Ok(puzzle.own(&draw(random)?)))))
    }

    fn hardest(&self, survey: Survey<'_>) -> Result<Option<Vec<Position>>> {
        self.require_one_goal()?;
        Ok(self.base.hardest(survey)?.map(|all| all.iter().map(|seen| self.own(seen)).collect()))
    }
}
