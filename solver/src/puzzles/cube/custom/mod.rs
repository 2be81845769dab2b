//! The cube with other moves, another metric or a partial goal.
//!
//! The `goal` says what is solved, whatever the moves are. `views` puts it to the general `engine`,
//! which makes the tables, and `search` and `survey` gather the answers. Reading, writing and
//! drawing stay the cube's. `goals` builds on this cube or on the usual one, for the `steps` and
//! for the options that give other states to reach.

mod engine;
mod goal;
mod goals;
mod levels;
mod search;
mod steps;
mod survey;
mod views;

use std::sync::Arc;

use engine::{Engine, Pieces, translate_pieces};
use goal::Goal;
pub(crate) use goals::{CubeGoals, has_other_goals};
use steps::Step;
use views::Views;

use super::held::HeldCube;
use super::holding::Holding;
use super::move_list::MoveList;
use super::moves::Turn;
use super::state::Piece;
use super::{RubiksCube, solvable};
use crate::error::{Error, Result};
use crate::input::Reader;
use crate::model::{Notation, Puzzle, Settings, Square, Teachable};
use crate::puzzles::tws::Tws;
use crate::search::Move;

pub(crate) struct CustomCube {
    forms: RubiksCube,
    goal: Goal,
    views: Views,
    counts_quarters: bool,
    is_partial: bool,
    /// Whether a seed gives the same cubes as for the usual cube.
    draws_as_usual: bool,
}

impl CustomCube {
    /// `None` if the settings ask for nothing but the usual cube, which has a faster solver.
    pub(crate) fn new(forms: &RubiksCube, settings: &Settings) -> Result<Option<Self>> {
        let metric = settings.metric.as_deref().unwrap_or("half");
        let pieces = match (&settings.step, &settings.only) {
            (Some(_), Some(_)) => return Err(Error::invalid("--step cannot go with --only")),
            (Some(step), _) => Some(Step::named(step)?.pieces()),
            (_, Some(text)) => {
                let names = translate_pieces(text);
                let names = names.map_err(|why| Error::invalid(format!("--only: {why}")))?;
                Some(Pieces { names, anchor: None })
            }
            _ => None,
        };
        let is_usual = pieces.is_none() && settings.moves.is_none() && metric == "half";
        if settings.sequences.is_some() && (!is_usual || has_other_goals(settings)) {
            let reason = "--sequences does not apply to a cube with other moves or goals";
            return Err(Error::invalid(reason));
        } else if is_usual {
            return Ok(None);
        }
        let (is_partial, has_slices) = (pieces.is_some(), metric == "slice");
        let usual = if has_slices { MoveList::faces_and_slices } else { MoveList::faces };
        let list = forms.listed.clone().unwrap_or_else(usual);
        let engine = Engine::new(list, (!has_slices).then(|| metric.to_owned()), pieces)?;
        if !is_partial && engine.turns.iter().copied().eq(Turn::face_turns()) {
            return Ok(None);
        }
        let goal = Goal::new(&engine);
        Ok(Some(Self {
            forms: forms.clone(),
            views: Views::new(engine, &goal)?,
            goal,
            counts_quarters: metric == "quarter",
            is_partial,
            draws_as_usual: forms.listed.is_none() && (has_slices || settings.step.is_some()),
        }))
    }

    /// The engine that has the user's own moves.
    fn tws(&self) -> &Arc<Tws> {
        &self.views.own().tws
    }

    /// Whether the goals differ only by symmetries, and no cube can reach two of them. The cubes
    /// are then just the positions of one engine, with the same distances.
    fn has_one_goal(&self) -> bool {
        self.goal.symmetries == self.goal.holdings
            && self.views.starts(&HeldCube::SOLVED).len() == 1
    }

    fn cost(&self, turn: Turn) -> usize {
        let is_two_moves =
            self.counts_quarters && turn.quarters() == 2 && !self.views.own().turns.contains(&turn);
        if turn.is_rotation() { 0 } else { 1 + usize::from(is_two_moves) }
    }

    /// A slot that no move touches, and that is wrong wherever the centres end. If there is a
    /// choice of holdings, it is judged in the one that has the first such slot right.
    fn stuck_slot(&self, held: &HeldCube) -> Option<Piece> {
        let turns = &self.views.own().turns;
        let is_unmoved =
            |&slot: &Piece| turns.iter().all(|turn| turn.effect().pieces.has_solved(slot));
        let first = Piece::all().find(is_unmoved)?;
        let renamed = |holding: &Holding| holding.pieces().then(&held.cube);
        let cube = self.goal.holdings.iter().map(renamed).find(|cube| cube.has_solved(first));
        Piece::all().filter(is_unmoved).find(|&slot| !cube.is_some_and(|it| it.has_solved(slot)))
    }
}

impl Puzzle for CustomCube {
    type State = HeldCube;

    fn name(&self) -> String {
        self.tws().name()
    }

    fn move_count(&self) -> Move {
        self.tws().move_count()
    }

    fn apply(&self, held: &HeldCube, next: Move) -> Option<HeldCube> {
        Some(self.goal.turned(held, *self.views.own().turns.get(usize::from(next))?))
    }

    fn is_goal(&self, held: &HeldCube) -> bool {
        self.goal.is_met(held)
    }

    fn format_state(&self, held: &HeldCube) -> String {
        self.forms.format_state(held)
    }

    fn write_move(&self, next: Move, text: &mut String) {
        self.tws().write_move(next, text);
    }

    fn may_follow(&self, last: Move, next: Move) -> bool {
        self.tws().may_follow(last, next)
    }

    fn why_unsolvable(&self, held: &HeldCube) -> Option<String> {
        if self.views.is_solvable(held) {
            return None;
        }
        let (stuck, moves) =
            (self.stuck_slot(held).filter(|_| !self.is_partial), &self.views.own().list);
        Some(solvable::obstacle(&held.cube).unwrap_or_else(|| match stuck {
            Some(slot) => {
                format!("the {} at {slot} is wrong, and none of {moves} moves it", slot.kind())
            }
            None => {
                format!("no sequence of {moves} leads from this cube to the goal; allow more moves")
            }
        }))
    }
}

impl Notation for CustomCube {
    fn reader(&self) -> Box<dyn Reader<HeldCube>> {
        self.forms.reader()
    }

    fn apply_text(&self, held: &HeldCube, text: &str) -> Result<(HeldCube, usize), String> {
        let turns = self.forms.read_moves(text)?;
        let end = turns.iter().fold(*held, |held, &turn| self.goal.turned(&held, turn));
        Ok((end, turns.iter().map(|&turn| self.cost(turn)).sum()))
    }

    fn rotations_to(&self, solved: &HeldCube) -> String {
        self.forms.rotations_to(solved)
    }

    fn move_help(&self) -> String {
        self.forms.move_help()
    }

    fn cells(&self, held: &HeldCube) -> Vec<i32> {
        self.forms.cells(held)
    }

    fn diagram(&self, held: &HeldCube) -> Vec<Square> {
        self.forms.diagram(held)
    }

    fn draw(&self, held: &HeldCube, colour: bool) -> String {
        self.forms.draw(held, colour)
    }
}

impl Teachable for CustomCube {}
