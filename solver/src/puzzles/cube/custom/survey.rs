//! Counting and drawing cubes: by the general engine where there is one goal, and otherwise by `levels`.

use std::sync::Arc;

use super::super::held::HeldCube;
use super::super::holding::Holding;
use super::CustomCube;
use super::levels::{census, deepest, hardest};
use crate::error::Result;
use crate::model::{Census, Random, Sampler, Survey, Surveyable, among, no_such_depth};
use crate::search::fingerprint;

impl Surveyable for CustomCube {
    fn goal(&self) -> Option<HeldCube> {
        self.forms.goal()
    }

    fn is_goal_partial(&self) -> bool {
        self.tws().is_goal_partial() || !self.has_one_goal()
    }

    fn as_instance(&self, held: &HeldCube) -> HeldCube {
        if self.draws_as_usual {
            held.cube.into()
        } else {
            HeldCube { drift: Holding::HOME, ..*held }
        }
    }

    fn fingerprint(&self, held: &HeldCube) -> u128 {
        fingerprint(&self.goal.key(held))
    }

    fn goals(&self, _: &HeldCube) -> Result<impl Iterator<Item = HeldCube>> {
        Ok(self.goal.solved_cubes())
    }

    fn random_state(&self, random: &mut Random) -> HeldCube {
        if self.draws_as_usual {
            return self.forms.random_state(random);
        }
        self.views.own().cube(&self.tws().random_state(random))
    }

    fn census(&self, survey: Survey<'_>, on_level: &mut dyn FnMut(u64)) -> Result<Option<Census>> {
        if self.has_one_goal() {
            return self.tws().census(survey, on_level);
        }
        census(self, survey.budget, on_level).map(Some)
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
        match deepest(&**self, depth, survey.budget)? {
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
        hardest(self, survey.budget).map(Some)
    }
}
