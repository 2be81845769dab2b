//! Counting and drawing cubes: by the base where there is one goal, and otherwise by `levels`.

use std::sync::Arc;

use super::super::super::geometry::Face;
use super::super::super::held::{FACE_LETTERS, HeldCube};
use super::super::super::holding::Holding;
use super::super::super::state::{Cube, cubie, piece_of};
use super::super::levels::{census, hardest};
use super::{CubeGoals, renamed};
use crate::error::{Error, Result};
use crate::model::{Builtin, Census, Random, Sampler, Survey, Surveyable, Viewed};
use crate::search::fingerprint;

/// So many random changes mix the pieces that a step leaves free.
const SHUFFLES: usize = 1_000;

impl<B: Builtin<State = HeldCube>> CubeGoals<B> {
    /// The cube of which one of the base's is the first view.
    fn own(&self, seen: &HeldCube) -> HeldCube {
        let Some(pattern) = &self.pattern else { return *seen };
        let colour = |letter| {
            let side = Face::ALL.into_iter().find(|side| FACE_LETTERS[side.index()] == letter);
            side.map_or(letter, |side| pattern.centres[side.index()])
        };
        let held = HeldCube { centres: seen.centres.map(colour), ..*seen };
        renamed(&held, &self.pattern_for(&held))
    }

    fn has_anchor(&self) -> bool {
        self.custom.as_ref().is_some_and(|custom| custom.goal.anchor.is_some())
    }

    /// Refuses goals that do not all have the fingerprints of the base's own.
    fn check_listable(&self) -> Result<()> {
        let carries_centres =
            self.custom.as_ref().is_some_and(|custom| custom.views.own().list.carries_centres());
        let print = |cube: Cube| self.fingerprint(&self.own(&cube.into()));
        let is_group = !carries_centres
            && self.targets.iter().all(|target| {
                self.is_kept_by(&target.renaming)
                    && print(target.renaming.inverse()) == print(Cube::SOLVED)
            });
        if self.goal_count() == 1 || self.holds.len() == 1 && is_group {
            return Ok(());
        }
        Err(Error::invalid(
            "with these options too many states are solved to search backward from them all, as \
             census, --hardest and --method bidirectional do",
        ))
    }

    /// A random cube on which the base's goal is met.
    fn solved_at_random(&self, random: &mut Random) -> Cube {
        let (mut cube, mut done) = (Cube::SOLVED, 0);
        while done < SHUFFLES || !cube.is_solvable() {
            let mut other = cube;
            let (slots, sides): (&mut [u8], _) =
                if random.below(2) == 0 { (&mut other.corners, 3) } else { (&mut other.edges, 2) };
            let (first, second) = (random.below(slots.len()), random.below(slots.len()));
            slots.swap(first, second);
            slots[first] = cubie(piece_of(slots[first]) as u8, random.below(sides) as u8);
            if self.base.is_goal(&other.into()) {
                cube = other;
            }
            done += 1;
        }
        cube
    }
}

impl<B: Builtin<State = HeldCube>> Surveyable for CubeGoals<B> {
    const LONGEST_SCRAMBLE: Option<u32> = B::LONGEST_SCRAMBLE;

    fn goal(&self) -> Option<HeldCube> {
        Some(self.pattern.unwrap_or(HeldCube::SOLVED))
    }

    fn is_goal_partial(&self) -> bool {
        self.goal_count() > 1 || self.base.is_goal_partial()
    }

    fn as_instance(&self, held: &HeldCube) -> HeldCube {
        let held = HeldCube { drift: Holding::HOME, ruled_out: 0, ..*held };
        if self.pattern.is_some() { held } else { self.base.as_instance(&held) }
    }

    /// It does not depend on which target gives which view.
    fn fingerprint(&self, held: &HeldCube) -> u128 {
        let prints = self.all_views(held);
        let prints =
            prints.map(|(hold, _, it)| fingerprint(&(hold.rotation, self.base.fingerprint(&it))));
        prints.fold(0, u128::wrapping_add)
    }

    fn goals(&self, start: &HeldCube) -> Result<impl Iterator<Item = HeldCube>> {
        self.check_listable()?;
        let pattern = self.pattern_for(start);
        let centres = start.centres;
        let own = move |goal: HeldCube| {
            let centres = HeldCube { centres, ..goal }.after(goal.drift.turns()).centres;
            renamed(&HeldCube { centres, ..goal }, &pattern)
        };
        Ok(self.base.goals(start)?.map(own))
    }

    fn random_state(&self, random: &mut Random) -> HeldCube {
        self.own(&self.base.random_state(random))
    }

    /// A prediction rates millions of states, which takes minutes through several views.
    fn class_of(&self, _: &HeldCube) -> Option<usize> {
        (self.goal_count() == 1).then_some(0)
    }

    fn census(&self, survey: Survey<'_>, on_level: &mut dyn FnMut(u64)) -> Result<Option<Census>> {
        if self.has_anchor() && self.holds.len() == 1 {
            survey
                .budget
                .monitor
                .note("counting the cases of one block, of the four that would do");
        } else if self.goal_count() > 1 {
            return census(self, survey.budget, on_level).map(Some);
        }
        self.base.census(survey, on_level)
    }

    /// The base leaves the other pieces as the moves have left them, which would give a step's
    /// solution away.
    fn at_depth(
        self: &Arc<Self>,
        depth: u32,
        survey: Survey<'_>,
    ) -> Result<Option<Sampler<HeldCube>>> {
        let draw = if self.goal_count() == 1 { self.base.at_depth(depth, survey)? } else { None };
        let (Some(mut draw), puzzle) = (draw, Arc::clone(self)) else { return Ok(None) };
        Ok(Some(Box::new(move |random| {
            let mut seen = draw(random)?;
            if puzzle.is_step && puzzle.forms.listed.is_none() {
                seen = renamed(&seen, &puzzle.solved_at_random(random));
            }
            Ok(puzzle.own(&seen))
        })))
    }

    fn hardest(&self, survey: Survey<'_>) -> Result<Option<Vec<HeldCube>>> {
        if self.goal_count() > 1 {
            return hardest(self, survey.budget).map(Some);
        }
        Ok(self.base.hardest(survey)?.map(|all| all.iter().map(|seen| self.own(seen)).collect()))
    }
}
