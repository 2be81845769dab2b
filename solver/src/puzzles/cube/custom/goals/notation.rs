//! Solutions with the moves that cost nothing: a rotation at the start, and a turn of U at the end.

use super::super::super::geometry::Face;
use super::super::super::held::{FACE_LETTERS, HeldCube, rotations_with_top};
use super::super::super::holding::Holding;
use super::super::super::moves::{Layers, Turn};
use super::super::super::notation;
use super::super::super::reader::CubeReader;
use super::{CubeGoals, Hold, rehold};
use crate::input::Reader;
use crate::model::{Builtin, Notation, Puzzle, Square};
use crate::search::Move;

impl<B: Builtin<State = HeldCube>> CubeGoals<B> {
    /// The cube after a move that a person makes, and its cost. `None` if `--moves` forbids it.
    fn play(&self, held: &HeldCube, turn: Turn, is_last: bool) -> Option<(HeldCube, usize)> {
        if turn.is_rotation() && self.is_neutral && held.ruled_out == 0 {
            return Some((rehold(held, Holding::HOME.after(turn)), 0));
        }
        let is_u = turn.layers() == Layers::Outer && turn.face() == Face::U;
        if self.has_free_u && (turn.is_rotation() || is_u && is_last) && self.is_goal(held) {
            let end = self.turned(held, turn, |_| true)?;
            if self.is_goal(&end) {
                return Some((end, 0));
            }
        }
        let listed = self.forms.listed.as_ref();
        let has = |hold: &Hold| listed.is_none_or(|list| list.allows(hold.rotation.rename(turn)));
        let usual_cost = usize::from(!turn.is_rotation());
        let cost = self.custom.as_ref().map_or(usual_cost, |custom| custom.cost(turn));
        Some((self.turned(held, turn, has)?, cost))
    }
}

impl<B: Builtin<State = HeldCube>> Notation for CubeGoals<B> {
    fn reader(&self) -> Box<dyn Reader<HeldCube>> {
        let mut reader = CubeReader::new(self.forms.layout);
        reader.goal = self.pattern.unwrap_or(HeldCube::SOLVED);
        Box::new(reader)
    }

    fn apply_text(&self, held: &HeldCube, text: &str) -> Result<(HeldCube, usize), String> {
        let turns = notation::parse(text).map_err(|error| error.to_string())?;
        turns.iter().zip(1..).try_fold((*held, 0), |(held, length), (&turn, number)| {
            let (next, cost) = self.play(&held, turn, number == turns.len()).ok_or_else(|| {
                let list = self.forms.listed.as_ref().map(ToString::to_string).unwrap_or_default();
                format!("{turn} is not among --moves {list}")
            })?;
            Ok((next, length + cost))
        })
    }

    fn format_solution(&self, start: &HeldCube, moves: &[Move]) -> String {
        let end = self.apply_all(start, moves).and_then(|end| Some((end, self.reached(&end)?)));
        let Some((end, (hold, target))) = end else { return self.format_moves(moves) };
        let mut turns = hold.rotation.turns().to_vec();
        turns.extend(moves.iter().map(|&next| hold.rotation.rename(self.turns[usize::from(next)])));
        if let Some(last_turn) = target.last_turn {
            // Slices may have carried the last layer to another side.
            let top = rehold(&end, hold.rotation).drift.inverse().centres()[Face::U.index()];
            turns.extend(rotations_with_top(&[top]).take(1).flatten());
            turns.push(last_turn);
        }
        notation::format(&turns)
    }

    fn rotations_to(&self, solved: &HeldCube) -> String {
        solved.rotations_from(self.pattern.map_or(FACE_LETTERS, |pattern| pattern.centres))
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
