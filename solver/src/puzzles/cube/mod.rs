//! Rubik's cube: `optimal` finds shortest solutions, `two_phase` short ones at once, and
//! `corners_first` ones that people can learn.

mod corners_first;
mod custom;
mod draw;
mod facelets;
mod geometry;
mod held;
mod holding;
mod move_list;
mod moves;
mod notation;
mod optimal;
mod random;
mod reader;
mod solvable;
mod state;
mod symmetry;
#[cfg(test)]
mod testing;
mod turns;
mod two_phase;

use std::sync::Arc;

use corners_first::CornersFirst;
pub(crate) use custom::{CubeGoals, CustomCube, has_other_goals};
use facelets::Layout;
use geometry::{CORNER_FACELETS, CORNER_FACES, EDGE_FACELETS, EDGE_FACES, FACELETS, Face};
pub use held::HeldCube;
use held::{Centres, FACE_LETTERS};
use move_list::MoveList;
use moves::{Layers, Turn};
pub(crate) use optimal::rebuild;
use reader::CubeReader;
use state::{Cube, FACE_TURN_COUNT, FACE_TURNS, Piece, cubie, orientation_of, piece_of};

use crate::error::{Error, Result};
use crate::input::Reader;
use crate::model::{
    Expert, Notation, Puzzle, Random, Sampler, Settings, Square, Survey, Surveyable, Teachable,
    no_such_depth, too_large_for_hardest,
};
use crate::search::{Move, fingerprint};

/// No cube needs more face turns (Rokicki, Kociemba, Davidson and Dethridge, 2010).
const DIAMETER: u32 = 20;

/// Rubik's cube in the half-turn metric. Its moves are the 18 face turns `U U2 U' R R2 R' F ...`,
/// with the faces in the order `U R F D L B`.
#[derive(Clone, Debug, Default)]
pub struct RubiksCube {
    layout: Layout,
    /// The user's own knowledge base for the corners-first method.
    sequences: Option<Arc<CornersFirst>>,
    /// Without `--moves`, people may also use slices, wide turns and rotations.
    listed: Option<MoveList>,
}

impl RubiksCube {
    /// The cube, with its facelets written in Kociemba's order.
    pub fn new() -> Self {
        Self::default()
    }

    /// Reads the moves that a person plays, and refuses those that `--moves` leaves out.
    fn read_moves(&self, text: &str) -> Result<Vec<Turn>, String> {
        let turns = notation::parse(text).map_err(|error| error.to_string())?;
        if let Some(list) = &self.listed
            && let Some(turn) = turns.iter().find(|&&turn| !list.allows(turn))
        {
            return Err(format!("{turn} is not among --moves {list}"));
        }
        Ok(turns)
    }
}

/// The cube as it is read and drawn. [`CustomCube`] adds other moves, metrics and partial goals, and
/// [`CubeGoals`] other states to reach.
pub(crate) fn open(name: &str, settings: &Settings) -> Result<Option<RubiksCube>> {
    if name != "cube" {
        return Ok(None);
    }
    let layout = settings.layout.as_deref().map(str::parse).transpose().map_err(Error::Invalid)?;
    let sequences = settings.sequences.as_deref().map(CornersFirst::load).transpose()?;
    let listed = settings.moves.as_deref().map(str::parse).transpose();
    Ok(Some(RubiksCube {
        layout: layout.unwrap_or_default(),
        sequences: sequences.map(Arc::new),
        listed: listed.map_err(|reason| Error::invalid(format!("--moves: {reason}")))?,
    }))
}

impl Puzzle for RubiksCube {
    type State = HeldCube;

    fn name(&self) -> String {
        "cube".to_owned()
    }

    fn move_count(&self) -> Move {
        FACE_TURN_COUNT as Move
    }

    #[inline]
    fn apply(&self, held: &HeldCube, next: Move) -> Option<HeldCube> {
        Some(HeldCube { cube: held.cube.then(FACE_TURNS.get(usize::from(next))?), ..*held })
    }

    #[inline]
    fn is_goal(&self, held: &HeldCube) -> bool {
        held.is_solved()
    }

    fn format_state(&self, held: &HeldCube) -> String {
        facelets::format(held, self.layout)
    }

    fn write_move(&self, next: Move, text: &mut String) {
        if let Some(turn) = Turn::from_index(next) {
            turn.write(text);
        }
    }

    /// No face is turned twice running, and U, R and F come before their opposites.
    #[inline]
    fn may_follow(&self, last: Move, next: Move) -> bool {
        let (last, next) = (last / 3, next / 3);
        last != next && last != next + 3
    }

    fn why_unsolvable(&self, held: &HeldCube) -> Option<String> {
        solvable::obstacle(&held.cube)
    }
}

impl Notation for RubiksCube {
    fn reader(&self) -> Box<dyn Reader<HeldCube>> {
        Box::new(CubeReader::new(self.layout))
    }

    fn apply_text(&self, held: &HeldCube, text: &str) -> Result<(HeldCube, usize), String> {
        let turns = self.read_moves(text)?;
        Ok((held.after(&turns), moves::length(&turns)))
    }

    fn rotations_to(&self, solved: &HeldCube) -> String {
        solved.rotations_from(FACE_LETTERS)
    }

    fn move_help(&self) -> String {
        if let Some(list) = &self.listed {
            let moves = notation::format(&list.generators);
            return format!("{moves} and their powers: add ' for the inverse, 2 for twice");
        }
        "U R F D L B turn a face clockwise, F' or f- turns it back, F2 twice and f+ once; M E S are \
         slices, Rw is wide, and x y z turn the whole cube"
            .to_owned()
    }

    fn cells(&self, held: &HeldCube) -> Vec<i32> {
        let colours = facelets::colours(&held.cube);
        self.layout.order().into_iter().map(|facelet| colours[facelet].index() as i32).collect()
    }

    fn diagram(&self, held: &HeldCube) -> Vec<Square> {
        draw::diagram(held, self.layout)
    }

    fn draw(&self, held: &HeldCube, colour: bool) -> String {
        if colour { draw::coloured(held) } else { draw::letters(&facelets::stickers(held)) }
    }
}

impl Surveyable for RubiksCube {
    /// Two-phase search finds so few at once, even with its small tables.
    const LONGEST_SCRAMBLE: Option<u32> = Some(DIAMETER + 1);

    fn goal(&self) -> Option<HeldCube> {
        Some(HeldCube::SOLVED)
    }

    fn fingerprint(&self, held: &HeldCube) -> u128 {
        fingerprint(&held.cube)
    }

    fn random_state(&self, random: &mut Random) -> HeldCube {
        random::cube(random).into()
    }

    fn at_depth(self: &Arc<Self>, depth: u32, _: Survey<'_>) -> Result<Option<Sampler<HeldCube>>> {
        match depth {
            ..DIAMETER => Ok(None),
            DIAMETER => Err(Error::invalid(format!(
                "cubes that need {DIAMETER} moves are too rare to find by chance: ask for less"
            ))),
            _ => Err(no_such_depth(depth, DIAMETER)),
        }
    }

    fn hardest(&self, _: Survey<'_>) -> Result<Option<Vec<HeldCube>>> {
        Err(too_large_for_hardest())
    }
}

impl Teachable for RubiksCube {
    /// The method turns a slice and the whole cube, which no `--moves` allows.
    fn expert(&self) -> Option<&dyn Expert<HeldCube>> {
        if self.listed.is_some() {
            return None;
        }
        Some(self.sequences.as_deref().unwrap_or_else(|| CornersFirst::built_in()))
    }
}
