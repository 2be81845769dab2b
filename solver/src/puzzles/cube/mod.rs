//! Rubik's cube: `optimal` finds shortest solutions, and `corners_first` ones that people can learn.

mod corners_first;
mod custom;
mod draw;
mod facelets;
mod geometry;
mod held;
mod moves;
mod notation;
mod optimal;
mod random;
mod reader;
mod solvable;
mod state;

use std::path::PathBuf;
use std::sync::Arc;

use corners_first::CornersFirst;
use custom::CustomCube;
use facelets::Layout;
pub use held::HeldCube;
use moves::Turn;
use patdb_generator::{Abstraction, Store};
use reader::CubeReader;
use state::{FACE_TURN_COUNT, FACE_TURNS};

use super::registry::{Job, Variant};
use super::{Engine, Expert, Ladder, Puzzle, Random, Sampler, Searcher, WarmUp, scramble};
use crate::error::{Error, Result};
use crate::heuristic::Plan;
use crate::input::Reader;
use crate::search::Move;

/// No cube needs more face turns (Rokicki, Kociemba, Davidson and Dethridge, 2010).
const DIAMETER: u32 = 20;

/// Rubik's cube in the half-turn metric. Its moves are the 18 face turns `U U2 U' R R2 R' F ...`,
/// with the faces in the order `U R F D L B`.
#[derive(Clone, Debug, Default)]
pub struct RubiksCube {
    layout: Layout,
    /// The user's own knowledge base for the corners-first method.
    sequences: Option<PathBuf>,
}

impl RubiksCube {
    /// The cube, with its facelets written in Kociemba's order.
    pub fn new() -> Self {
        Self::default()
    }
}

pub(super) fn open<J: Job>(
    name: &str,
    variant: &Variant,
    job: &mut J,
) -> Option<Result<J::Output>> {
    (name == "cube").then(|| {
        variant.allow(name, &["layout", "sequences", "moves", "metric", "only"])?;
        let layout =
            variant.layout.as_deref().map(str::parse).transpose().map_err(Error::Invalid)?;
        let sequences = variant.sequences.clone();
        let cube = RubiksCube { layout: layout.unwrap_or_default(), sequences };
        let Some(custom) = CustomCube::new(&cube, variant)? else { return job.run(cube) };
        variant
            .allow("a cube with other moves or goals", &["layout", "moves", "metric", "only"])?;
        job.run(custom)
    })
}

pub(super) fn rebuild(scheme: &str, recipe: &str) -> Option<Arc<dyn Abstraction>> {
    optimal::rebuild(scheme, recipe)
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

impl Engine for RubiksCube {
    const EXPERT_METHOD: Option<&'static str> = Some("corners-first");

    fn reader(&self) -> Box<dyn Reader<HeldCube>> {
        Box::new(CubeReader::new(self.layout))
    }

    fn goal(&self) -> Option<HeldCube> {
        Some(HeldCube::SOLVED)
    }

    fn apply_text(&self, held: &HeldCube, text: &str) -> Result<(HeldCube, usize), String> {
        let turns = notation::parse(text).map_err(|error| error.to_string())?;
        Ok((held.after(&turns), moves::length(&turns)))
    }

    fn notation(&self) -> String {
        "U R F D L B turn a face clockwise, F' or f- turns it back, F2 twice and f+ once; M E S are \
         slices, Rw is wide, and x y z turn the whole cube"
            .to_owned()
    }

    fn draw(&self, held: &HeldCube, colour: bool) -> String {
        if colour { draw::coloured(held) } else { draw::letters(&facelets::stickers(held)) }
    }

    fn random_state(&self, random: &mut Random) -> Result<HeldCube> {
        Ok(random::cube(random).into())
    }

    fn compile(
        self: &Arc<Self>,
        plan: &Plan<Self::Term>,
        store: &Store,
    ) -> Result<Box<dyn Searcher<Self>>> {
        optimal::compile(plan, store)
    }

    fn ladder(&self) -> Ladder {
        optimal::ladder()
    }

    fn warm_ups(&self, plan: &Plan<Self::Term>) -> Vec<WarmUp<Self::Term>> {
        optimal::warm_ups(plan)
    }

    fn expert(&self, _: &Store) -> Result<Option<Box<dyn Expert<HeldCube>>>> {
        Ok(Some(Box::new(CornersFirst::load(self.sequences.as_deref())?)))
    }

    fn at_depth(self: &Arc<Self>, depth: u32, store: &Store) -> Result<Sampler<HeldCube>> {
        match depth {
            ..DIAMETER => scramble::at_depth(self, depth, store),
            DIAMETER => Err(Error::invalid(format!(
                "cubes that need {DIAMETER} moves are too rare to find by chance: ask for less"
            ))),
            _ => Err(scramble::no_such_depth(depth, DIAMETER)),
        }
    }

    fn hardest(&self, _: &Store) -> Result<Vec<HeldCube>> {
        Err(scramble::too_large_for_hardest())
    }
}
