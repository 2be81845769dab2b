//! The cube with other states to reach: a step's, the one of `--goal`, those that a last turn of U
//! would solve, and each of these however the cube is held.
//!
//! All are *views* of one base, the usual cube or a custom one, and use its tables. A [`Target`]
//! renames the pieces so that one state looks solved. A [`Hold`] first turns the whole cube. Moves
//! keep the names that they have as the cube was given, and get the hold's only when a solution is
//! written down.

mod notation;
mod set_up;
mod survey;

use std::sync::Arc;

pub(crate) use set_up::has_other_goals;

use super::super::RubiksCube;
use super::super::held::{HeldCube, centres_after};
use super::super::holding::Holding;
use super::super::moves::Turn;
use super::super::state::Cube;
use super::CustomCube;
use crate::model::{Builtin, Derived, Puzzle, Teachable, View, Viewed};
use crate::search::Move;

pub(crate) struct CubeGoals<B> {
    base: Arc<B>,
    /// The base again, if it is not the usual cube.
    custom: Option<Arc<CustomCube>>,
    forms: RubiksCube,
    /// The state of `--goal`.
    pattern: Option<HeldCube>,
    targets: Vec<Target>,
    /// [`Holding::HOME`] first. Of those that a symmetry of the goals makes equal, only one is here.
    holds: Vec<Hold>,
    /// The base's moves, and then any others that some hold has.
    turns: Vec<Turn>,
    is_step: bool,
    is_neutral: bool,
    has_free_u: bool,
}

struct Target {
    renaming: Cube,
    /// The turn of U that is left to make once it is reached.
    last_turn: Option<Turn>,
}

struct Hold {
    rotation: Holding,
    /// The puzzle's move for each of the base's.
    moves: Vec<Move>,
    /// The other way round.
    base_moves: Vec<Option<Move>>,
}

/// The cube as if it had been turned as a whole before its pieces were named.
fn rehold(held: &HeldCube, rotation: Holding) -> HeldCube {
    if rotation == Holding::HOME {
        return *held;
    }
    let drift = rotation.inverse().then(held.drift).then(rotation);
    HeldCube { drift, ..held.after(rotation.turns()) }
}

/// The cube with its pieces renamed, where the names are those from before its drift.
fn renamed(held: &HeldCube, renaming: &Cube) -> HeldCube {
    let (there, back) = (held.drift.pieces(), held.drift.inverse().pieces());
    HeldCube { cube: back.then(renaming).then(there).then(&held.cube), ..*held }
}

impl<B: Builtin<State = HeldCube>> CubeGoals<B> {
    /// The pieces of `--goal` as they are named on this cube: by its colours, if it has the same.
    fn pattern_for(&self, held: &HeldCube) -> Cube {
        let Some(pattern) = &self.pattern else { return Cube::SOLVED };
        let centres = centres_after(held.centres, held.drift.inverse().turns());
        let fits = |it: &Holding| centres_after(pattern.centres, it.turns()) == centres;
        Holding::all().find(fits).map_or(pattern.cube, |it| pattern.after(it.turns()).cube)
    }

    /// The cube as the base sees it, for each goal that it may still reach.
    fn all_views(&self, held: &HeldCube) -> impl Iterator<Item = (&Hold, &Target, HeldCube)> {
        let (held, undo) = (*held, self.pattern_for(held).inverse());
        let holds = self.holds.iter().enumerate();
        let holds = holds.filter(move |(place, _)| held.ruled_out >> place & 1 == 0);
        holds.flat_map(move |(_, hold)| {
            let turned = rehold(&held, hold.rotation);
            let drift =
                self.custom.as_ref().map_or(Holding::HOME, |it| it.goal.reduce(turned.drift));
            self.targets.iter().map(move |target| {
                let seen = renamed(&turned, &target.renaming.then(&undo));
                (hold, target, HeldCube { drift, ruled_out: 0, ..seen })
            })
        })
    }

    /// The first of the goals that a cube is in.
    fn reached(&self, held: &HeldCube) -> Option<(&Hold, &Target)> {
        let mut views = self.all_views(held);
        views.find(|(.., seen)| self.base.is_goal(seen)).map(|(hold, target, _)| (hold, target))
    }

    /// The cube after a turn that only some holds have, unless none of those is left.
    fn turned(&self, held: &HeldCube, turn: Turn, has: impl Fn(&Hold) -> bool) -> Option<HeldCube> {
        let lacking = self.holds.iter().enumerate().filter(|(_, hold)| !has(hold));
        let ruled_out = lacking.fold(held.ruled_out, |bits, (place, _)| bits | 1 << place);
        let turned = HeldCube { drift: held.drift.after(turn), ruled_out, ..held.turned(turn) };
        (ruled_out.count_ones() < self.holds.len() as u32).then_some(turned)
    }
}

impl<B: Builtin<State = HeldCube>> Puzzle for CubeGoals<B> {
    type State = HeldCube;

    fn name(&self) -> String {
        self.base.name()
    }

    fn move_count(&self) -> Move {
        self.turns.len() as Move
    }

    fn apply(&self, held: &HeldCube, next: Move) -> Option<HeldCube> {
        let next = usize::from(next);
        self.turned(held, *self.turns.get(next)?, |hold| hold.base_moves[next].is_some())
    }

    fn is_goal(&self, held: &HeldCube) -> bool {
        self.reached(held).is_some()
    }

    fn format_state(&self, held: &HeldCube) -> String {
        self.forms.format_state(held)
    }

    fn write_move(&self, next: Move, text: &mut String) {
        self.turns[usize::from(next)].write(text);
    }

    /// The first hold that has both moves decides, for either order of them.
    fn may_follow(&self, last: Move, next: Move) -> bool {
        let both =
            |it: &Hold| it.base_moves[usize::from(last)].zip(it.base_moves[usize::from(next)]);
        self.holds
            .iter()
            .find_map(both)
            .is_some_and(|(last, next)| self.base.may_follow(last, next))
    }

    fn why_unsolvable(&self, held: &HeldCube) -> Option<String> {
        // With all the faces, any real cube reaches any other.
        let is_real =
            held.cube.is_solvable() && self.pattern.is_none_or(|it| it.cube.is_solvable());
        if is_real && self.forms.listed.is_none() && held.drift == Holding::HOME {
            return None;
        }
        let reasons = self.all_views(held).map(|(.., seen)| self.base.why_unsolvable(&seen));
        let reason = reasons.collect::<Option<Vec<_>>>()?.into_iter().next()?;
        Some(if self.pattern.is_some() { format!("against --goal, {reason}") } else { reason })
    }
}

impl<B: Builtin<State = HeldCube>> Viewed for CubeGoals<B> {
    type Base = B;

    fn views(&self, held: &HeldCube) -> Vec<View<'_, B>> {
        let is_doubtful = self.forms.listed.is_some() && self.goal_count() > 1;
        let views = self.all_views(held);
        let views = views.filter(|(.., it)| !is_doubtful || self.base.why_unsolvable(it).is_none());
        let has_own_moves = self.holds.len() > 1;
        views
            .map(|(hold, _, start)| View {
                base: 0,
                start,
                moves: has_own_moves.then_some(&hold.moves),
            })
            .collect()
    }

    fn goal_count(&self) -> usize {
        self.holds.len() * self.targets.len()
    }
}

impl<B: Builtin<State = HeldCube>> Derived for CubeGoals<B> {
    fn base(&self) -> &Arc<B> {
        &self.base
    }

    /// A move that only some holds have rules out the others for good.
    fn can_undo(&self) -> bool {
        self.turns.len() == usize::from(self.base.move_count())
    }
}

impl<B: Builtin<State = HeldCube>> Teachable for CubeGoals<B> {}
