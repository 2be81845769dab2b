//! Works out the targets and the holds that the settings ask for.

use std::sync::Arc;

use super::super::super::geometry::Face;
use super::super::super::held::HeldCube;
use super::super::super::holding::Holding;
use super::super::super::moves::{Layers, Turn};
use super::super::super::state::Cube;
use super::super::super::{RubiksCube, notation};
use super::super::{CustomCube, Step};
use super::{CubeGoals, Hold, Target, rehold};
use crate::error::{Error, Result};
use crate::model::{Builtin, Puzzle, Settings};
use crate::search::Move;

/// Whether the settings need [`CubeGoals`].
pub(crate) fn has_other_goals(settings: &Settings) -> bool {
    settings.goal.is_some() || settings.step.is_some() || settings.neutral || settings.auf
}

impl CubeGoals<RubiksCube> {
    pub(crate) fn of_usual(cube: &RubiksCube, settings: &Settings) -> Result<Self> {
        Self::new(Arc::new(cube.clone()), None, cube, settings)
    }
}

impl CubeGoals<CustomCube> {
    pub(crate) fn of_custom(cube: CustomCube, settings: &Settings) -> Result<Self> {
        let cube = Arc::new(cube);
        Self::new(Arc::clone(&cube), Some(Arc::clone(&cube)), &cube.forms, settings)
    }
}

impl<B: Builtin<State = HeldCube>> CubeGoals<B> {
    fn new(
        base: Arc<B>,
        custom: Option<Arc<CustomCube>>,
        forms: &RubiksCube,
        settings: &Settings,
    ) -> Result<Self> {
        let pattern = settings.goal.as_deref().map(|text| forms.parse_state(text)).transpose();
        let turns = custom.as_ref().map(|custom| custom.views.own().turns.clone());
        let mut goals = Self {
            base,
            custom,
            forms: forms.clone(),
            pattern: pattern.map_err(|why| Error::invalid(format!("--goal: {why}")))?,
            targets: Vec::new(),
            holds: Vec::new(),
            turns: turns.unwrap_or_else(|| Turn::face_turns().collect()),
            is_step: settings.step.is_some(),
            is_neutral: settings.neutral,
            has_free_u: settings.auf,
        };
        let step = settings.step.as_deref().map(Step::named).transpose()?;
        goals.add_targets(step.map_or("", |step| step.up_to))?;
        goals.set_holds(&[Holding::HOME]);
        if settings.neutral {
            goals.set_holds(&goals.different_holds());
        }
        Ok(goals)
    }

    /// Whether the base's goal is the same under other names.
    pub(super) fn is_kept_by(&self, renaming: &Cube) -> bool {
        self.custom.as_ref().is_none_or(|custom| custom.goal.is_kept_by(renaming))
    }

    /// Adds a target for each state that the base tells apart, among those that the moves `up_to`
    /// lead to. Under `--auf`, adds each again with a turn of U still to make.
    fn add_targets(&mut self, up_to: &str) -> Result<()> {
        let generators = notation::parse(up_to).expect("the steps name real moves");
        self.add_target(Cube::SOLVED, None);
        let mut done = 0;
        while let Some(&Target { renaming, .. }) = self.targets.get(done) {
            for turn in &generators {
                self.add_target(renaming.then(&turn.effect().pieces), None);
            }
            done += 1;
        }
        if !self.has_free_u {
            return Ok(());
        }
        for turn in (1..4).map(|quarters| Turn::new(Layers::Outer, Face::U, quarters)) {
            if !self.is_kept_by(&turn.effect().pieces) {
                return Err(Error::invalid(
                    "--auf needs a goal that has all the edges of U or none, and likewise its corners",
                ));
            }
            for place in 0..done {
                self.add_target(
                    turn.effect().pieces.then(&self.targets[place].renaming),
                    Some(turn),
                );
            }
        }
        Ok(())
    }

    fn add_target(&mut self, renaming: Cube, last_turn: Option<Turn>) {
        let state = renaming.inverse();
        if !self.targets.iter().any(|it| self.base.is_goal(&it.renaming.then(&state).into())) {
            self.targets.push(Target { renaming, last_turn });
        }
    }

    /// One of each set of holdings that ask the same of the same moves.
    fn different_holds(&self) -> Vec<Holding> {
        let is_symmetry = |&rotation: &Holding| {
            let is_goal =
                |it: &Target| self.is_goal(&rehold(&it.renaming.inverse().into(), rotation));
            self.pattern.is_none()
                && self.is_kept_by(rotation.pieces())
                && self.turns.iter().all(|&turn| self.turns.contains(&rotation.rename(turn)))
                && self.targets.iter().all(is_goal)
        };
        let symmetries: Vec<_> = Holding::all().filter(is_symmetry).collect();
        Holding::all().filter(|&hold| symmetries.iter().all(|&it| hold <= hold.then(it))).collect()
    }

    fn set_holds(&mut self, rotations: &[Holding]) {
        let own = self.turns.clone();
        let place =
            |turns: &[Turn], turn| turns.iter().position(|&it| it == turn).map(|at| at as Move);
        for rotation in rotations {
            for turn in own.iter().map(|&turn| rotation.inverse().rename(turn)) {
                self.turns.extend(place(&self.turns, turn).is_none().then_some(turn));
            }
        }
        let hold = |&rotation: &Holding| Hold {
            rotation,
            moves: own
                .iter()
                .filter_map(|&it| place(&self.turns, rotation.inverse().rename(it)))
                .collect(),
            base_moves: self.turns.iter().map(|&it| place(&own, rotation.rename(it))).collect(),
        };
        self.holds = rotations.iter().map(hold).collect();
    }
}
